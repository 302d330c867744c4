"""Comparing any two, each named in words that the page and the API share."""

from importlib import import_module
from typing import NamedTuple

import numpy as np
from django.http import HttpRequest
from django.utils.translation import gettext, ngettext

from forecasting.errors import InvalidInput
from forecasting.files.text import fold
from forecasting.language import whole
from forecasting.report import sentences
from forecasting.report.results import LEAST_POOL, Comparison, Side
from forecasting.report.wording import TEXTS, say
from tournament.reports.asking import ask_for_sides
from tournament.reports.reading import names_in, scope_for, why_no_report
from tournament.reports.scopes import WHOLE
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.teams import teams_in
from tournament.visibility import Role, require_shown, visible_fields

_NAMED = (Side("price"), Side("median"), Side("uninformed"), Side("bots"), Side("people"))
_MOST_MATCHES, _MOST_SUGGESTED = 12, 50


class Ambiguous(InvalidInput):
    def __init__(self, text: str, field: str, numbers: list[int]) -> None:
        message = ngettext(
            "%(count)s expert matches “%(text)s”. Give more of the name, or an entry number.",
            "%(count)s experts match “%(text)s”. Give more of the name, or an entry number.",
            len(numbers),
        )
        super().__init__(message % {"count": whole(len(numbers)), "text": text}, field)
        self.numbers = numbers[:_MOST_MATCHES]


class Compared(NamedTuple):
    comparison: Comparison | None
    sentences: list[str]
    """Empty while it is being worked out."""


def find_side(role: Role, text: str, field: str) -> Side:
    """`field` names the input that `text` came from. A private pool is as one that is not there."""
    wanted, board = fold(text), leaderboard_of(role.tournament)
    if not wanted:
        raise InvalidInput(gettext("Name an expert or a pool, the price or the median."), field)
    if side := _by_word().get(wanted) or (_pools(role).get(wanted) if ":" in wanted else None):
        return side
    if text.isdecimal() and board.row(int(text)):
        require_shown(role, int(text))
        return Side("expert", int(text))
    matches = board.order(text, shown=role.shown_entries).tolist()
    matches = [it for it in matches if fold(board.name_of(it)) == wanted] or matches
    if len(matches) > 1:
        raise Ambiguous(text, field, matches)
    if not matches:
        message = gettext(
            "“%(text)s” is no expert that you can see, and no pool of %(least)s or more."
        )
        raise InvalidInput(message % {"text": text, "least": LEAST_POOL}, field)
    return Side("expert", matches[0])


def _by_word() -> dict[str, Side]:
    """In the reader's language, and in English, which links and programs use."""
    return {
        fold(word): side
        for side in _NAMED
        for word in (side.kind, str(TEXTS[side.kind]), say(side.kind))
    }


def _labelled_pools(role: Role) -> dict[str, Side]:
    return {
        f"{field.label}: {name}": Side("pool", field=str(field.pk), value=name)
        for field in visible_fields(role)
        for name, members in teams_in(field).values()
        if len(members) >= LEAST_POOL
    }


def _pools(role: Role) -> dict[str, Side]:
    return {fold(label): side for label, side in _labelled_pools(role).items()}


def suggestions(role: Role) -> list[str]:
    """Any other expert is found by a part of their name."""
    board = leaderboard_of(role.tournament)
    top = board.order(shown=role.shown_entries)[:_MOST_SUGGESTED].tolist()
    return [
        *(say(side.kind) for side in (_NAMED if board.bots() else _NAMED[:3])),
        *list(_labelled_pools(role))[:_MOST_SUGGESTED],
        *map(board.name_of, top),
    ]


def compare_sides(request: HttpRequest, role: Role, first: Side, second: Side) -> Compared:
    if first == second:
        raise InvalidInput(gettext("Those are one and the same. Name another."), "second")
    if why_none := why_no_report(role.tournament):
        return Compared(Comparison(0, None, None, "too_few"), [why_none])
    scope = scope_for(role, WHOLE)
    (one, other), is_current = ask_for_sides(request, role.tournament, scope, [first, second])
    if not (is_current and one and other):
        return Compared(None, [])
    for field, stored in (("first", one), ("second", other)):
        if stored.figures.losses is None:
            raise InvalidInput(say("pool_too_small", least=LEAST_POOL), field)
    means = import_module("forecasting.report.means")  # it loads SciPy, which few requests need
    found = means.compare(
        *map(np.array, (one.figures.losses, other.figures.losses, one.figures.trials))
    )
    about = found, first, second, names_in(role.tournament)
    return Compared(found, [sentences.of_comparison(*about), *sentences.of_difference(*about)])
