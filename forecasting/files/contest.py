"""A whole contest, read from its events and its forecasts."""

from dataclasses import dataclass, field

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files import cells, events
from forecasting.files.events import ANNULLED, FileEvent
from forecasting.files.forecasts import assemble
from forecasting.files.layout import Layout
from forecasting.files.rows import Upload
from forecasting.files.table import Table
from forecasting.lotteries import NEVER, Lotteries, Result, Scheduled
from forecasting.scoring import Submissions, final_scores, widened
from forecasting.units import Ints, microseconds


@dataclass(frozen=True)
class Contest:
    file_name: str
    experts: list[str]
    events: list[FileEvent]
    submissions: list[Submissions]
    """For each event, the forecasts made before its close. Entry n is `experts[n - 1]`."""
    notes: list[str] = field(default_factory=list)

    def lotteries(self) -> tuple[list[int], Ints]:
        """The position of each lottery's first event, from 1, and `losses[lottery, expert]`."""
        schedule = [
            Scheduled(number, event.group, 0, 0, 0) for number, event in enumerate(self.events, 1)
        ]
        lotteries = Lotteries(schedule, self._results(), len(self.experts))
        rows = lotteries.counting_at(NEVER, due_only=False)
        return lotteries.names[rows].tolist(), np.ascontiguousarray(lotteries.losses[rows, 1:])

    def total_losses(self) -> Ints:
        """Each expert's sum over the events, with no regard to groups."""
        rows = (
            widened(each.row, len(self.experts)) for each in self._results() if each.row is not None
        )
        return sum(rows, np.zeros(len(self.experts) + 1, dtype=np.int64))[1:]

    def _results(self) -> list[Result]:
        results = []
        for number, (event, given) in enumerate(zip(self.events, self.submissions, strict=True), 1):
            known_early = event.known_at and event.closes_at and event.known_at < event.closes_at
            if event.outcome and (event.outcome == ANNULLED or known_early):
                results.append(Result(number, 0, True, None))
            elif event.outcome:
                row = final_scores(event.question, given, event.outcome).row()
                results.append(Result(number, 0, True, row))
        return results

    def summary(self) -> str:
        forecasts = sum(len(given.times) for given in self.submissions)
        return (
            f"{len(self.events):,} events, {len(self.experts):,} experts and {forecasts:,} "
            "forecasts"
        )

    def losses(self) -> Ints:
        return self.lotteries()[1]


def read_contest(
    events_file: Upload | None, forecasts_file: Upload | None, layout: Layout | None = None
) -> Contest:
    """Either file may be missing: a sheet of forecasts can name its own binary events."""
    layout = layout or Layout()
    if unknown := layout.columns.keys() - cells.ROLES.keys():
        raise InvalidInput(f"A column is one of {', '.join(cells.ROLES)}, not “{min(unknown)}”.")
    listed = events_file and events.read_events(Table(events_file, events.ROLES), layout.dates)
    if forecasts_file is None:
        if not (events_file and listed):
            raise InvalidInput("Give a file of events, of forecasts, or both.")
        nothing = np.empty(0, dtype=np.int64)
        blank = [
            Submissions(nothing, nothing, nothing.reshape(0, e.question.width)) for e in listed
        ]
        return Contest(events_file.name, [], listed, blank)

    table = Table(forecasts_file, cells.ROLES, layout.columns)
    if not len(table):
        raise InvalidInput(f"{table.name} has no forecasts below its header.")
    found = cells.read_cells(table, listed or None, layout)
    if not found.events:
        table.problems.raise_any()
    in_time, late = [], 0
    for event, given in zip(found.events, assemble(table, found), strict=True):
        closes = microseconds(event.closes_at) if event.closes_at else NEVER
        in_time.append(given.where(given.times < closes))
        late += len(given.times) - len(in_time[-1].times)
    if late:
        found.notes.append(f"Left out, as they came at or after the close: {late:,} forecasts.")
    return Contest(
        (events_file or forecasts_file).name, found.experts, found.events, in_time, found.notes
    )
