"""Each entry's losses on some of the events, and on just those that it answered."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef

from forecasting.history import History
from forecasting.scoring import widened
from forecasting.units import WORST, Floats, Ints, microseconds
from tournament.events.batches import batches
from tournament.events.models import Events
from tournament.forecasts.models import Forecast
from tournament.resolution.models import Settlement
from tournament.standings.skills import SKILL, SkillFit
from tournament.tournaments.models import Tournament

ON_ANSWERED = (*SKILL, "answered_loss", "crowd_score", "coverage", "too_late")
"""The last counts the events that an entry forecast only once the outcome was known."""
_OF_AN_EVENT = ("known_at", "closes_at", "summary__forecasters", "asked__number", "number", "group")


class Tally(NamedTuple):
    """Arrays by entry number, of resolved events. A mean of nothing is NaN."""

    losses: Ints
    scored: Ints
    answered: Ints
    on_answered: dict[str, Floats]
    """Each of `ON_ANSWERED`. Those of skill are empty if it was not fitted."""


def tally_of(
    tournament: Tournament,
    events: Events,
    history: History | None = None,
    *,
    fits: bool = True,
    among: Ints | None = None,
) -> Tally:
    """A caller that has a history gives it, so that the losses are not read again.

    Skill is fitted to the entries `among`, or else to all.
    """
    entries, asks_one = tournament.entry_count, tournament.terms.asks_one_expert
    losses, scored, answered, own_losses, compared = np.zeros((5, entries + 1), dtype=np.int64)
    (ahead, too_late), skill = np.zeros((2, entries + 1)), SkillFit(tournament, among)
    for row, forecasters, late, asked, number, group in _results(tournament, events, history):
        too_late[late] += 1
        counts_for = slice(asked, asked + 1) if asks_one else slice(None)
        row = widened(row[: entries + 1], entries)
        losses[counts_for] += row[counts_for]
        scored[counts_for] += 1
        has_answered = np.zeros(entries + 1, dtype=np.bool_)
        has_answered[forecasters] = True
        own, rivals = row * has_answered, len(forecasters) - 1
        answered += has_answered
        own_losses += own
        if rivals > 0:
            ahead += ((own.sum() - own) / rivals - own) * has_answered
            compared += has_answered
        if fits and not asks_one:
            skill.add(row, forecasters, number, group)
    means = {
        "answered_loss": _mean(own_losses / WORST, answered),
        "crowd_score": _mean(ahead / WORST, compared),
        "coverage": _mean(answered / 1, scored),
        "too_late": too_late,
    }
    unfitted = dict.fromkeys(SKILL, np.empty(0))
    return Tally(losses, scored, answered, unfitted | skill.columns() | means)


def _mean(totals: Floats, counts: Ints) -> Floats:
    return np.where(counts > 0, totals / counts.clip(1), np.nan)


def _results(
    tournament: Tournament, events: Events, history: History | None
) -> Iterator[tuple[Ints, Ints, Ints, int, int, str]]:
    """Each event's losses, who was in time, who was not, who was asked, its number and group."""
    scoring = Settlement.objects.scoring().filter(event__in=events)
    scoring = scoring.filter(since__lte=tournament.ledger_at)
    order = "event__due_at", "event__number"  # as a history reads them
    source = "event__number" if history else "losses"
    for ids in batches(tournament, list(scoring.order_by(*order).values_list("pk", flat=True))):
        results = Settlement.objects.filter(pk__in=ids).order_by(*order)
        for found, pk, known_at, closes_at, numbers, asked, number, group in results.values_list(
            source, "event", *(f"event__{name}" for name in _OF_AN_EVENT)
        ):
            row = history.event_row(found) if history else found
            # Someone may have joined and forecast since the tournament was loaded.
            numbers = numbers[numbers <= tournament.entry_count]
            late = numbers[:0]
            if known_at and known_at < closes_at:
                late = np.intersect1d(numbers, _too_late(pk, known_at))
                numbers = np.setdiff1d(numbers, late)
            yield row, numbers, late, asked or 0, number, group


def _too_late(event_id: int, known_at: datetime) -> Ints:
    """The entries whose first forecast came once the outcome was known."""
    known, given = microseconds(known_at), Forecast.objects.filter(event=event_id)
    in_time = given.filter(entry=OuterRef("entry"), at__lt=known)
    late = given.filter(~Exists(in_time), at__gte=known)
    return np.fromiter(late.values_list("entry__number", flat=True), np.int64)
