"""A file of outcomes for a running tournament."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime

from forecasting.errors import InvalidInput
from forecasting.files.events import ANNULLED, EVENT_HEADERS, OUTCOME_HEADERS, outcome_reader
from forecasting.files.rows import Upload
from forecasting.files.table import Table, fold
from forecasting.files.times import DateOrder, time_reader
from tournament.events.batches import batches
from tournament.events.locks import lock_events
from tournament.events.models import Event
from tournament.ledger.writing import writing
from tournament.resolution.verdicts import Verdict, check_verdict, settle_events
from tournament.tournaments.models import Tournament

_OUTCOME_ROLES = {
    "event": (*EVENT_HEADERS, "title", "number"),
    "outcome": OUTCOME_HEADERS,
    "known_at": (),
    "reason": (),
}


def read_outcomes(
    tournament: Tournament, upload: Upload, dates: DateOrder, now: datetime
) -> list[tuple[Event, Verdict]]:
    """The verdicts that would change something.

    Events go by their name in a file, title or number.
    """
    table = Table(upload, _OUTCOME_ROLES)
    names, outcomes = table.need("event"), table.need("outcome")
    known_of, reason_of = table.cell("known_at"), table.cell("reason")
    read_outcome = outcome_reader(outcomes.values, dates, table.has_semicolons)
    read_time = time_reader(map(known_of, range(len(table))), dates)
    find = _event_finder(list(tournament.events.published()))
    seen: set[int] = set()
    verdicts = []
    for index, row in enumerate(table.rows.tolist()):
        with table.problems.at(row):
            event = find(names[index])
            if event.pk in seen:
                raise InvalidInput(f"“{names[index]}” is in the file twice.", names.header)
            seen.add(event.pk)
            if outcome := read_outcome(event.question, outcomes[index]):
                verdict = Verdict("resolve", outcome, read_time(known_of(index)), reason_of(index))
                if outcome == ANNULLED:
                    verdict = Verdict(
                        "annul", reason=reason_of(index) or "Annulled in the imported file."
                    )
                if check_verdict(event, verdict, now):
                    verdicts.append((event, verdict))
    table.problems.raise_any()
    return verdicts


def _event_finder(events: list[Event]) -> Callable[[str], Event]:
    indexes: list[dict[str, list[Event]]] = [defaultdict(list) for _ in range(3)]
    for event in events:
        for index, name in zip(indexes, (event.key, event.title, str(event.number)), strict=True):
            index[fold(name)].append(event)

    def find(name: str) -> Event:
        matches = next((index[fold(name)] for index in indexes if name and fold(name) in index), [])
        if len(matches) != 1:
            raise InvalidInput(
                f"There is {'more than one' if matches else 'no'} event “{name}”.", "event"
            )
        return matches[0]

    return find


def import_outcomes(tournament: Tournament, upload: Upload, dates: DateOrder) -> int:
    with writing(tournament) as ledger:
        lock_events(tournament.events.all())
        verdicts = read_outcomes(tournament, upload, dates, ledger.at)
        for batch in batches(tournament, verdicts):
            settle_events(ledger, batch)
    return len(verdicts)
