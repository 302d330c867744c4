import pytest

from tests.tournament.transfer.uploads import Review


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


def test_an_outcome_may_be_known_today(closed):
    Review(closed, "outcomes", file="event,outcome,known_at\nx,yes,2027-01-06\n").confirm()
    assert statuses(closed) == ["closed", "resolved"]
