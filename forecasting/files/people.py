"""Who made each row's forecast."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from forecasting import limits
from forecasting.files import roles
from forecasting.files.columns import groups
from forecasting.files.numbers import is_blank
from forecasting.files.reading import answer
from forecasting.files.table import Table
from forecasting.files.text import fold, listed, quoted
from forecasting.units import Ints

EXPERT_HEADERS = (
    "forecaster", "expert_id", "forecaster_id", "model_id", "participant", "user", "username",
    "user_id", "name", "your_name", "full_name",
)  # fmt: skip
_ASKS_A_NAME = re.compile("(your|full|first|last|given|family|sur)name$")
EMAIL_HEADERS = ("email_address", "mail", "username", "address")


@dataclass(frozen=True)
class Person:
    name: str
    address: str = ""
    """Private. It lets its owner claim the entry."""
    fields: dict[str, str] = field(default_factory=dict)


def distinct_names(people: Sequence[Person]) -> list[str]:
    """Namesakes get their numbers."""
    uses = Counter(fold(person.name) for person in people)
    return [
        person.name if uses[fold(person.name)] == 1 else f"{person.name} #{number}"
        for number, person in enumerate(people, 1)
    ]


def assign_asked_names(table: Table) -> None:
    """A form asks "What is your name?", or for a first and a last name, which are read as one."""
    if not table.find("expert"):
        for column in table.with_role(""):
            if _ASKS_A_NAME.search(column.key) and any(column.values):
                column.role = "expert"


def fields_of(table: Table, indexes: Sequence[int]) -> list[dict[str, str]]:
    columns = table.with_role("field")
    return [
        {each.name: each[index] for each in columns if not is_blank(each[index])}
        for index in indexes
    ]


def people_of_rows(table: Table) -> tuple[list[Person], Ints]:
    """The people, and each row's index among them; -1 where the row names nobody.

    An entry number says who someone is. Without one, rows are one person's if they agree in
    name and address or, once the user has chosen the column of addresses, in the address.
    """
    entry, email, expert = columns = [table.find(role) for role in ("entry", "email", "expert")]
    firsts, group = groups(*filter(None, columns))
    people: dict[tuple[str, str], tuple[int, Person]] = {}
    numbers = []
    for index, fields in zip(firsts.tolist(), fields_of(table, firsts.tolist()), strict=True):
        number, address, name = (column[index] if column else "" for column in columns)
        name = name or address or number
        address = (address or name).lower() if roles.is_address(address or name) else ""
        if entry and number:
            key = (number, "")
        else:
            key = (address, "" if address and email and email.is_chosen else fold(name))
        if len(name) > limits.NAME_CHARACTERS:
            cause = f"An expert's name has at most {limits.NAME_CHARACTERS} characters."
            table.problems.add(int(table.rows[index]), expert.name if expert else None, cause)
        if name:
            people.setdefault(key, (len(people), Person(name, address, fields)))
        numbers.append(people[key][0] if name else -1)
        if len(people) > limits.EXPERTS:
            limits.check_size(len(firsts), 0)
    return [person for _, person in people.values()], np.array(numbers, dtype=np.int64)[group]


def namesakes(people: Sequence[Person]) -> list[list[int]]:
    """The indexes of those who share a name, for each name that is shared."""
    return _sharing([fold(person.name) for person in people])


def _sharing(keys: Sequence[str]) -> list[list[int]]:
    indexes = defaultdict(list)
    for index, key in enumerate(keys):
        indexes[key].append(index)
    return [shared for key, shared in indexes.items() if key and len(shared) > 1]


def ask_who_is_who(table: Table, people: Sequence[Person], unproven: Sequence[int]) -> None:
    """`unproven` are namesakes who might be one person with two addresses."""
    email = table.find("email")
    if email is None or email.is_chosen or table.find("entry"):
        return
    answers = (
        answer("Each address is one expert", "column", f"email={email.name}"),
        answer("Each name is one expert", "ignore", email.name),
    )
    if shared := _sharing([person.address for person in people]):
        names = listed([quoted(people[index].name) for index in shared[0]])
        table.problems.ask(f"{names} have the same address.", *answers)
    elif unproven:
        names = listed([quoted(people[index].name) for index in unproven])
        table.problems.ask(f"A name has more than one address: {names}.", *answers)
    elif shared := namesakes(people):
        names = listed([quoted(people[indexes[0]].name) for indexes in shared])
        table.note(
            f"Namesakes with different addresses answered the same events, so each address is "
            f"an expert of its own: {names}. To go by names alone, leave out {email}."
        )
