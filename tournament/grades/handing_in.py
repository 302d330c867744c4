"""The files that Canvas and Moodle import. One that could mark the wrong student is refused."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.utils import timezone

from forecasting.errors import InvalidInput
from forecasting.files.text import fold, header_key, listed, quoted
from tournament.grades.gradebook import Gradebook, Mark

Table = list[Sequence[object]]

_NUMBERS = ("SIS User ID", "ID number", "Student number", "Student ID")
_LOGINS = ("SIS Login ID", "Username")
_SECTIONS = ("Section", "Groups", "Group")
_READ_ONLY_IN_CANVAS = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")


def canvas_table(book: Gradebook) -> Table:
    """Canvas looks a student up by ID, SIS User ID, SIS Login ID and name, in that order."""
    marks = _handed_in(book)
    names = [mark.person.name for mark in marks]
    logins = zip(_column(marks, _LOGINS), marks, strict=True)
    keys = {
        "ID": [_canvas_id(mark) for mark in marks],
        "SIS User ID": _column(marks, _NUMBERS),
        "SIS Login ID": [login or mark.person.address for login, mark in logins],
    }
    for heading, values in keys.items():
        _require_distinct(marks, heading, values)
    # Canvas goes by the name where it knows no key, as it may not for someone off the roster.
    by_name = {
        fold(mark.person.name)
        for mark, *own in zip(marks, *keys.values(), strict=True)
        if not any(own) or (book.has_roster and not mark.person.invite)
    }
    _require_distinct(marks, "name", [name * (fold(name) in by_name) for name in names])
    points = [_points(mark, "EX" if mark.excused else "") for mark in marks]
    return [
        ("Student", *keys, "Section", _item(book)),
        ("Points Possible", "", "", "", "", f"{book.choice.total:g}"),
        *zip(names, *keys.values(), _column(marks, _SECTIONS), points, strict=True),
    ]


def moodle_table(book: Gradebook) -> Table:
    """Moodle gives a row with a blank key to the student above it, so only full keys go in."""
    marks = _handed_in(book)
    keys = {
        "Email address": [mark.person.address for mark in marks],
        "ID number": _column(marks, _NUMBERS),
        "Username": _column(marks, _LOGINS),
    }
    full = {heading: values for heading, values in keys.items() if all(values)}
    if not full:
        heading = min(keys, key=lambda it: keys[it].count(""))
        lacking = [it.person.name for it, key in zip(marks, keys[heading], strict=True) if not key]
        raise InvalidInput(
            "Moodle needs an address, an “ID number” or a “Username” for every student. "
            f"{quoted(heading)} is missing for {listed(lacking)}. Add it to the roster."
        )
    for heading, values in full.items():
        _require_distinct(marks, heading, values)
    rows = zip(marks, *full.values(), strict=True)
    return [
        ("Name", *full, _item(book)),
        *((mark.person.name, *found, _points(mark)) for mark, *found in rows),
    ]


SYSTEMS: dict[str, Callable[[Gradebook], Table]] = {"canvas": canvas_table, "moodle": moodle_table}


def _handed_in(book: Gradebook) -> list[Mark]:
    if not book.syllabus.counting:
        raise InvalidInput("None of these events has a result that counts, so there are no grades.")
    if not (marks := [mark for mark in book.marks if mark.is_handed_in]):
        raise InvalidInput("There are no students to hand in.")
    return marks


def _points(mark: Mark, otherwise: str = "") -> str:
    return otherwise if mark.points is None else f"{mark.points:.2f}"


def _column(marks: Sequence[Mark], labels: Sequence[str]) -> list[str]:
    """Of the first of those fields that anyone has."""
    used = {header_key(label): label for mark in marks for label in mark.person.fields}
    label = next((used[key] for key in map(header_key, labels) if key in used), "")
    return [mark.person.fields.get(label, "") for mark in marks]


def _canvas_id(mark: Mark) -> str:
    """Any other system's "ID" would be taken for the number of some other student in Canvas."""
    fields = mark.person.fields
    return fields.get("ID", "") if fields.keys() & {"SIS User ID", "SIS Login ID"} else ""


def _require_distinct(marks: Sequence[Mark], heading: str, values: Sequence[str]) -> None:
    """Or the later row would replace the earlier one's points."""
    holders = defaultdict(list)
    for mark, value in zip(marks, values, strict=True):
        holders[fold(value)].append(mark.person.name)
        if value and len(names := holders[fold(value)]) > 1:
            raise InvalidInput(
                f"Two rows have the same {heading}, {quoted(value)}: {listed(names)}. Under "
                "People, match or merge them if they are one person, or revoke a spare invite. "
                "Otherwise tell them apart on the roster."
            )


def _item(book: Gradebook) -> str:
    """Each choice of events has its own heading, so that one upload cannot replace another."""
    tag, since, until = book.choice.span
    parts = [
        book.tournament.title,
        fold(tag),
        f"from {timezone.localdate(since)}" if since else "",
        f"until {timezone.localdate(until - timedelta(microseconds=1))}" if until else "",
    ]
    # Canvas reads a closing "(2027)" as the id of an assignment.
    heading = f"{', '.join(filter(None, parts))}: points"
    return _READ_ONLY_IN_CANVAS.sub(lambda found: found[0].capitalize(), heading)
