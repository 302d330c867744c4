import pytest

from forecasting.terms import Terms
from tests.tournament.events.steps import later, refused, send
from tests.tournament.season import Api, account
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import change_settings, settings_of

PRIZES = {"unit": "EUR", "prizes": ["100"]}
BANDIT = Terms(rule="fpl-elf-eps", planned_events=5)


def test_a_new_title_does_not_undo_a_switch_to_private(season):
    stale = Tournament.objects.get()
    change_settings(season.tournament, {"visibility": "private"})
    change_settings(stale, {"title": "Other"})
    assert (season.tournament.title, season.tournament.visibility) == ("Other", "private")


def test_a_setting_that_changed_since_it_was_seen_is_not_overwritten(season):
    original = settings_of(season.tournament)
    change_settings(season.tournament, {"visibility": "private"})
    with refused("Someone else changed this at the same moment"):
        change_settings(season.tournament, {"visibility": "unlisted"}, original)


def test_the_terms_freeze_when_the_first_event_opens(season):
    season.event(opens_at=later(minutes=5))
    send("patch", "", {"terms": {"scoring": "average"}})
    season.wait(minutes=6)
    assert "froze" in send("patch", "", {"terms": {}}, 400)


@pytest.mark.parametrize(
    ("before", "named", "after"),
    [
        ("link", {}, "approval"),
        ("link", {"admission": "link"}, "link"),
        ("invite", {}, "invite"),
    ],
)
def test_adding_prizes_ends_admission_by_link_unless_it_is_asked_for(start, before, named, after):
    start(experts=[], profile={"admission": before})
    assert send("patch", "", {"terms": PRIZES} | named)["admission"] == after


def test_bots_can_win_is_fixed_after_the_final(season):
    season.play()
    finalise(season.tournament)
    assert "is over" in send("patch", "", {"bots_can_win": True}, 400)


def test_bots_can_win_is_fixed_once_a_bot_has_joined(season):
    join(season.tournament, account("robot", is_bot=True))
    assert "Bots have already joined" in send("patch", "", {"bots_can_win": True}, 400)


def test_bandit_mode_cannot_be_chosen_over_groups(season):
    season.event(publish=False, group="g")
    with refused("no groups"):
        change_settings(season.tournament, {"terms": BANDIT})


def test_bandit_mode_cannot_be_chosen_with_events_scheduled_for_nobody(start):
    season = start(experts=[])
    season.event(opens_at=later(minutes=5))
    with refused("nobody is on it yet"):
        change_settings(season.tournament, {"terms": BANDIT})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"aliases": ["other"]}, "already called"),
        ({"aliases": ["Not one"]}, "small letters"),
        ({"aliases": [f"a{n}" for n in range(21)]}, "at most 20"),
        ({"shown_places": -1}, "0 to 100"),
        ({"shown_places": 101}, "0 to 100"),
        ({"description": "\0"}, "null character"),
        ({"title": ""}, "title is missing"),
    ],
)
def test_bad_settings_are_refused(start, changes, words):
    start(experts=[])
    start(slug="other", experts=[])
    assert words in send("patch", "", changes, 400)


@pytest.mark.parametrize("slug", ["cup", "mini"])
def test_an_address_or_an_alias_names_one_tournament(start, slug):
    start(experts=[], profile={"aliases": ["mini"]})
    reply = Api("organiser")("post", "tournaments/", {"slug": slug, "title": "New"}, 400)
    assert "already has the address" in reply["error"]["message"]


def test_an_address_is_small_letters_digits_and_hyphens(season):
    reply = Api("organiser")("post", "tournaments/", {"slug": "a/b", "title": "New"}, 400)
    assert "small letters" in reply["error"]["message"]


@pytest.mark.parametrize(
    ("experts", "is_scheduled", "terms"),
    [(["ann"], True, BANDIT), ([], False, BANDIT), ([], True, Terms(scoring="average"))],
)
def test_nothing_else_about_the_line_up_stops_a_change_of_terms(
    start, experts, is_scheduled, terms
):
    season = start(experts=experts)
    season.event(opens_at=later(minutes=5), publish=is_scheduled)
    change_settings(season.tournament, {"terms": terms})
    assert season.tournament.terms == terms


def test_an_alias_of_another_tournament_is_refused(start):
    start(experts=[])
    start(slug="other", experts=[], profile={"aliases": ["mini"]})
    assert "already called" in send("patch", "", {"aliases": ["mini"]}, 400)


def test_the_terms_are_frozen_at_the_very_instant_of_the_opening(season):
    event = season.event(opens_at=later(minutes=5))
    season.clock.move_to(event.opens_at)
    with refused("The rules froze"):
        change_settings(season.tournament, {"terms": Terms(scoring="average")})


def test_the_terms_of_a_tournament_that_is_over_are_frozen_though_no_event_opened(season):
    Tournament.objects.update(copy_of="elsewhere")
    with refused("The rules froze"):
        change_settings(season.tournament, {"terms": Terms(scoring="average")})
