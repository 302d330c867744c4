"""Merging two entries that are one person's. New losses count from now, and in no past draw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Case, Q, When

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files.text import listed
from forecasting.receipts import records
from forecasting.receipts.merges import changes_hands
from tournament.entries.models import Entry
from tournament.entries.pairs import absorb
from tournament.events.batches import batches
from tournament.events.models import LONG_TEXTS, Event, Events
from tournament.events.status import Status
from tournament.forecasts.models import Forecast
from tournament.forecasts.reading import imported_entries, submissions_of
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.storage import BATCH_ROWS, save_fields
from tournament.machinery.texts import check_text
from tournament.resolution import scoreboard
from tournament.resolution.closing import unseal_due_events
from tournament.resolution.models import CloseSummary, Settlement
from tournament.resolution.results import Decision, result_of, store_results
from tournament.tournaments.models import Tournament


class Answered(NamedTuple):
    """Closed events, by number. They tell nothing of losses, so that none is weighed."""

    by_gone_alone: list[int]
    by_both: list[int]


def closed_events_of(gone: Entry, kept: Entry) -> Answered:
    unsealed = Forecast.objects.unsealed().values_list("event__number", flat=True)
    theirs, own = (set(unsealed.filter(entry=it).distinct()) for it in (gone, kept))
    return Answered(sorted(theirs - own), sorted(theirs & own))


def check_merge(tournament: Tournament, gone: Entry, kept: Entry) -> None:
    if tournament.is_bandit:
        raise InvalidInput("Bandit mode has a fixed line-up, so its entries cannot be merged.")
    if gone == kept:
        raise InvalidInput("Choose two different entries.")
    for entry in (gone, kept):
        if entry.was_removed or entry.is_waiting:
            raise InvalidInput(f"Entry {entry.number} was removed or merged, or is not admitted.")
    if gone.expert_id and not kept.expert_id:
        raise InvalidInput(f"Only entry {gone.number} has an account, so it is the one to keep.")
    if gone.excluded_at and not kept.excluded_at:
        raise InvalidInput(
            f"Entry {gone.number} is excluded, so its forecasts cannot go to an entry that can win."
        )
    if tournament.invites.filter(entry__in=[gone, kept]).count() == 2:
        raise InvalidInput("These are two people on the roster. Take one off their row first.")
    # Each merge may score every event again, and a verifier holds only so many results.
    merges = tournament.entries.exclude(merged_into=None).count() + 1
    if merges * tournament.entry_count * tournament.event_count > 2 * limits.PAIRS:
        raise InvalidInput("This tournament is too large for another merge.")


def merge(tournament: Tournament, number: int, into: int, reason: str) -> Entry:
    """Returns the entry that stays. The reason is public."""
    check_text(reason, "reason", 1000, required=True)
    with writing(tournament, action=f"Merged entry {number} into entry {into}") as ledger:
        gone, kept = (tournament.entries.get(number=it) for it in (number, into))
        check_merge(tournament, gone, kept)
        unseal_due_events(ledger)
        theirs = tournament.events.filter(pk__in=gone.forecasts.values("event")).defer(*LONG_TEXTS)
        events = list(theirs.select_for_update(no_key=True).order_by("pk"))
        _check_results_are_in(ledger, theirs.filter(pk__in=kept.forecasts.values("event")))
        _check_nothing_is_disclosed(gone)
        ledger.append(record := records.Merged(entry=number, into=into, reason=reason))
        for closed in batches(tournament, [event for event in events if event.is_unsealed]):
            _exchange(ledger, _changing(closed, gone, kept), gone, kept)
        _move_sealed(gone, kept)
        absorb(ledger, gone, kept, records.reason_in_words(record))
    return kept


def _check_results_are_in(ledger: Ledger, by_both: Events) -> None:
    """Until then the worse forecast is unknown here, though not to whoever knows the outcome."""
    waiting = by_both.filter(Q(is_unsealed=True) | Q(closes_at__lte=ledger.at), resolution="")
    if numbers := [f"event {it}" for it in waiting.values_list("number", flat=True)]:
        raise InvalidInput(f"Both entries answered {listed(numbers)}. Give the result first.")


def _check_nothing_is_disclosed(gone: Entry) -> None:
    """Whoever has the other entry would read them. An organiser knows those from a file anyway."""
    sealed = gone.forecasts.filter(event__is_unsealed=False, is_imported=False)
    numbers = sorted(set(sealed.values_list("event__number", flat=True)))
    if events := [f"event {it}" for it in numbers]:
        raise InvalidInput(
            f"Entry {gone.number} has a sealed forecast on {listed(events)}, which a merge would "
            "show to the other entry. Merge them after the close."
        )


def _changing(events: Sequence[Event], gone: Entry, kept: Entry) -> list[CloseSummary]:
    losses = dict(
        Settlement.objects.with_losses().filter(event__in=events).values_list("event", "losses")
    )
    summaries = CloseSummary.objects.filter(event__in=events).select_related("event")
    return [
        it
        for it in summaries.order_by("event__number")
        if changes_hands(it.forecasters, losses.get(it.event_id), gone.number, kept.number)
    ]


def _exchange(ledger: Ledger, summaries: Sequence[CloseSummary], gone: Entry, kept: Entry) -> None:
    events = [summary.event for summary in summaries]
    live = [event for event in events if not event.is_imported]
    with scoreboard.changing(ledger.tournament) as totals:
        for numbers in imported_entries(live).values():
            totals.imported[numbers] -= 1
        other = Case(When(entry=gone, then=kept.pk), default=gone.pk)
        Forecast.objects.filter(event__in=events, entry__in=[gone, kept]).update(entry=other)
        for numbers in imported_entries(live).values():
            totals.imported[numbers] += 1
        everyone = submissions_of(events)
        for summary, event in zip(summaries, events, strict=True):
            event.tournament = ledger.tournament
            event.merged_entries = np.append(event.merged_entries, gone.number)
            if kept.number not in summary.forecasters:
                event.late_entries = np.append(event.late_entries, kept.number)
                totals.answered[[gone.number, kept.number]] += (-1, 1)
            summary.forecasters = event.forecasters_in(everyone[event.pk])
    save_fields(summaries, "forecasters")
    save_fields(events, "late_entries", "merged_entries")
    results = [
        result_of(event, Decision("resolve", event.outcome), everyone[event.pk], ledger.at)
        for event in events
        if event.resolution == Status.RESOLVED
    ]
    store_results(ledger.tournament, results)


def _move_sealed(gone: Entry, kept: Entry) -> None:
    """As new rows, since live prices read only what is new. The latest forecast stands."""
    sealed = gone.forecasts.filter(event__is_unsealed=False)
    moved = list(sealed.order_by("pk"))
    sealed.delete()
    for forecast in moved:
        forecast.pk, forecast.entry = None, kept
    Forecast.objects.bulk_create(moved, BATCH_ROWS)
