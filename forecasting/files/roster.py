"""A roster: people to invite, with their addresses."""

import re

from forecasting import limits
from forecasting.errors import InvalidInput
from forecasting.files import roles
from forecasting.files.headers import Kind
from forecasting.files.layout import Layout
from forecasting.files.people import EMAIL_HEADERS, Person, fields_of
from forecasting.files.reading import BadFile, Reading
from forecasting.files.rows import Upload
from forecasting.files.table import Table, Tables

_ROLES = {
    "email": EMAIL_HEADERS,
    "name": ("full_name", "first_name", "last_name", "surname", "student", "student_name"),
    "field": (),
}
_ADDRESS = re.compile(r"[^\s@<>,;:\"]+@[^\s@<>,;:\"]+")


def _has_address(row: list[str]) -> bool:
    return any("@" in cell for cell in row)


ROSTER = Kind("roster", _ROLES, lambda sample: any(map(_has_address, sample)), _has_address)


def read_roster(upload: Upload, layout: Layout | None = None) -> tuple[list[Person], list[Reading]]:
    """Each further column with a header is a field of the entrants."""
    with Tables() as tables:
        table = tables.open(upload, ROSTER, layout or Layout())
        limits.check_size(len(table), 0)
        return _people(table), tables.readings()


def _people(table: Table) -> list[Person]:
    roles.apply_choices(table)
    roles.assign(table, ["email"])
    if not table.find("email"):
        found = [each for each in table.with_role("") if _has_address(each.values)]
        if not found:
            raise InvalidInput(f"{table.name} has no email addresses.")
        if len(found) == 1:
            found[0].role = "email"
    addresses = roles.need(table, "email")
    for column in roles.candidates(table, "name"):
        column.role = "name"
    for column in table.unread:
        column.role = "field" if column.header and column.filled else ""
    roles.refuse_errors(table)
    indexes = range(len(table))
    roles.ask_about_blanks(table, addresses, [index for index in indexes if not addresses[index]])
    name_of, people = table.cell("name"), dict[str, Person]()
    rows = zip(indexes, table.each_row(addresses, _mailbox), fields_of(table, indexes), strict=True)
    repeats = []
    for index, mailbox, fields in rows:
        if mailbox and mailbox.address in people:
            repeats.append(int(table.rows[index]))
        elif mailbox:
            people[mailbox.address] = Person(
                name_of(index) or mailbox.name, mailbox.address, fields
            )
    table.note_rows("as the address came before", repeats)
    table.problems.raise_any()
    return list(people.values())


def _mailbox(text: str) -> Person | None:
    """From `ada@example.org` or `Ada <ada@example.org>`."""
    if not text:
        return None
    name, _, address = text.removesuffix(">").rpartition("<")
    if not _ADDRESS.fullmatch(address):
        raise InvalidInput(f"“{text}” is not an email address.")
    return Person(name.strip(' "'), address.lower())


def read_pasted_roster(text: str) -> list[Person]:
    """A table copied from a spreadsheet, with or without its header, or a list of addresses.

    >>> [each.address for each in read_pasted_roster("Ada <ada@example.org>, bo@example.org")]
    ['ada@example.org', 'bo@example.org']
    >>> read_pasted_roster("Name\\tEmail\\tTeam\\nAda\\tada@example.org\\tRed")
    [Person(name='Ada', address='ada@example.org', fields={'Team': 'Red'})]
    """
    lines = [line for line in text.splitlines() if line.strip()]
    top = lines[0] if lines[1:] else "@"
    has_header = "@" not in top and ("\t" in top or bool(ROSTER.roles_in(re.split("[,;]", top))))
    is_table = all(line.count("@") == 1 and re.search("[\t,;].", line) for line in lines)
    if lines and (has_header or is_table):
        try:
            return read_roster(Upload("The list", text.encode()), Layout(encoding="utf-8"))[0]
        except BadFile as refusal:
            raise refusal.in_words() from None
    people: dict[str, Person] = {}
    for piece in re.findall(r'(?:"[^"\n]*"|[^,;\n\t])+', text):
        for part in [piece.strip()] if "<" in piece else piece.split():
            if person := _mailbox(part):
                people.setdefault(person.address, person)
    return list(people.values())
