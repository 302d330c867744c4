"""One expert's record in a tournament, from closed events only."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Sum

from forecasting.questions import Binary, MultipleChoice
from forecasting.receipts.records import FINAL
from forecasting.standings import calibration, checkpoints
from forecasting.units import CERTAIN, WORST
from tournament.arrays import ints_slice
from tournament.entries.models import Entry
from tournament.events.models import read_question
from tournament.forecasts.models import Forecast
from tournament.resolution.models import Settlement
from tournament.standings.leaderboard import current_estimates
from tournament.standings.models import Estimates


@dataclass(frozen=True)
class TrackRecord:
    losses: dict[int, float]
    """By event number, in order of the close."""
    calibration: list[tuple[float, float, int]]
    ranks: list[tuple[int, int]]
    """After how many events, and the rank then."""
    earnings: int


def track_record_of(entry: Entry) -> TrackRecord:
    return TrackRecord(losses_of(entry), _calibration(entry), _ranks(entry), _earnings(entry))


def losses_of(entry: Entry) -> dict[int, float]:
    scored = Settlement.objects.scoring().filter(event__in=entry.tournament.events.asking(entry))
    cells = scored.order_by("event__closes_at", "event__number").values_list(
        "event__number", ints_slice("losses", entry.number), ints_slice("losses", 0)
    )
    return {
        event: int((own if own.size else uninformed)[0]) / WORST for event, own, uninformed in cells
    }


def _calibration(entry: Entry) -> list[tuple[float, float, int]]:
    """Each option of a multiple-choice event counts as a forecast of its own."""
    forecasts = Forecast.objects.revealed().filter(entry=entry, event__resolution="resolved")
    rows = forecasts.order_by("at", "pk").values_list(
        "event", "event__question_json", "event__outcome", "values"
    )
    stated: list[int] = []
    happened: list[bool] = []
    for _, question_json, outcome, values in {row[0]: row for row in rows}.values():
        question = read_question(question_json)
        if isinstance(question, Binary | MultipleChoice):
            stated += values.tolist()
            happened += [option == outcome for option in getattr(question, "options", ["yes"])]
    return calibration(np.array(stated) / CERTAIN, np.array(happened, dtype=float))


def _ranks(entry: Entry) -> list[tuple[int, int]]:
    estimates = current_estimates(entry.tournament, "scored_events")
    if estimates is None:
        return []
    after = (checkpoints(estimates.scored_events) + 1).tolist()
    own = ints_slice("rank_history", entry.number * len(after), len(after))
    ranks = Estimates.objects.values_list(own, flat=True).get(pk=estimates.pk)
    return list(zip(after, [] if ranks is None else ranks.tolist(), strict=False))


def _earnings(entry: Entry) -> int:
    draws = entry.tournament.draws.public()
    earned: int = draws.filter(selected=entry).aggregate(fees=Sum("fee"))["fees"] or 0
    if final := draws.filter(number=FINAL).first():
        earned += dict(zip(final.outcome.ranking, final.outcome.awards, strict=False)).get(
            entry.number, 0
        )
    return earned
