"""A roster: people to invite, each with a name, an address or both."""

import re
from itertools import dropwhile, takewhile

import numpy as np

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files import roles
from forecasting.files.headers import Kind, Sample
from forecasting.files.layout import IGNORE, Layout
from forecasting.files.numbers import is_name
from forecasting.files.people import EMAIL_HEADERS, Person, fields_of
from forecasting.files.reading import BadFile, Reading, answer
from forecasting.files.rows import Upload
from forecasting.files.table import Table, Tables
from forecasting.files.text import header_key, listed

_PARTS = (
    "first_name", "given_name", "first", "last_name", "family_name", "surname", "last",
    "vorname", "nachname", "nombre", "apellido", "apellidos",
)  # fmt: skip
_NAMES = ("full_name", "student_name", "student", "姓名", *_PARTS)
_ROLES = {"email": EMAIL_HEADERS, "name": _NAMES, "field": ()}
_ADDRESS = re.compile(r"[^\s@<>,;:\"]+@[^\s@<>,;:\"]+")
_NAMED = re.compile(
    rf"(?:\d+[.)] )?([^@]*?[^@ ,;]):?(?: [-\u2013])? [<(]?({_ADDRESS.pattern}?)[>),;]*"
)
_LISTED = re.compile(r'(?:"[^"]{0,200}" ?|[^@<>]{0,200})<[^<>]{0,300}>|[^ ,;]+')
_GRADE = re.compile(r"\d{1,4}[.,](?!0$)\d{1,5}( ?%)?")  # pandas writes an id as 71.0
_TEST_STUDENT = ("studenttest", "teststudent")


def _has_address(row: list[str]) -> bool:
    return any("@" in cell for cell in row)


def _fits(sample: Sample) -> bool:
    return any(map(_has_address, sample)) or bool(ROSTER.roles_in(sample[0]))


ROSTER = Kind("roster", _ROLES, _fits, _has_address)


def read_roster(upload: Upload, layout: Layout | None = None) -> tuple[list[Person], list[Reading]]:
    """Each column that is not the name or the address is a field of the entrants."""
    with Tables() as tables:
        table = tables.open(upload, ROSTER, layout or Layout())
        limits.check_size(len(table), 0)
        _give_roles(table)
        return _people(table), tables.readings()


def _give_roles(table: Table) -> None:
    roles.apply_choices(table)
    roles.assign(table, ["email"])
    if not table.find("email"):
        found = [each for each in table.with_role("") if _has_address(each.values)]
        if len(found) == 1:
            found[0].role = "email"
        elif found:
            roles.need(table, "email")
    if not table.find("name"):
        before_address = [*takewhile(lambda each: not each.role, table.columns)]
        is_headed = any(column.header for column in table.columns)
        named = roles.candidates(table, "name") if is_headed else before_address
        named = [each for each in named if not all(re.search(r"\d", it) for it in each.examples)]
        parts = [each for each in named if each.key in map(header_key, _PARTS)]
        for column in parts if parts[1:] else named[:1] + parts:
            column.role = "name"
    if not table.find("email"):
        roles.need(table, "name", answer("It has no header", "row", "header=0"))
    for column in table.unread:
        column.role = "field" * any(column.values)
    # A gradebook has its people first, and nothing but grades from the first grade on.
    fields = [each for each in table.with_role("field") if not each.is_chosen]
    if grades := [*dropwhile(lambda each: not any(map(_GRADE.fullmatch, each.examples)), fields)]:
        keep = answer("Keep them", "column", *(f"field={each.name}" for each in grades))
        question = f"A roster needs no grades, and these look like some: {listed(grades, 3)}."
        table.problems.ask(question, roles.leave_out(*grades), keep)
    roles.refuse_errors(table)


def _people(table: Table) -> list[Person]:
    name_of, email = table.cell("name"), table.find("email")
    keys = [header_key(name_of(index)) for index in range(len(table))]
    start = keys.index("pointspossible") + 1 if "pointspossible" in keys[:2] else 0
    indexes = [it for it in range(start, len(table)) if not (start and keys[it] in _TEST_STUDENT)]
    table.note_rows("as what Canvas adds to a class", np.delete(table.rows, indexes).tolist())
    people, nobody, first_rows = [], [], dict[str, int]()
    for index, fields in zip(indexes, fields_of(table, indexes), strict=True):
        row, text, mailbox = int(table.rows[index]), email[index] if email else "", Person("")
        if email and text and "login" in email.key:  # Canvas matches a gradebook by it
            fields[email.name], text = text, text * ("@" in text)
        with table.problems.at(row, email.name if email else None):
            mailbox = _mailbox(text) if is_name(text) else mailbox
        name = name_of(index) if is_name(name_of(index)) else mailbox.name
        people.append(person := Person(name, mailbox.address, fields))
        if not is_name(text) and not name:
            nobody.append(index)
        elif (first := first_rows.setdefault(person.address or repr(person), row)) != row:
            _ask_about_repeat(table, row, first, person)
    roles.ask_about_blanks(table, email or roles.need(table, "name"), nobody)
    table.problems.raise_any()
    return people


def _ask_about_repeat(table: Table, row: int, first: int, person: Person) -> None:
    later, earlier = (roles.rows_are(f"Leave out row {it}", IGNORE, [it]) for it in (row, first))
    if person.address:
        table.problems.ask(f"Row {row} has the same address as row {first}.", later, earlier)
    elif row not in table.layout.rows:
        namesakes = roles.rows_are("They are namesakes", "keep", [row])
        table.problems.ask(f"Row {row} is the same as row {first}.", later, namesakes)


def _mailbox(text: str) -> Person:
    """From `ada@example.org` or `Ada <ada@example.org>`."""
    name, _, address = text.removesuffix(">").rpartition("<")
    if not _ADDRESS.fullmatch(address):
        raise InvalidInput(f"“{text}” is not an email address.")
    return Person(name.strip(' "'), address.lower())


def read_pasted_roster(text: str) -> list[Person]:
    """A table copied from a spreadsheet, or a list of addresses, of names or of both.

    >>> [each.address for each in read_pasted_roster("Ada <ada@example.org>, bo@example.org")]
    ['ada@example.org', 'bo@example.org']
    >>> read_pasted_roster("Name\\tEmail\\tTeam\\nAda\\tada@example.org\\tRed")
    [Person(name='Ada', address='ada@example.org', fields={'Team': 'Red'})]
    """
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if _is_table(lines):
        try:
            upload, layout = Upload("The list", text.encode()), Layout(encoding="utf-8")
            return read_roster(upload, layout)[0]
        except BadFile as refusal:
            way_out = "Change the list, or upload it as a file to choose how it is read."
            raise InvalidInput(f"{refusal.in_words()}\n{way_out}") from None
    if lines[1:] and "@" not in text:
        return [*map(Person, lines)]
    people = (person for line in lines for person in _people_on(" ".join(line.split())))
    return [*{person.address: person for person in people}.values()]


def _is_table(lines: list[str]) -> bool:
    """It has a header, which may be below a title, or else a cell beside each address."""
    above = takewhile(lambda line: "@" not in line, lines[:-1])
    if any("\t" in line or ROSTER.roles_in(re.split("[,;]", line)) for line in above):
        return True
    rows = [line for line in lines if "@" in line]
    if not rows or any(row.count("@") > 1 for row in rows):
        return False
    has_commas = rows == lines and not any(map(_NAMED.fullmatch, rows))
    return all(re.search("[\t,;]." if has_commas else "\t", row) for row in rows)


def _people_on(line: str) -> list[Person]:
    """Among several addresses only `<>` marks a name, or a mistyped address would pass for one."""
    if named := _NAMED.fullmatch(line):
        return [_mailbox(f"{named[1]} <{named[2]}>")]
    pieces = _LISTED.findall(line) if "@" in line else [line]
    return [_mailbox(piece.strip(" ,;")) for piece in pieces]
