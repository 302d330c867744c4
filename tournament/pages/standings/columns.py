"""The leaderboard's columns: which a tournament has, and the text of each cell."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext, gettext_lazy, ngettext

from forecasting.language import numerals
from forecasting.odds import percent as odds_text
from forecasting.report.sentences import span
from forecasting.terms import Terms
from forecasting.units import Ints
from tournament.pages.formatting import count, loss, percent, points, skill
from tournament.standings.leaderboard import Leaderboard, Standing
from tournament.standings.places import Measure
from tournament.standings.prospects import follows_from_losses

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_BADGES = {
    "excluded": gettext_lazy("cannot win"),
    "too_few": gettext_lazy("too few answers"),
    **dict.fromkeys(
        ("never_forecast", "nothing_counted", "never_answered"), gettext_lazy("no answers")
    ),
}


class Column(NamedTuple):
    key: str
    title: "StrOrPromise"
    text: Callable[[Standing], str]
    sorts: bool = False
    is_wide: bool = False
    """Left out on a phone."""


def shows_odds(terms: Terms) -> bool:
    """Only where a draw decides who is paid, and no surer figure can be given."""
    return terms.has_prizes and not follows_from_losses(terms)


def odds_words(row: Standing) -> str:
    """At twice the error, so that equal chances seldom look different."""
    return "–" if row.odds is None else odds_text(row.odds, 2 * (row.odds_error or 0))


MEASURES: dict[Measure, Column] = {
    "bankroll": Column(
        "bankroll", gettext_lazy("Bankroll"), lambda row: points(row.bankroll), sorts=True
    ),
    "mean_loss": Column(
        "mean_loss", gettext_lazy("Mean loss"), lambda row: loss(row.mean_loss), sorts=True
    ),
    "skill": Column("skill", gettext_lazy("Skill"), lambda row: skill(row.skill), sorts=True),
}
_ANSWERED = Column(
    "answered", gettext_lazy("Answered"), lambda row: count(row.answered), sorts=True
)
_SELECTED = Column("selected", gettext_lazy("Selected"), lambda row: count(row.selected))
_ON_A_PHONE = 3


def interval_title() -> str:
    return gettext("%(level)s interval") % {"level": percent(0.95)}


def _paid(row: Standing) -> str:
    return "–" if row.paid_today is None else numerals(f"{row.paid_today:,}")


def columns_of(board: Leaderboard) -> list[Column]:
    """First what decides the places, then any money, and then skill."""
    terms = board.tournament.terms
    possible = [
        MEASURES[board.measure],
        Column("paid_today", f"{gettext('Paid today')} ({terms.unit})", _paid),
        *[Column("odds", gettext("Odds"), odds_words)] * shows_odds(terms),
        MEASURES["skill"],
        Column("skill_low", interval_title(), lambda row: span(row.skill_interval)),
        _ANSWERED,
        MEASURES["mean_loss"],
        *[_SELECTED] * bool(terms.round_fee),
    ]
    columns = [it for it in dict.fromkeys(possible) if board.has(it.key)]
    on_a_phone = columns[:_ON_A_PHONE]
    if MEASURES["skill"] in on_a_phone:  # it says little without how much it rests on
        on_a_phone.append(_ANSWERED)
    return [it._replace(is_wide=it not in on_a_phone) for it in columns]


def _notes(row: Standing) -> tuple[str, ...]:
    """Until there is a result, nobody is behind with their answers."""
    why_not = row.why_not if row.mean_loss is not None or not row.is_eligible else None
    notes = [gettext("bot")] if row.is_bot else []
    if row.imported:
        # Translators: how many of an expert's forecasts came from a file.
        imported = ngettext("%(shown)s imported", "%(shown)s imported", row.imported)
        notes.append(imported % {"shown": count(row.imported)})
    if why_not in _BADGES:
        notes.append(str(_BADGES[why_not]))
    return tuple(notes)


class Line(NamedTuple):
    """A standing in words."""

    entry: int
    name: str
    place: str
    is_on_podium: bool
    notes: tuple[str, ...]
    cells: list[tuple[Column, str]]


def lines_of(
    board: Leaderboard, numbers: Sequence[int] | Ints, columns: list[Column]
) -> list[Line]:
    return [
        Line(
            row.entry,
            row.name,
            count(row.place) if row.place else "–",
            row.place in (1, 2, 3),
            _notes(row),
            [(column, column.text(row)) for column in columns],
        )
        for row in board.rows(numbers)
    ]
