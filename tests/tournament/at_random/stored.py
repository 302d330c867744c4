"""What a tournament holds, read from the database and not from the pages."""

import csv
import io
import json

import msgspec
import numpy as np
import pytest

from tests.support import stranger
from tests.tournament.season import browser_of
from tournament.comments.models import Comment
from tournament.entries.fields import answers_of
from tournament.events.plans import plan_of
from tournament.forecasts.models import Forecast
from tournament.prices.bankrolls import bankrolls_of
from tournament.standings.payouts import payouts_of
from tournament.tournaments.settings import profile_of


def stored(tournament):
    """Each value by its subject and field."""
    terms = msgspec.structs.asdict(tournament.terms)
    subjects = {"settings": vars(profile_of(tournament)) | terms}
    for event in tournament.events.all():
        subjects[f"event {event.number}"] = vars(plan_of(event)) | {
            "exists": True,
            "is_published": event.is_published,
            "result": (event.resolution, event.outcome, event.known_at),
        }
    entries = list(tournament.entries.all())
    answers = answers_of(entries)
    for entry in entries:
        subjects[f"entry {entry.number}"] = {
            "team": answers[entry.number].get("Team"),
            "excluded_at": entry.excluded_at,
            "is_waiting": entry.is_waiting,
        }
    forecasts = Forecast.objects.filter(event__tournament=tournament).order_by("pk")
    for pk, name, number in forecasts.values_list("pk", "entry__name", "event__number"):
        subjects[f"{name.lower()} on event {number}"] = {"forecast": pk}
    for pk, text in Comment.objects.values_list("pk", "text"):
        subjects[f"comment {pk}"] = {"text": text}
    return {(name, field): it for name, fields in subjects.items() for field, it in fields.items()}


def check_the_points(tournament):
    """The market moves points between bankrolls, and makes none."""
    points = bankrolls_of(tournament)[1:]
    if not np.isnan(points).all():
        assert np.nanmean(points) == pytest.approx(1000)


def check_the_end(season):
    tournament, export = season.tournament, season.export()
    assert season.verify().draws == tournament.events.published().count() + 1
    stranger.check_export(export)
    payouts, terms = payouts_of(tournament), tournament.terms
    winners = len(payouts.final.ranking)
    places = winners if terms.prize_kind == "ranked" else bool(winners)
    assert payouts.prizes == sum(terms.prizes[:places])
    assert payouts.fees == terms.round_fee * _paid_rounds(export)
    table = browser_of("organiser").get(f"{season.url}payouts.csv").getvalue()
    rows = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert sum(round(float(row["total"]) * 100) for row in rows) == payouts.total


def _paid_rounds(export):
    """Those whose draw selected someone who had forecast."""
    bodies = [json.loads(line)["body"] for line in export.splitlines()[:-1]]
    answered = {it["event"]: it["entries"] for it in bodies if it["kind"] == "close"}
    draws = [it for it in bodies if it["kind"] == "draw" and it["event"]]
    return sum(bool({*it["outcome"]["ranking"][:1]} & {*answered[it["event"]]}) for it in draws)
