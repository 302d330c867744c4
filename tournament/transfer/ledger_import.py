"""Another site's export, as a read-only tournament with the same scores, draws and receipts."""

from collections.abc import Sequence

import numpy as np
from django.db import transaction

from forecasting import limits
from forecasting.batches import Progress, no_progress
from forecasting.files.text import fold
from forecasting.receipts import records
from forecasting.receipts.chronicle import Chronicle
from forecasting.receipts.verify import read_export
from forecasting.scoring import Scores
from forecasting.terms import Terms
from forecasting.units import moment_of
from tournament.draws import steps
from tournament.draws.history import inputs_of, load_history
from tournament.draws.models import Draw
from tournament.entries.models import Entry
from tournament.events.batches import batches
from tournament.events.models import Event
from tournament.events.planning import Plan, check_plan, fill
from tournament.experts.models import Expert
from tournament.ledger.writing import Ledger, writing
from tournament.resolution.closing import store_counts
from tournament.resolution.verdicts import Ruling, store_rulings
from tournament.storage import BATCH_ROWS
from tournament.texts import check_text
from tournament.tournaments.founding import reserve_tournament
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile, apply_profile
from tournament.transfer.contests import store_forecasts


def import_copy(
    data: bytes,
    slug: str,
    visibility: str,
    organisers: Sequence[Expert],
    progress: Progress = no_progress,
) -> Tournament:
    """The export is verified first.

    It holds no secrets of draws to come, so the copy cannot go on.
    """
    chronicle, end, lines = read_export(data, progress)
    with transaction.atomic():
        tournament = reserve_tournament(slug, chronicle.terms or Terms(), organisers)
        with writing(tournament) as ledger:
            apply_profile(ledger, Profile(chronicle.founding.title, visibility=visibility))
            tournament.copy_of, tournament.finalised_at = (
                chronicle.founding.slug,
                chronicle.finalised_at,
            )
            kept = _copy_ledger(ledger, lines)
            entries = _copy_entries(tournament, chronicle, end.names, kept)
            events = _copy_events(tournament, chronicle, kept)
            _copy_forecasts(ledger, chronicle, events, entries)
            _copy_results(tournament, chronicle, events, entries, kept)
            tournament.ledger_at = ledger.at
            _copy_draws(tournament, chronicle, events)
    return tournament


def _copy_ledger(ledger: Ledger, lines: list[bytes]) -> list[records.Record]:
    """Returns the records whose details the chronicle does not keep."""
    kept = []
    for line in lines:
        record = records.read_record(line)
        ledger.store(record, line)
        ledger.not_before(record.at)
        if isinstance(record.body, records.Excluded | records.Edited | records.Settled):
            kept.append(record)
    return kept


def _copy_entries(
    tournament: Tournament, chronicle: Chronicle, names: list[str], kept: list[records.Record]
) -> list[Entry]:
    entries = []
    for number, (name, joined) in enumerate(zip(names, chronicle.joined, strict=True), 1):
        check_text(name, "name", limits.NAME_CHARACTERS)
        entries.append(
            Entry(
                tournament=tournament,
                number=number,
                name=name,
                search_name=fold(name),
                joined_at=moment_of(joined),
            )
        )
    for record in kept:
        if isinstance(record.body, records.Excluded):
            check_text(record.body.reason, "reason", required=True)
            entry = entries[record.body.entry - 1]
            entry.excluded_at, entry.exclusion_reason = record.at, record.body.reason
    tournament.entry_count = len(entries)
    return Entry.objects.bulk_create(entries, BATCH_ROWS)


def _copy_events(
    tournament: Tournament, chronicle: Chronicle, kept: list[records.Record]
) -> dict[int, Event]:
    edits = {
        record.body.event: record.body for record in kept if isinstance(record.body, records.Edited)
    }
    events = {}
    for number, state in chronicle.events.items():
        first, texts = state.published, edits.get(number, state.published)
        plan = Plan(
            texts.title,
            first.question,
            state.closes_at,
            first.due_at,
            first.opens_at,
            texts.description,
            texts.criteria,
            first.unit,
            first.group,
        )
        check_plan(plan, tournament, None)
        event = Event(
            tournament=tournament,
            number=number,
            is_published=True,
            is_imported=first.imported,
            is_mailed=True,
            secret=b"",
        )
        event.scheduled_close = first.closes_at
        if number in chronicle.drawn:
            event.is_drawn, event.secret = True, bytes.fromhex(chronicle.drawn[number][1].secret)
        events[number] = fill(event, plan)
    tournament.event_count = max(events, default=0)
    tournament.starts_at = min(
        (state.published.opens_at for state in chronicle.events.values()), default=None
    )
    Event.objects.bulk_create(events.values(), BATCH_ROWS)
    return events


def _copy_forecasts(
    ledger: Ledger, chronicle: Chronicle, events: dict[int, Event], entries: list[Entry]
) -> None:
    counted = [
        (events[number], state.counted)
        for number, state in chronicle.events.items()
        if state.counted
    ]
    entry_ids = np.array([0, *(entry.pk for entry in entries)])
    for batch in batches(ledger.tournament, counted):
        store_forecasts(batch, entry_ids, ledger.at)
        store_counts(ledger.tournament, batch)


def _copy_results(
    tournament: Tournament,
    chronicle: Chronicle,
    events: dict[int, Event],
    entries: list[Entry],
    kept: list[records.Record],
) -> None:
    for number, (_, drawn) in chronicle.drawn.items():
        if tournament.is_bandit and number in events and drawn.outcome.winner:
            events[number].asked = entries[drawn.outcome.winner - 1]
            events[number].save(update_fields=["asked"])
    bodies = [record.body for record in kept if isinstance(record.body, records.Settled)]
    batch: dict[int, Ruling] = {}
    for body, result in zip(bodies, chronicle.results, strict=True):
        if body.event in batch or len(batch) == BATCH_ROWS:
            store_rulings(tournament, list(batch.values()))
            batch = {}
        counted = chronicle.events[body.event].counted
        assert counted
        scores = (
            Scores(counted.forecasters, np.array(body.losses[1:], dtype=np.int64), body.losses[0])
            if body.losses
            else None
        )
        batch[body.event] = Ruling(
            events[body.event],
            body.status,
            body.outcome,
            body.known_at,
            scores,
            moment_of(result.at),
        )
    store_rulings(tournament, list(batch.values()))


def _copy_draws(tournament: Tournament, chronicle: Chronicle, events: dict[int, Event]) -> None:
    history = load_history(tournament)
    history.explorers.update(chronicle.explorers())
    for batch in batches(tournament, [drawn for _, drawn in chronicle.drawn.values()]):
        draws = []
        for drawn in batch:
            event = events.get(drawn.event)
            if event is None:
                tournament.secret = bytes.fromhex(drawn.secret)
            inputs, losses = inputs_of(history, tournament, event)
            draw = steps.announced(tournament, event, inputs, losses)
            if drawn.beacon:
                draw.beacon_round, draw.beacon_signature = (
                    drawn.beacon.round,
                    drawn.beacon.signature,
                )
            steps.hold(draw, inputs, losses)
            draw.is_public, draw.is_mailed, draw.fee = True, True, drawn.fee
            draws.append(draw)
        steps.name_winners(tournament, draws)
        Draw.objects.bulk_create(draws, BATCH_ROWS)
