"""Giving columns their roles: by what the user said, then by their headers."""

import re
from collections.abc import Container, Iterable, Sequence
from fnmatch import fnmatchcase

import numpy as np

from forecasting.errors import InvalidInput
from forecasting.files.columns import Column, groups, letter
from forecasting.files.layout import IGNORE, row_spans
from forecasting.files.reading import Answer, answer, words
from forecasting.files.table import Table
from forecasting.files.text import fold, header_key, listed, rows_named
from forecasting.files.times import is_time
from forecasting.language import gettext

SUMMARIES = {"total", "totals", "grandtotal", "sum", "average", "avg", "mean", "median", "crowd"}
_SEVERAL = ("event", "expert", "submitted_at", "name", "field", "forecast", "feature", IGNORE)
_NAMING = ("expert", "entry", "event", "item", "email")
_NEVER_SCORED = ("title", "name", "description", "criteria", "tags", "unit", "reason", "status")
_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|FORMULA!)")


def it_is(column: Column, role: str) -> Answer:
    return answer(f"{column} holds {words(role)}", "column", f"{role}={column.name}")


def leave_out(*columns: Column) -> Answer:
    label = f"Leave {listed(columns, 3)} out"
    if len(columns) > 3 and not any(column.role for column in columns):
        return answer(label, "ignore-rest")
    return answer(label, "ignore", *(column.name for column in columns))


def holds_times(column: Column) -> bool:
    texts = column.examples
    return sum(map(is_time, texts)) > len(texts) / 2


def is_address(text: str) -> bool:
    local, _, domain = text.rpartition("@")
    return bool(local) and "." in domain and " " not in text


def holds_addresses(column: Column) -> bool:
    return any(map(is_address, column.examples))


def columns_named(table: Table, name: str) -> list[Column]:
    """By header or as `column C`; or several, as `FIRST..LAST` or as a pattern with `*`."""
    wanted = fold(name)
    columns = table.columns
    if found := [each for each in columns if wanted == fold(each.header)]:
        return found
    if found := [each for each in columns if wanted == f"column {letter(each.place).lower()}"]:
        return found
    first, dots, last = name.partition("..")
    if dots and ".." not in last:
        ends = [
            columns_named(table, end) or columns_named(table, f"column {end}")
            for end in (first, last)
        ]
        if all(ends):
            return [each for each in columns if ends[0][0].place <= each.place <= ends[1][-1].place]
    return [each for each in columns if "*" in name and fnmatchcase(fold(each.header), wanted)]


def no_column(table: Table, name: str) -> InvalidInput:
    message = gettext("%(file)s, row %(row)d: there is no column “%(name)s”. Found %(columns)s.")
    place = {"file": table.name, "row": table.header_row}
    return InvalidInput(message % (place | {"name": name, "columns": listed(table.columns, 12)}))


def apply_choices(table: Table, elsewhere: Table | None = None) -> None:
    """Gives columns the roles that the user named. A name may also be meant for `elsewhere`."""
    for name, role in table.layout.columns.items():
        columns = columns_named(table, name)
        if elsewhere and columns_named(elsewhere, name):
            if role not in (*table.kind.roles, IGNORE) or not columns:
                continue
        elif not columns:
            raise no_column(table, name)
        if role not in (*table.kind.roles, IGNORE):
            raise InvalidInput(f"A column is one of {', '.join(table.kind.roles)}, not “{role}”.")
        for column in columns:
            column.role, column.is_chosen = role, True
    for role in table.kind.roles.keys() - _SEVERAL:
        if len(columns := table.with_role(role)) > 1:
            raise InvalidInput(f"{table.name}: only one of {listed(columns)} can be {words(role)}.")


def candidates(table: Table, role: str) -> list[Column]:
    """The free columns whose headers suggest the role, the likeliest first."""
    keys = table.kind.headers[role]
    found = [column for column in table.with_role("") if column.key in keys]
    if role == "email":
        found = [column for column in found if holds_addresses(column)]
    elif role == "expert":  # an anonymous form still has the column
        found = [column for column in found if any(column.values)]
    return sorted(found, key=lambda column: (not column.examples, keys.index(column.key)))


def assign(table: Table, roles: Sequence[str]) -> None:
    """Each role that is still open goes to the column with its header. If two have one, it asks."""
    for place, role in enumerate(roles):
        if table.with_role(role) or not (found := candidates(table, role)):
            continue
        first, *others = found
        first.role = role
        later = {key for other in roles[place + 1 :] for key in table.kind.headers[other]}
        rivals = [each for each in others if each.key not in later and _rivals(first, each, role)]
        if rivals:
            answers = [it_is(column, role) for column in (first, *rivals)]
            if role == "submitted_at" and len(rivals) == 1:
                both = answers[0].settings + answers[1].settings
                answers.append(Answer("They hold the date and the time of day", both))
            question = f"%(columns)s could each be {words(role)}."
            if role == "probability":  # the one that experts meet
                question = gettext("%(columns)s could each be the probability.")
            table.problems.ask(question % {"columns": listed([first, *rivals])}, *answers)


def _rivals(first: Column, other: Column, role: str) -> bool:
    """Whether taking the other column could give other scores."""
    if role in _NEVER_SCORED or not other.examples:
        return False
    if role not in _NAMING:
        return bool((first.cells != other.cells).any())
    pairs = len(groups(first, other)[0])
    # An id may tell apart those who share a name. A bare "id" or "key" may be anything's.
    splits_more = len(other.distinct) == pairs or first.key.endswith("id") or first.key == "event"
    return other.key not in ("id", "key") and not (len(first.distinct) == pairs and splits_more)


def borrow_choices(table: Table) -> None:
    """Takes what the user said of another file, for the columns and roles still open here."""
    said: dict[str, list[list[Column]]] = {}
    for name, role in table.layout.borrowed.items():
        said.setdefault(role, []).append(columns_named(table, name))
    for role, named in said.items():
        is_composite = role == "event" and len(named) > 1 and all(named)
        if is_composite:
            for column in table.with_role(role):
                column.role = ""
        if role == IGNORE or (role in table.kind.roles and not table.with_role(role)):
            for column in (column for columns in named for column in columns if not column.role):
                column.role, column.is_chosen = role, True


def need(table: Table, role: str, *others: Answer) -> Column:
    """If no header says which column it is, it asks."""
    if column := table.find(role):
        return column
    free = [column for column in table.with_role("") if column.examples][:12]
    if not (free or others):
        raise no_column(table, role)
    question = {  # an expert's own file can lack only these
        "event": gettext("There is no column “event”. Which one holds the event?"),
        "probability": gettext(
            "There is no column “probability”. Which one holds the probability?"
        ),
    }.get(role, f"There is no column “{role}”. Which one holds {words(role)}?")
    table.problems.ask(question, *(it_is(column, role) for column in free), *others)
    raise table.problems.refusal()


def ask_about(table: Table, column: Column, why: str, roles: Iterable[str]) -> None:
    """Of an unread column that looks as if it had one of these roles."""
    answers = (it_is(column, role) for role in roles)
    table.problems.ask(f"{column} is not read, but {why}.", *answers, leave_out(column))


def rows_are(label: str, role: str, rows: Iterable[int]) -> Answer:
    return answer(label, "row", f"{role}={row_spans(rows)}")


def ask_about_blanks(table: Table, column: Column, indexes: Sequence[int]) -> None:
    """Of rows that hold something, but lack the name that this column should give."""
    if rows := table.rows[list(indexes)].tolist():
        table.problems.ask(
            gettext("%(column)s is blank in %(rows)s. Fill it in, or leave it out.")
            % {"column": column, "rows": rows_named(rows)},
            rows_are(f"Leave out {rows_named(rows)}", IGNORE, rows),
        )


def ask_about_totals(table: Table, column: Column, known: Container[str] = ()) -> None:
    """Of rows that this column calls `Total` or the like, unless that is a `known` name."""
    is_total = [header_key(name) in SUMMARIES and name not in known for name in column.values]
    found = table.rows[np.array(is_total, dtype=bool)[column.codes]].tolist()
    if rows := [row for row in found if row not in table.layout.rows]:
        table.problems.ask(
            f"By its name, {rows_named(rows)} may sum up the others.",
            rows_are(f"Leave out {rows_named(rows)}", IGNORE, rows),
            rows_are("It is data like the others", "keep", rows),
        )


def is_error(text: str) -> bool:
    return text.startswith("#") and bool(_ERROR.fullmatch(text))


def refuse_errors(table: Table) -> None:
    """A spreadsheet's error is neither a blank nor a name."""
    causes = {
        code: gettext(
            "The formula here was saved with no value. Open the workbook, and save it again."
        )
        if text == "#FORMULA!"
        else gettext("The cell holds the error “%(text)s”. Mend it, or clear it.") % {"text": text}
        for code, text in enumerate(table.texts)
        if is_error(text) and text not in table.layout.blanks
    }
    for column in table.columns:
        if column.role not in ("", IGNORE):
            table.blame(column, causes)
