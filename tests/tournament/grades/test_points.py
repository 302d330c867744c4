"""Each figure here was worked out by hand."""

from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.errors import InvalidInput
from tests.tournament.grades.course import PAGE, enrol, marks, page, play, points
from tests.tournament.season import account, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.grades.excusing import count_again, excuse
from tournament.privacy.accounts import personal_data
from tournament.resolution.closing import close_now


def test_an_answer_gives_one_less_its_loss_and_a_skip_nothing(season):
    play(season, ann=0.9, bo=0.5)
    play(season, "no", ann=0.2, cy=1.0)
    assert points(season, total=20) == {"Ann": 19.5, "Bo": 7.5, "Cy": 0}


def test_annulled_void_and_unresolved_events_count_for_nobody(season):
    play(season, ann=0.9)
    annulled, void, waiting = (season.event() for _ in range(3))
    for event in (annulled, void, waiting):
        season.forecast(event, bo=0.9)
    season.wait(minutes=1)
    known_at = timezone.now()
    season.close(waiting)
    season.resolve(annulled, action="annul")
    season.resolve(void, "yes", known_at=known_at)
    assert points(season) == {"Ann": 99, "Bo": 0, "Cy": 0}
    assert "No result yet, so not counted:</strong> event 4." in page()


def test_a_correction_changes_the_points(season):
    event = play(season, ann=0.9)
    season.resolve(event, "no")
    assert points(season)["Ann"] == 19


@pytest.fixture
def pair(season):
    """Event 3 stands alone, and Ann is perfect on it."""
    opens_at = timezone.now() + timedelta(minutes=1)
    members = [season.event(group="Match", opens_at=opens_at) for _ in range(2)]
    season.wait(minutes=2)
    season.forecast(members[0], ann=0.8, bo=0.8)
    season.forecast(members[1], ann=0.6)
    play(season, ann=1.0)
    season.resolve(members[0], "yes")
    return members


def test_a_group_is_worth_one_event(season, pair):
    season.resolve(pair[1], "yes")
    assert points(season) == {"Ann": 95, "Bo": 24, "Cy": 0}


def test_an_annulled_member_does_not_change_the_weight_of_the_others_losses(season, pair):
    season.resolve(pair[1], action="annul")
    assert points(season) == {"Ann": 99, "Bo": 49, "Cy": 0}


def test_a_group_counts_as_far_as_it_is_settled(season, pair):
    assert points(season) == {"Ann": 98.67, "Bo": 32, "Cy": 0}


def test_under_average_scoring_the_loss_has_its_blind_part(start):
    season = start(scoring="average", live_market=True, blind_share=50)
    event = season.event(hours=4)
    season.forecast(event, ann=0.9)
    season.clock.move_to(event.reveal + (event.closes_at - event.reveal) / 2)
    season.forecast(event, bo=0.9)
    season.close(event)
    season.resolve(event, "yes")
    assert points(season) == {"Ann": 99, "Bo": 81, "Cy": 0}


def test_a_forecast_made_once_the_outcome_was_known_is_a_skip_and_is_pointed_out(start):
    season = start(scoring="average")
    event = season.event(hours=100)
    season.forecast(event, ann=0.9)
    season.wait(hours=50)
    known_at = timezone.now()
    season.forecast(event, ann=1.0, bo=1.0)
    season.close(event)
    season.resolve(event, "yes", known_at=known_at)
    assert points(season) == {"Ann": 99.5, "Bo": 0, "Cy": 0}
    assert [mark.too_late for mark in marks(season).values()] == [0, 1, 0]
    assert "Answered after an outcome was known:</strong> Bo." in page()
    assert "Ended before the announced close:</strong> event 1." in page()


def test_an_outcome_known_in_the_blind_part_leaves_nothing_to_earn(start):
    season = start(scoring="average", live_market=True, blind_share=50)
    event = season.event(hours=4)
    season.forecast(event, ann=0.1)
    season.wait(minutes=1)
    known_at = timezone.now()
    season.close(event)
    season.resolve(event, "yes", known_at=known_at)
    assert points(season) == {"Ann": None, "Bo": None, "Cy": None}


def test_an_event_that_was_closed_early_is_pointed_out(season):
    event = season.event()
    close_now(event, "The match was moved.")
    season.resolve(event, "yes")
    assert "Ended before the announced close:</strong> event 1." in page()


def test_in_bandit_mode_only_the_events_that_asked_a_student_count(start):
    season = start(rule="fpl-elf-eps", planned_events=10)
    event = season.event()
    work()
    event.refresh_from_db()
    asked = event.asked.name
    season.forecast(event, **{asked.lower(): 0.9})
    season.close(event)
    season.resolve(event, "yes")
    assert points(season) == {"Ann": None, "Bo": None, "Cy": None} | {asked: 99}


def test_a_student_who_has_not_joined_has_0_points(season):
    enrol(season, ("Di Fox", "di@example.org"))
    play(season, ann=0.9)
    assert points(season)["Di Fox"] == 0
    assert "Not joined, so graded 0:</strong> Di Fox." in page()


def test_a_late_joiner_is_pointed_out_and_can_be_excused_from_what_they_missed(season):
    play(season, ann=0.9)
    season.entries["di"] = join(season.tournament, account("di"), season.tournament.join_code)
    play(season, di=0.9)
    assert points(season)["Di"] == 49.5
    assert "Joined late:</strong> Di." in page()
    assert '<input type="hidden" name="event" value="1"> <button' in page("4/")
    browser_of("organiser").post(PAGE + "4/", {"event": 1})
    assert points(season)["Di"] == 99
    assert "Joined late" not in page()


@pytest.mark.parametrize(("has_account", "answered"), [(True, {"ann": 0.9}), (False, {})])
def test_someone_whose_answers_came_in_a_file_did_not_join_late(season, has_account, answered):
    play(season, **answered)
    play(season, bo=0.9)
    entries = season.tournament.entries.filter(number=1)
    entries.update(joined_at=timezone.now(), expert=account("ann") if has_account else None)
    assert marks(season)["Ann"].before_joining == 0


def test_a_student_s_own_data_lists_their_excuses(season):
    excuse(season.entries["ann"], [season.event().number])
    excused = [{"event__tournament__slug": "cup", "event__number": 1}]
    assert personal_data(account("ann"))["excused_from"] == excused
    assert personal_data(account("bo"))["excused_from"] == []


def test_an_excuse_leaves_the_event_out_for_that_student_until_it_is_undone(season):
    play(season, ann=0.9, bo=0.9)
    play(season, ann=0.0)
    losses = season.losses()
    organiser = browser_of("organiser")
    finalise(season.tournament)
    excused = organiser.post(PAGE + "1/", {"event": [2]}, follow=True)
    assert "Excused from event 2." in text_of(excused)
    assert points(season) == {"Ann": 99, "Bo": 49.5, "Cy": 0}
    assert season.losses() == losses
    organiser.post(PAGE + "1/", {"undo": 2})
    assert points(season)["Ann"] == 49.5


def test_an_excuse_can_come_before_the_close_and_twice(season):
    play(season, ann=0.9)
    event = season.event()
    for _ in range(2):
        excuse(season.entries["ann"], [event.number])
    season.close(event)
    season.resolve(event, "yes")
    assert points(season)["Ann"] == 99


@pytest.mark.parametrize("change", [excuse, count_again])
@pytest.mark.parametrize(
    ("numbers", "reason"), [([], "at least one event"), ([1, 2], "not published event 2")]
)
def test_an_excuse_needs_published_events(season, change, numbers, reason):
    season.event()
    season.event(publish=False)
    with pytest.raises(InvalidInput, match=reason):
        change(season.entries["ann"], numbers)
    assert not season.entries["ann"].excuses.exists()
