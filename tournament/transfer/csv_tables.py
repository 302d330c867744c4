"""A tournament's tables as CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice

from forecasting.files.events import ANNULLED
from forecasting.questions import Continuous, MultipleChoice
from forecasting.units import CERTAIN, amount_of, moment_of
from tournament.events.status import Status
from tournament.forecasts.models import Forecast
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import payouts_of
from tournament.tournaments.models import Tournament

Rows = Iterable[Iterable[object]]
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run it. The apostrophe keeps it text, and Truecast's reader drops it.
        return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else value


def as_csv(rows: Rows) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without it, Excel reads UTF-8 as cp1252
    remaining = iter(rows)
    while chunk := list(islice(remaining, 2000)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in chunk)
        yield text.getvalue().encode()


def leaderboard_rows(tournament: Tournament) -> Rows:
    yield "rank", "entry", "expert", "mean_loss", "answered", "selected", "odds", "bot", "eligible"
    board = leaderboard_of(tournament)
    for row in board.rows(board.order()):
        yield (
            row.rank,
            row.entry,
            row.name,
            row.mean_loss,
            row.answered,
            row.selected,
            row.odds,
            row.is_bot,
            row.is_eligible,
        )


def payout_rows(tournament: Tournament) -> Rows:
    yield "entry", "expert", "place", "fees", "prize", "total", "unit"
    payouts, unit = payouts_of(tournament), tournament.terms.unit
    for line in payouts.lines:
        yield (
            line.entry,
            line.name,
            line.place,
            *map(amount_of, (line.fees, line.prize, line.total)),
            unit,
        )


def event_rows(tournament: Tournament) -> Rows:
    yield (
        "event",
        "title",
        "type",
        "options",
        "opens_at",
        "closes_at",
        "due_at",
        "outcome",
        "known_at",
        "group",
        "tags",
        "unit",
        "range_min",
        "range_max",
        "log_scale",
        "description",
        "criteria",
    )
    for event in tournament.events.published().order_by("number"):
        question = event.question
        options = question.options if isinstance(question, MultipleChoice) else ()
        scale = (
            (question.low, question.high, question.log)
            if isinstance(question, Continuous)
            else (None,) * 3
        )
        outcome = ANNULLED if event.resolution == Status.ANNULLED else event.outcome
        yield (
            event.number,
            event.title,
            event.kind,
            "|".join(options),
            event.opens_at,
            event.closes_at,
            event.due_at,
            outcome,
            event.known_at,
            event.group,
            "|".join(event.tags),
            event.unit,
            *scale,
            event.description,
            event.criteria,
        )


def forecast_rows(tournament: Tournament) -> Rows:
    """Closed events only, whoever asks."""
    yield "expert", "event", "option", "probability", "submitted_at", "cdf"
    names = _distinct_names(tournament)
    for event in tournament.events.filter(is_counted=True).order_by("number"):
        forecasts = Forecast.objects.revealed().filter(event=event).order_by("at", "pk")
        for entry, at, stored in forecasts.values_list("entry", "at", "values"):
            values = [f"{value / CERTAIN:.6f}" for value in stored.tolist()]
            if isinstance(event.question, Continuous):
                yield names[entry], event.number, "", "", moment_of(at), "|".join(values)
                continue
            for option, value in zip(getattr(event.question, "options", [""]), values, strict=True):
                yield names[entry], event.number, option, value, moment_of(at), ""


def _distinct_names(tournament: Tournament) -> dict[int, str]:
    """Two people may share a name, and a reader would take them for one."""
    entries = list(tournament.entries.values_list("pk", "number", "name", "search_name"))
    uses = Counter(folded for *_, folded in entries)
    return {
        pk: name if uses[folded] == 1 else f"{name[:140]} #{number}"
        for pk, number, name, folded in entries
    }


TABLES: dict[str, Callable[[Tournament], Rows]] = {
    "leaderboard": leaderboard_rows,
    "payouts": payout_rows,
    "events": event_rows,
    "forecasts": forecast_rows,
}
