"""Who would be in the final draw if it were held now."""

from operator import attrgetter

import numpy as np
from django.db.models import F, Max, Min, Q, QuerySet

from forecasting.receipts.eligibility import ELIGIBILITY, Bar, Eligibility
from forecasting.receipts.records import FINAL, VERSION
from forecasting.units import Ints, microseconds
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status
from tournament.resolution.models import CloseSummary
from tournament.resolution.scoreboard import Totals
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import remembered

_UNSCORED = Status.ANNULLED, Status.VOID


def eligibility_of(tournament: Tournament, version: int | None = None) -> Eligibility:
    """It reads closed events only, so it tells nothing of a sealed forecast.

    A finalised tournament keeps its rule, which for an old one is its final draw's `version`.
    """
    rule = tournament.eligibility_rule if tournament.finalised_at else ELIGIBILITY
    final = tournament.draws.filter(number=FINAL).values_list("version", flat=True)
    rule = rule or version or final.first() or VERSION
    summaries = CloseSummary.objects.filter(event__tournament=tournament)
    last, answered, unscored = tournament.entry_count, Totals(tournament).answered, []
    for summary in _unusual(summaries):
        event, forecasters = summary.event, summary.forecasters[summary.forecasters <= last]
        if rule > 2 and event.known_at:
            is_late = np.isin(forecasters, _too_late(tournament, event))
            answered[forecasters[is_late]] -= 1
            forecasters = forecasters[~is_late]
        if event.resolution in _UNSCORED or (rule > 2 and _is_unanswerable(event)):
            unscored.append(forecasters)
    return Eligibility.of(
        _barred(tournament),
        answered,
        summaries.count(),
        unscored,
        tournament.terms.required_share,
        rule,
        _asked(tournament) if tournament.is_bandit else None,
    )


def _unusual(summaries: QuerySet[CloseSummary]) -> QuerySet[CloseSummary]:
    """Of events that count for nobody, or whose outcome was known before their close."""
    is_unusual = Q(event__resolution__in=_UNSCORED) | Q(event__known_at__lt=F("event__closes_at"))
    long_texts = (f"event__{name}" for name in LONG_TEXTS)
    return summaries.filter(is_unusual).select_related("event").defer(*long_texts)


def _is_unanswerable(event: Event) -> bool:
    return bool(event.known_at and event.opens_at and event.known_at <= event.opens_at)


def _too_late(tournament: Tournament, event: Event) -> Ints:
    """The entries whose forecasts in the ledger all came once the outcome was known."""
    assert event.known_at
    known = microseconds(event.known_at)

    def read() -> Ints:
        first_listed = Max("at") if tournament.terms.scoring == "final" else Min("at")
        given = event.forecasts.values("entry__number").annotate(first=first_listed)
        late = given.filter(first__gte=known).values_list("entry__number", flat=True)
        return np.fromiter(late, np.int64)

    # Only a merge or an import changes the forecasts of a closed event.
    stamp = known, event.merged_entries.size, event.late_entries.size
    return remembered(tournament, ("too late", event.number), read, attrgetter("nbytes"), stamp)


def _asked(tournament: Tournament) -> list[int]:
    """For closed events that count. Who is asked for an open one is secret."""
    closed = tournament.events.filter(is_unsealed=True, asked__isnull=False)
    counting = closed.exclude(Q(resolution__in=_UNSCORED) | Q(known_at__lte=F("opens_at")))
    return list(counting.values_list("asked__number", flat=True))


def _barred(tournament: Tournament) -> dict[int, Bar]:
    is_barred = Q(excluded_at__isnull=False) | Q(is_waiting=True)
    if tournament.is_bandit and (start := tournament.starts_at):
        is_barred |= Q(joined_at__gte=start) | Q(admitted_at__gte=start)
    entries = tournament.entries.filter(is_barred, number__lte=tournament.entry_count)
    return {
        number: "excluded" if excluded_at else "waiting" if is_waiting else "after_roster"
        for number, excluded_at, is_waiting in entries.values_list(
            "number", "excluded_at", "is_waiting"
        )
    }
