"""Evidence from a contest's files, and from an export."""

from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from pathlib import Path

from forecasting.files.contest import Contest
from forecasting.files.people import Person, distinct_names
from forecasting.receipts import formats, records
from forecasting.receipts.verify import read_export
from forecasting.report.evidence import Entrant, Evidence, ResolvedEvent
from forecasting.terms import Terms
from forecasting.trials import NEVER
from forecasting.units import microseconds


@dataclass(frozen=True)
class Source:
    title: str
    names: list[str]
    """All different. Entrant n is `names[n - 1]`."""
    evidence: Evidence

    def name_of(self, number: int) -> str:
        return self.names[number - 1]


def of_contest(contest: Contest) -> Source:
    events = [
        ResolvedEvent(
            number,
            event.title,
            event.question,
            event.outcome,
            contest.submissions[number - 1],
            event.group,
            event.tags,
            event.window,
            closed=_moment(event.closes_at, -NEVER),
            settled=_moment(event.due_at or event.known_at or event.closes_at, NEVER),
        )
        for number, event in enumerate(contest.events, 1)
        if event.outcome and event.counts
    ]
    entrants = [Entrant(number, fields=it.fields) for number, it in enumerate(contest.people, 1)]
    evidence = Evidence(entrants, sorted(events, key=attrgetter("closed")))
    return Source(Path(contest.file_name).stem, contest.experts, evidence)


def _moment(moment: datetime | None, otherwise: int) -> int:
    return microseconds(moment) if moment else otherwise


def of_export(data: bytes) -> Source:
    """Raises VerificationFailed for an export that does not hold."""
    chronicle, end, lines = read_export(data)
    terms, events = chronicle.terms or Terms(), []
    settled = {result.event: result.at for result in chronicle.results}
    known = _known_times(lines) if terms.scoring == "average" else {}
    for number, event in chronicle.events.items():
        if event.status == "resolved" and event.outcome is not None:
            events.append(
                ResolvedEvent(
                    number,
                    event.published.title,
                    event.question,
                    event.outcome,
                    event.counted,
                    event.group,
                    window=event.window(known[number], terms.blind_share) if known else None,
                    closed=microseconds(event.closes_at),
                    settled=settled[number],
                )
            )
    entrants = [Entrant(number) for number in range(1, len(end.names) + 1)]
    events.sort(key=attrgetter("closed", "number"))
    names = distinct_names([Person(name) for name in end.names])
    return Source(chronicle.founding.title, names, Evidence(entrants, events, terms.market.stake))


def _known_times(lines: list[bytes]) -> dict[int, datetime]:
    """When each event's outcome became known, by its latest result."""
    known, version = {}, 1
    for line in lines:
        version = formats.version_of(line, version)
        body = formats.read_record(line, version).body
        if isinstance(body, records.Settled) and body.known_at:
            known[body.event] = body.known_at
    return known
