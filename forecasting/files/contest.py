"""A whole contest, read from its events and its forecasts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

import numpy as np

from forecasting.batches import batched
from forecasting.errors import InvalidInput
from forecasting.files import roles
from forecasting.files.assembly import assemble
from forecasting.files.events import EVENTS, FileEvent, read_events
from forecasting.files.layout import Layout
from forecasting.files.people import Person, distinct_names
from forecasting.files.reading import Reading
from forecasting.files.rows import Upload
from forecasting.files.shapes import FORECASTS, read_cells
from forecasting.files.table import Tables
from forecasting.files.text import plural
from forecasting.language import gettext
from forecasting.scoring import Submissions, final_scores, score, widened
from forecasting.trials import NEVER, Result, Scheduled, Trials
from forecasting.units import Ints, microseconds

_LOSSES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Contest:
    file_name: str
    experts: list[str]
    """Their names, all different."""
    events: list[FileEvent]
    submissions: Sequence[Submissions]
    """For each event, the forecasts made before its close. Entry n is `experts[n - 1]`."""
    people: list[Person] = field(default_factory=list)
    """What a file said of each expert."""
    readings: list[Reading] = field(default_factory=list)
    """For each file, what each of its parts was taken for."""

    def trials(self) -> tuple[list[int], Ints]:
        """The position of each trial's first event, from 1, and `losses[trial, expert]`.

        They go by due date and then by position, as on the site.
        """
        members: dict[str | int, list[Scheduled]] = defaultdict(list)
        for number, event in enumerate(self.events, 1):
            due = event.due_at or event.closes_at
            scheduled = Scheduled(number, event.group, 0, 0, microseconds(due) if due else 0)
            members[event.group or number].append(scheduled)
        names: list[int] = []
        losses = np.empty((len(members), len(self.experts)), dtype=np.int64)
        groups = sorted(members.values(), key=lambda group: max(each.due for each in group))
        # A few at a time, so that the matrix is never held twice.
        for batch in batched(groups, _LOSSES_AT_ONCE // max(1, len(self.experts))):
            schedule = [*chain.from_iterable(batch)]
            results = filter(None, (self._result(each.number) for each in schedule))
            some = Trials(schedule, results, len(self.experts))
            for row in some.counting_at(NEVER, due_only=False).tolist():
                losses[len(names)] = some.row(row)[1:]
                names.append(int(some.names[row]))
        return names, losses[: len(names)]

    def losses(self) -> Ints:
        return self.trials()[1]

    def total_losses(self) -> Ints:
        """Each expert's sum over the events, with no regard to groups."""
        totals = np.zeros(len(self.experts) + 1, dtype=np.int64)
        for result in map(self._result, range(1, len(self.events) + 1)):
            if result and result.row is not None:
                totals += widened(np.asarray(result.row), len(self.experts))
        return totals[1:]

    def counting(self) -> list[int]:
        """The positions, from 1, of the events that are resolved and neither annulled nor void."""
        return [number for number, event in enumerate(self.events, 1) if event.counts]

    def _result(self, number: int) -> Result | None:
        event = self.events[number - 1]
        if not event.outcome:
            return None
        if not event.counts:
            return Result(number, 0, True, None)
        scored = event.question, self.submissions[number - 1], event.outcome
        window = event.window
        scores = score(*scored, "average", window) if window else final_scores(*scored)
        return Result(number, 0, True, scores.row() if scores else None)

    def without_scoring(self) -> Self:
        """As if its files did not say how their tournament scored."""
        return replace(self, events=[replace(event, scored_as=None) for event in self.events])

    def summary(self) -> str:
        events = plural(len(self.events), "event")
        if not self.experts:
            return events
        forecasts = sum(len(given.times) for given in self.submissions)
        return (
            f"{events}, {plural(len(self.experts), 'expert')} and {plural(forecasts, 'forecast')}"
        )


def read_contest(
    events_file: Upload | None,
    forecasts_file: Upload | None,
    layout: Layout | None = None,
    events_layout: Layout | None = None,
) -> Contest:
    """Reads a contest. Either file may be missing: forecasts can name their own yes-or-no events.

    Args:
        events_file: A row for each event.
        forecasts_file: A row for each forecast, for each expert or for each event.
        layout: What the forecasts file does not say for itself.
        events_layout: The same for the events file. By default, what `layout` says of it.

    Raises:
        BadFile: With each fault, and each doubt that a layout can settle.

    >>> events = Upload("events.csv", b"event,outcome\\nrain,yes\\n")
    >>> read_contest(events, Upload("sheet.csv", b"name,rain\\nAda,80%\\n")).summary()
    '1 event, 1 expert and 1 forecast'
    """
    layout = layout or Layout()
    with Tables() as tables:
        listing = events = None
        if events_file:
            listing = tables.open(events_file, EVENTS, events_layout or layout.for_events())
            events = read_events(listing)
        if forecasts_file is None:
            if not (events_file and events):
                raise InvalidInput("Give a file of events, of forecasts, or both.")
            nothing = np.empty(0, dtype=np.int64)
            blank = [Submissions(nothing, nothing, each.question.stack([])) for each in events]
            return Contest(events_file.name, [], events, blank, readings=tables.readings())
        table = tables.open(forecasts_file, FORECASTS, layout)
        roles.apply_choices(table, elsewhere=listing)
        cells = read_cells(table, events)
        people, submissions = assemble(cells)
        name = (events_file or forecasts_file).name
        return Contest(
            name, distinct_names(people), cells.events, submissions, people, tables.readings()
        )


def read_own_forecasts(
    upload: Upload, events: list[FileEvent], layout: Layout
) -> dict[str, tuple[Ints, str]]:
    """One person's file: by the key of each event, the last forecast, and the reasons given."""
    with Tables() as tables:
        table = tables.open(upload, FORECASTS, layout.told("expert", "You").told("updates"))
        roles.apply_choices(table)
        for role in ("closes_at", "outcome"):  # the site knows these
            for column in roles.candidates(table, role):
                column.role = "ignore"
        reasons = [each for each in table.columns if each.key in ("reason", "rationale")]
        for column in reasons:
            column.role = "ignore"
        people, submissions = assemble(cells := read_cells(table, events))
        if len(people) != 1:
            message = (
                gettext("%(file)s holds the forecasts of %(count)d people.")
                if people
                else gettext("%(file)s holds no forecast.")
            )
            raise InvalidInput(message % {"file": upload.name, "count": len(people)})
    found = {}
    for event, given, rows in zip(events, submissions, cells.rows, strict=True):
        if len(given.values):
            texts = dict.fromkeys(column[row] for row in rows.tolist() for column in reasons)
            found[event.key] = given.values[-1], "\n\n".join(filter(None, texts))
    return found
