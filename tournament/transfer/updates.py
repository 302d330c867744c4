"""Files for a tournament that has events. Only what is new in them is stored, all of it or none."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import msgspec

from forecasting.batches import Progress, no_progress
from forecasting.errors import InvalidInput
from forecasting.files.contest import Contest, read_contest
from forecasting.files.events import EVENTS
from forecasting.files.layout import IGNORE, Layout
from forecasting.files.packed import PackedSubmissions
from forecasting.files.reading import Reading
from forecasting.files.rows import Upload
from forecasting.files.shapes import FORECASTS
from forecasting.files.table import Table, Tables
from forecasting.files.text import listed, plural
from tournament.events.batches import batches
from tournament.events.locks import lock_events
from tournament.events.models import Event
from tournament.events.publishing import add_events
from tournament.events.status import Status
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import Ledger, writing
from tournament.machinery.markup import Rendered
from tournament.machinery.texts import check_text
from tournament.resolution.closing import await_unsealing, close_events
from tournament.resolution.deciding import annul_failed_conditionals
from tournament.resolution.results import Decision, settle_events
from tournament.tournaments.models import Tournament
from tournament.transfer.additions import Additions, Sheet, read_sheet
from tournament.transfer.outcomes import FIXTURES, OUTCOMES, Outcomes, read_outcomes
from tournament.transfer.planning import Arrival, plan_import
from tournament.transfer.zones import remember_zones


class Changes(msgspec.Struct, frozen=True):
    new_events: int
    outcomes: int
    corrections: int
    forecasts: int
    """One for each expert and event, however often it was revised."""
    new_experts: int
    notes: list[str]

    def __bool__(self) -> bool:
        return bool(self.new_events or self.outcomes or self.corrections or self.forecasts)

    def __str__(self) -> str:
        counts = {
            "new event": self.new_events,
            "outcome": self.outcomes,
            "correction": self.corrections,
            "new expert": self.new_experts,
            "forecast": self.forecasts,
        }
        return (
            listed([plural(count, noun) for noun, count in counts.items() if count])
            or "nothing new"
        )


@dataclass(frozen=True)
class Update:
    outcomes: Outcomes
    new_events: Contest | None
    sheet: Sheet
    readings: list[Reading]

    def arrivals(self, tournament: Tournament, now: datetime) -> list[Arrival]:
        return plan_import(tournament, self.new_events, now) if self.new_events else []

    @property
    def replaced(self) -> dict[str, str]:
        events = [event for event, _ in self.outcomes.decisions if event.resolution]
        return {str(event.number): event.outcome or event.resolution for event in events}

    def changes(self, additions: Additions) -> Changes:
        decisions = self.outcomes.decisions
        corrections = sum(bool(event.resolution) for event, _ in decisions)
        return Changes(
            new_events=len(self.outcomes.new_rows),
            outcomes=len(decisions) - corrections,
            corrections=corrections,
            forecasts=len(additions),
            new_experts=len(additions.newcomers),
            notes=self.outcomes.notes + additions.notes,
        )


def takes_updates(tournament: Tournament) -> bool:
    return tournament.events.published().exists()


def read_update(
    tournament: Tournament,
    main: Upload | None,
    forecasts: Upload | None,
    layout: Layout,
    main_layout: Layout,
    reason: str = "",
) -> Update:
    """`main` holds events or outcomes. Given alone, it may hold forecasts instead."""
    check_text(reason, "reason", 1000)
    if tournament.is_over:
        raise InvalidInput("The tournament is over, so nothing can be imported into it.")
    outcomes, sheet, listing = Outcomes(), Sheet(), None
    with Tables() as tables:
        if main:
            listing = tables.open(main, FIXTURES if forecasts else OUTCOMES, main_layout)
    if listing and not forecasts and _holds_forecasts(listing):
        return read_update(tournament, None, main, layout, main_layout)
    with tables:
        if listing:
            outcomes = read_outcomes(tournament, listing, reason)
        if forecasts:
            sheet = read_sheet(tournament, tables.open(forecasts, FORECASTS, layout), listing)
    new_events = None
    if main and listing and outcomes.new_rows:
        new_events = read_contest(main, None, events_layout=_of_rows(listing, outcomes.new_rows))
        # Their other columns of times were not read above.
        listing.reading.zone = listing.reading.zone or new_events.readings[0].zone
    return Update(outcomes, new_events, sheet, tables.readings())


def _holds_forecasts(table: Table) -> bool:
    """By its headers, and by what the user said of it."""
    headers, said = [column.header for column in table.columns], set(table.layout.columns.values())
    of_forecasts = FORECASTS.roles_in(headers) | said
    if table.layout.shape != "auto" or table.layout.expert or "probability" in of_forecasts:
        return True
    if {"outcome", "closes_at"} & (EVENTS.roles_in(headers) | said):
        return False
    return bool(of_forecasts & {"expert", "email", "quantile", "cdf"})


def _of_rows(table: Table, rows: list[int]) -> Layout:
    """For reading just these rows as events."""
    others = dict.fromkeys(set(table.rows.tolist()) - set(rows), IGNORE)
    columns = {name: it for name, it in table.layout.columns.items() if it != "reason"}
    return msgspec.structs.replace(table.layout, rows=table.layout.rows | others, columns=columns)


def store_update(
    tournament: Tournament,
    update: Update,
    progress: Progress = no_progress,
    with_last_step: Callable[[Changes], None] = lambda changes: None,
) -> Changes:
    settle = _prepare(tournament, update.outcomes.decisions, progress)
    coming = update.new_events.events if update.new_events else []
    html = Rendered(text for it in coming for text in (it.description, it.criteria))
    with writing(tournament) as ledger:
        lock_events(tournament.events.all())
        additions = Additions(tournament, update.sheet, ledger.at)
        if arrivals := update.arrivals(tournament, ledger.at):
            add_events(ledger, [each.event(html) for each in arrivals], publish=True)
        additions.store(ledger, progress)
        settle(ledger)
        remember_zones(tournament, update.readings)
        with_last_step(changes := update.changes(additions))
    annul_failed_conditionals(tournament.events.all())
    return changes


def _prepare(
    tournament: Tournament, decisions: list[tuple[Event, Decision]], progress: Progress
) -> Callable[[Ledger], None]:
    """Closes the events and reads their forecasts with no lock held. Returns the step to settle."""
    if to_annul := [event for event, _ in decisions if event.status is Status.OPEN]:
        close_events(tournament, to_annul, "", "imported")
    # Conditional events come first, so that none is refused because another's outcome annulled it.
    decisions = sorted(decisions, key=lambda pair: not pair[0].condition)
    await_unsealing(tournament, [event for event, _ in decisions])
    unsealed = [event for event, _ in decisions if event.is_unsealed]
    forecasts = PackedSubmissions()
    for events in batches(tournament, unsealed):
        found = submissions_of(events)
        for event in events:
            forecasts.append(found[event.pk])
        progress(len(forecasts), len(decisions))
    places = {event.pk: place for place, event in enumerate(unsealed)}

    def settle(ledger: Ledger) -> None:
        for some in batches(tournament, decisions):
            fresh = tournament.events.in_bulk([event.pk for event, _ in some])
            known = {pk: forecasts[places[pk]] for pk in fresh if pk in places}
            pairs = [(fresh[event.pk], decision) for event, decision in some]
            settle_events(ledger, pairs, submissions=known)

    return settle
