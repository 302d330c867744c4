import contextlib
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from forecasting.errors import InvalidInput, TruecastError
from forecasting.questions import Numeric
from tests.tournament.season import Season, account, browser_of, text_of, work
from tournament.events.admission import join
from tournament.events.closing import close_now
from tournament.events.entries import exclude
from tournament.events.planning import plan_of, revise_event
from tournament.events.tournaments import finalise
from tournament.transfer.copies import import_copy


def test_what_freezes_at_the_opening(season):
    event = season.event(opens_at=timezone.now() + timedelta(minutes=5))
    revise_event(event, replace(plan_of(event), question=Numeric("0", "5")), publish=True)
    season.wait(minutes=6)
    with pytest.raises(InvalidInput, match="froze when it opened"):
        revise_event(event, replace(plan_of(event), question=Numeric("0", "6")), publish=True)
    with pytest.raises(InvalidInput, match="reason is missing"):
        revise_event(event, replace(plan_of(event), title="Other"), publish=True)
    revise_event(event, replace(plan_of(event), title="Other"), publish=True, reason="A typo.")
    assert "A typo." in text_of(browser_of().get(event.get_absolute_url()))


def test_an_outcome_known_before_the_close_is_void_under_final_scoring(season):
    event = season.event()
    season.forecast(event, ann=1.0)
    season.close(event)
    assert season.resolve(event, "yes", known_at=event.opens_at).status == "void"
    assert season.losses()["Ann"] is None


def test_an_old_tab_does_not_overwrite_a_newer_forecast(season):
    event, client = season.event(), browser_of("ann")
    season.forecast(event, ann=0.2)
    [(slip, _)] = client.get(f"{season.url}forecast/").context["rows"]
    season.forecast(event, ann=0.9)
    client.post(f"{season.url}forecast/", {"e1-was": slip.shown_values, "e1-0": "20"})
    assert event.forecasts.latest("pk").probabilities.tolist() == [0.9]


def test_an_expert_finds_their_counted_forecast_in_the_ledger(season):
    season.play(ann=0.37)
    seq = season.tournament.ledger.get(kind="close").seq
    assert "<code>[370000]</code>" in text_of(browser_of("ann").get(f"{season.url}ledger/{seq}/"))


def test_the_organiser_s_home(season):
    season.forecast(season.event(), ann=0.5)
    home = browser_of("organiser").get(f"{season.url}manage/")
    assert [entry.name for entry in home.context["silent"]] == ["Bo", "Cy"]
    season.wait(hours=2)
    page = text_of(browser_of("organiser").get(f"{season.url}manage/"))
    assert all(words in page for words in ("1 draw is overdue", "not running", "To resolve (1)"))
    assert browser_of().get("/readyz").json()["overdue_draws"] == 1


def test_the_leaderboard_is_never_stale_and_never_another_reader_s(season):
    event, url = season.play(), f"{season.url}leaderboard/"
    assert "have rank 1" in text_of(browser_of("ann").get(url))
    assert "have rank" not in text_of(browser_of().get(url))
    season.resolve(event, "no")
    assert "0.81000" in text_of(browser_of().get(url))
    browser_of("bo").post("/me/", {"name": "Bodil"})
    found = text_of(browser_of().get(url, {"q": "BOD"}))
    assert ("Bodil" in found, "Ann" in found) == (True, False)


def pick(season, index):
    events = list(season.tournament.events.order_by("number"))
    return events[index % len(events)]


ACTIONS = {
    "publish": lambda season, n: season.event(
        hours=1 + n,
        due=1 + 2 * n,
        group="g" * (n % 2),
        opens_at=timezone.now() + timedelta(minutes=10 * n),
    ),
    "forecast": lambda season, n: season.forecast(
        pick(season, n), **dict.fromkeys(list(season.entries)[: n + 1], n / 5)
    ),
    "wait": lambda season, n: season.wait(minutes=40 * n),
    "work": lambda season, n: work("closes"),
    "close": lambda season, n: close_now(pick(season, n), "Early."),
    "resolve": lambda season, n: season.resolve(pick(season, n), ["yes", "no"][n % 2]),
    "annul": lambda season, n: season.resolve(pick(season, n), action="annul"),
    "take back": lambda season, n: season.resolve(pick(season, n), action="take_back"),
    "withdraw": lambda season, n: revise_event(
        it := pick(season, n), plan_of(it), publish=bool(n % 2)
    ),
    "join": lambda season, n: season.entries.update(
        {f"e{n}": join(season.tournament, account(f"e{n}"))}
    ),
    "exclude": lambda season, n: exclude(season.tournament, 1 + n % 3, "Because."),
}
TERMS = [{}, {"scoring": "average", "rule": "elf"}, {"rule": "fpl-elf-eps", "epsilon": 700_000}]


@settings(max_examples=40)
@given(
    st.sampled_from(TERMS),
    st.lists(
        st.tuples(st.sampled_from(sorted(ACTIONS)), st.integers(0, 4)), min_size=15, max_size=30
    ),
)
def test_whatever_happens_the_export_verifies_and_copies(clock, terms, steps):
    with transaction.atomic():
        season = Season(clock, **terms)
        season.event()
        for action, number in steps:
            with contextlib.suppress(TruecastError):
                ACTIONS[action](season, number)
        season.wait(days=1)
        work("closes"), work("closes")
        for event in season.tournament.events.filter(is_published=True, resolution=""):
            season.resolve(event, "yes")
        finalise(season.tournament)
        work("long_draws")
        assert (
            season.verify().draws == season.tournament.events.filter(is_published=True).count() + 1
        )
        standings, season._tournament = (
            season.standings(),
            import_copy(season.export(), "copy", "public", []),
        )
        assert season.standings() == standings
        transaction.set_rollback(True)
