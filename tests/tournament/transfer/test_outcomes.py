import pytest

from tests.tournament.transfer.uploads import Review
from tournament.resolution.closing import close_now


@pytest.fixture
def closed(season):
    Review(
        season, file="key,Question,Deadline\n2,Rain?,2027-01-05 12:00\nx,Snow?,2027-01-05 12:00\n"
    ).confirm()
    season.wait(days=2)
    return season


def statuses(season):
    return [event.status for event in season.tournament.events.order_by("number")]


def test_a_file_settles_its_events(closed):
    Review(closed, "outcomes", file="question,result\nRain?,Yes\nSnow?,annulled\n").confirm()
    assert statuses(closed) == ["resolved", "annulled"]


def test_one_bad_row_settles_nothing(closed):
    assert (
        "row 3"
        in Review(closed, "outcomes", file="question,result\nRain?,Yes\nSnow?,perhaps\n").confirm()
    )
    assert statuses(closed) == ["closed", "closed"]


def test_a_name_that_is_one_event_s_key_and_another_s_number_is_refused(closed):
    assert "more than one event" in Review(closed, "outcomes", file="event,outcome\n2,yes\n").text()


def test_a_column_headed_number_names_events_by_number(closed):
    Review(closed, "outcomes", file="number,outcome\n2,yes\n").confirm()
    assert statuses(closed) == ["closed", "resolved"]


def test_an_event_may_be_in_the_file_only_once(closed):
    assert (
        "in the file twice"
        in Review(closed, "outcomes", file="event,outcome\nx,yes\nSnow?,no\n").text()
    )


def test_an_unread_column_of_times_is_asked_about(closed):
    assert (
        "holds times"
        in Review(closed, "outcomes", file="event,outcome,Settled\nx,yes,2027-01-04\n").text()
    )


def test_a_file_with_no_rows_is_refused(closed):
    assert "no outcomes below" in Review(closed, "outcomes", file="event,outcome\n").text()


def test_an_open_event_can_be_annulled(season):
    season.event()
    Review(season, "outcomes", file="number,outcome\n1,annulled\n").confirm()
    assert statuses(season) == ["annulled"]


@pytest.fixture
def closed_early(season):
    event = season.event()
    season.wait(minutes=6, seconds=43)
    close_now(event, "The news is due.")
    season.wait(minutes=5)
    return season


def test_an_early_close_with_no_time_of_the_news_is_asked_about(closed_early):
    review = Review(closed_early, "outcomes", file="number,outcome\n1,yes\n")
    assert "closed early" in review.confirm()
    review.send({"main-doubt0": "0"})
    review.confirm()
    assert statuses(closed_early) == ["resolved"]


@pytest.mark.parametrize(("time", "status"), [("09:06", "resolved"), ("09:05", "void")])
def test_the_minute_of_the_close_means_the_close(closed_early, time, status):
    review = Review(
        closed_early, "outcomes", file=f"number,outcome,known_at\n1,yes,2027-01-04 {time}"
    )
    assert ("close: void" in review.text()) == (status == "void")
    review.confirm()
    assert statuses(closed_early) == [status]


def test_an_outcome_may_be_known_today(closed):
    Review(closed, "outcomes", file="event,outcome,known_at\nx,yes,2027-01-06\n").confirm()
    assert statuses(closed) == ["closed", "resolved"]
