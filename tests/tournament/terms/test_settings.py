import pytest

from tests.tournament.season import text_of
from tests.tournament.terms.form import opened, sent_back

SETTINGS = "/t/cup/manage/settings/"
PURSE = {"prize_kind": "split", "prizes": (1500_00,), "unit": "EUR"}
LIVE = {"scoring": "average", "live_market": True}


@pytest.mark.parametrize(
    "terms",
    [
        {},
        PURSE,
        PURSE | LIVE,
        PURSE | LIVE | {"final_rule": "market", "blind_share": 50, "paid_places": 3},
        LIVE | {"blind_share": 20, "open_forecasts": True},
        PURSE | {"final_rule": "top-score", "prize_kind": "ranked"},
        PURSE | {"final_rule": "market", "least_prize": 1_25, "stake": 125_000},
        PURSE | {"final_rule": "market", "prize_kind": "ranked", "required_share": 80},
        PURSE | {"rule": "hedge", "tolerance": 1, "prize_kind": "no-draw", "beacon": True},
        {"rule": "knockout", "prizes": (1000_00, 300_50, 200_00), "unit": "EUR", "round_fee": 1},
        {"rule": "fpl-elf-eps", "epsilon": 10**6, "others_forecast": True, **PURSE},
    ],
)
@pytest.mark.parametrize("url", ["", "https://example.org"])
def test_sending_an_untouched_form_keeps_the_terms(start, settings, terms, url):
    season = start(experts=(), **terms)
    settings.SITE_URL = url
    before = season.tournament.terms
    assert sent_back(opened(SETTINGS)).status_code == 302
    assert season.tournament.terms == before


def test_a_drawn_prize_added_later_gets_the_beacon_and_a_required_share(start, settings):
    season = start(final_rule="market")
    settings.SITE_URL = "https://example.org"
    sent_back(opened(SETTINGS), prizes="300\n200", unit="EUR", who_is_paid="by_draw")
    assert (season.tournament.terms.beacon, season.tournament.terms.required_share) == (True, 50)


def test_a_prize_added_later_closes_admission_by_link(start):
    season = start(profile={"admission": "link"})
    saved = sent_back(opened(SETTINGS), prizes="300", unit="EUR")
    assert "need your approval" in text_of(saved.client.get(saved.url))
    assert season.tournament.admission == "approval"


def test_an_older_form_does_not_undo_a_newer_change(season):
    older = opened(SETTINGS)
    sent_back(opened(SETTINGS), visibility="private", scoring="average")
    sent_back(older, title="Renamed")
    after = season.tournament
    assert (after.title, after.visibility, after.terms.scoring) == ("Renamed", "private", "average")


def test_a_change_of_one_term_does_not_return_a_prize_that_was_changed_meanwhile(start):
    season = start(**PURSE)
    older = opened(SETTINGS)
    sent_back(opened(SETTINGS), prizes="50")
    assert sent_back(older, planned_events=9).status_code == 302
    assert (season.tournament.terms.planned_events, season.tournament.terms.prizes) == (9, (50_00,))


@pytest.mark.parametrize("button", [{}, {"compare": ""}])
def test_two_changes_of_one_term_are_both_shown_and_the_answer_is_saved(start, button):
    season = start(**PURSE)
    older = opened(SETTINGS)
    sent_back(opened(SETTINGS), prizes="50", scoring="average")
    asking = sent_back(older, prizes="70", **button)
    assert "Keep what is saved now:</strong> 50" in text_of(asking)
    assert "Replace it with yours:</strong> 70" in text_of(asking)
    assert season.tournament.terms.prizes == (50_00,)
    sent_back(asking)
    assert (season.tournament.terms.prizes, season.tournament.terms.scoring) == (
        (70_00,),
        "average",
    )


def test_a_change_of_terms_that_froze_meanwhile_is_refused(season):
    page = opened(SETTINGS)
    season.event()
    assert "The rules froze" in text_of(sent_back(page, scoring="average"))
    assert season.tournament.terms.scoring == "final"


def test_the_title_can_change_once_the_terms_are_frozen(season):
    season.event()
    sent_back(opened(SETTINGS), title="Renamed")
    assert season.tournament.title == "Renamed"


def test_a_prize_added_to_a_live_market_brings_a_blind_part(start):
    season = start(**LIVE, final_rule="market")
    sent_back(opened(SETTINGS), prizes="300", unit="EUR")
    assert season.tournament.terms.blind_share == 50


def test_asking_for_the_figures_saves_nothing(season):
    page = sent_back(opened(SETTINGS), title="Renamed", prizes="300", unit="EUR", compare="")
    assert "300 EUR in prizes" in text_of(page)
    assert (season.tournament.title, season.tournament.terms.prizes) == ("The cup", ())
