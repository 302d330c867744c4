"""One expert's record in a tournament, from closed events only."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Sum

from forecasting.questions import Binary, MultipleChoice
from forecasting.receipts.records import FINAL
from forecasting.standings import calibration, checkpoints
from forecasting.units import CERTAIN, WORST
from tournament.draws.models import Outlook
from tournament.draws.reading import public_draws
from tournament.draws.standings import current_outlook
from tournament.events.models import Entry, Settlement, read_question
from tournament.events.visibility import visible_forecasts
from tournament.storage import packed_slice, unpack


@dataclass(frozen=True)
class Record:
    losses: dict[int, float]
    """By event number, in order of the close."""
    calibration: list[tuple[float, float, int]]
    ranks: list[tuple[int, int]]
    """After how many events, and the rank then."""
    earnings: int


def record_of(entry: Entry) -> Record:
    return Record(losses_of(entry), _calibration(entry), _ranks(entry), _earnings(entry))


def losses_of(entry: Entry) -> dict[int, float]:
    scored = Settlement.objects.filter(
        event__tournament=entry.tournament, is_current=True, status="resolved"
    )
    if entry.tournament.terms.asks_one_expert:
        scored = scored.filter(event__asked=entry)
    cells = scored.order_by("event__closes_at", "event__number").values_list(
        "event__number", packed_slice("losses", entry.number), packed_slice("losses", 0)
    )
    return {event: int(unpack(own or uninformed)[0]) / WORST for event, own, uninformed in cells}


def _calibration(entry: Entry) -> list[tuple[float, float, int]]:
    """Each option of a multiple-choice event counts as a forecast of its own."""
    forecasts = visible_forecasts(None).filter(entry=entry, event__resolution="resolved")
    rows = forecasts.order_by("at", "pk").values_list(
        "event", "event__question_json", "event__outcome", "values"
    )
    stated: list[int] = []
    happened: list[bool] = []
    for _, question_json, outcome, values in {row[0]: row for row in rows}.values():
        question = read_question(question_json)
        if isinstance(question, Binary | MultipleChoice):
            stated += unpack(values).tolist()
            happened += [option == outcome for option in getattr(question, "options", ["yes"])]
    return calibration(np.array(stated) / CERTAIN, np.array(happened, dtype=float))


def _ranks(entry: Entry) -> list[tuple[int, int]]:
    outlook = current_outlook(entry.tournament, "scored_events")
    if outlook is None:
        return []
    after = (checkpoints(outlook.scored_events) + 1).tolist()
    own = packed_slice("rank_history", entry.number * len(after), len(after))
    ranks = Outlook.objects.values_list(own, flat=True).get(pk=outlook.pk)
    return list(zip(after, unpack(ranks or b"").tolist(), strict=False))


def _earnings(entry: Entry) -> int:
    draws = public_draws(entry.tournament)
    earned: int = draws.filter(selected=entry).aggregate(fees=Sum("fee"))["fees"] or 0
    if final := draws.filter(number=FINAL).first():
        earned += dict(zip(final.outcome.ranking, final.outcome.awards, strict=False)).get(
            entry.number, 0
        )
    return earned
