"""The leaderboard and the Report give an expert one skill."""

from datetime import timedelta

import pytest
from django.utils import timezone

from forecasting.report.analysis import Analysis
from tests.tournament.reports.classroom import NAMES, classroom
from tests.tournament.season import CUP, Api
from tournament.events.repeating import repeat_event
from tournament.pages.standings.columns import columns_of
from tournament.reports.evidence import evidence_of
from tournament.reports.scopes import Scope
from tournament.standings.leaderboard import leaderboard_of


def standings(query=""):
    return Api("organiser")("get", f"{CUP}leaderboard/?{query}")["results"]


def test_skill_is_the_reports_under_each_filter_and_a_late_forecast_is_no_answer(start):
    season = start(experts=NAMES, scoring="average")
    field = season.tournament.entrant_fields.create(label="Team", is_public=True)
    for at, entry in enumerate(season.entries.values()):
        entry.field_values.create(field=field, value="Red" if at < 4 else "Blue")
    season.tournament.entries.filter(number__in=[1, 5, 6]).update(is_bot=True)
    for at in range(7):
        event = season.event(tags=["late" if at > 0 else "first"])
        present = [name for place, name in enumerate(NAMES) if place != at]
        chances = {name: (3 * at + 5 * NAMES.index(name)) % 11 / 10 for name in present}
        season.forecast(event, **chances)
        season.wait(minutes=30)
        known_at = timezone.now()
        season.forecast(event, **{NAMES[at]: 1.0, present[0]: 1.0})
        season.close(event)
        season.resolve(event, "yes", known_at=known_at)

    assert {row["answered"] for row in standings()} == {6}
    for query, scope in {
        "": Scope(),
        "who=bots": Scope(who="bots"),
        "who=people&tag=late": Scope(who="people", tag="late"),
        "field=Team&value=Red": Scope(field=field.pk, value="red"),
        "field=Team&value=Red&who=people": Scope(field=field.pk, value="red", who="people"),
    }.items():
        report = Analysis(evidence_of(season.tournament, scope)).report()
        ratings = {row.rating.side.number: row.rating for row in report.experts}
        rows = standings(query)
        assert {row["entry"] for row in rows} == set(ratings)
        for row in rows:
            rating = ratings[row["entry"]]
            assert row["answered"] == rating.answered
            assert row["skill"] == pytest.approx(rating.skill, abs=1e-6)
            assert row["skill_interval"] == pytest.approx(rating.interval, abs=1e-6)


def test_where_rows_are_hidden_too_few_entries_get_no_skill(start):
    classroom(start, events=1, shown_places=1)
    assert [row["skill"] for row in standings("field=Team&value=Solo")] == [None]
    assert None not in [row["skill"] for row in standings("field=Team&value=Red")]


def test_on_a_phone_skill_comes_with_the_number_answered(start):
    season = start(final_rule="market", unit="EUR", prize_kind="split", prizes=(100_00,))
    season.play()
    shown = [it.key for it in columns_of(leaderboard_of(season.tournament)) if not it.is_wide]
    assert shown == ["bankroll", "paid_today", "skill", "answered"]


def test_four_successive_repeats_are_one_draw_in_an_interval(start):
    """Ann's luck lasts four weeks. Taken one by one, the weeks would prove her the better."""
    season = start(experts=["ann", "bo"])
    first = season.event()
    until = first.closes_at.date() + timedelta(weeks=19)
    copies = repeat_event(first, every="week", until=until, zone="UTC")
    for week, event in enumerate([first, *copies]):
        season.clock.move_to(event.closes_at - timedelta(minutes=1))
        season.forecast(event, ann=0.6, bo=0.4)
        season.close(event)
        season.resolve(event, "yes" if week < 16 else "no")
    report = Analysis(evidence_of(season.tournament, Scope())).report()
    low, high = standings()[0]["skill_interval"]
    assert low < 0 < high
    assert (report.summary.events, report.summary.trials) == (20, 5)
    assert report.experts[0].rating.interval == pytest.approx((low, high), abs=1e-6)
