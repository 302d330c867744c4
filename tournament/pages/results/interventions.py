"""The part of Results that names what organisers did that can change who is paid."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.utils.translation import gettext

from forecasting.receipts.interventions import HEADINGS, Intervention
from forecasting.receipts.records import REASONS
from tournament.draws.interventions import interventions_of
from tournament.resolution.scoreboard import Totals
from tournament.visibility import Role

_SHOWN_OF_A_KIND = 20


class Line(NamedTuple):
    intervention: Intervention
    title: str | None
    reason: str
    has_public_record: bool


class Section(NamedTuple):
    heading: str
    total: int
    lines: list[Line]


class Listing(NamedTuple):
    sections: list[Section]
    has_imported_forecasts: bool


def interventions_for(role: Role) -> Listing:
    tournament, sections = role.tournament, []
    found = interventions_of(tournament)
    titles = dict(tournament.events.published().values_list("number", "title")) if found else {}
    for kind, alike in groupby(found, attrgetter("kind")):
        every = list(alike)
        shown = [it for it in every if _is_for(role, it)][-_SHOWN_OF_A_KIND:]
        lines = [_line(role, it, titles.get(it.event or 0)) for it in shown]
        sections.append(Section(gettext(HEADINGS[kind]), len(every), lines))
    has_history = tournament.events.filter(is_imported=True).exists()
    return Listing(sections, has_history or bool(Totals(tournament).imported.any()))


def _is_for(role: Role, it: Intervention) -> bool:
    """Where rows are hidden, what was done to an entry is for its owner and the organisers."""
    is_own = role.entry is not None and role.entry.number == it.entry
    return it.entry is None or is_own or role.sees_everyone


def _line(role: Role, it: Intervention, title: str | None) -> Line:
    reason = " ".join(filter(None, [it.code and gettext(REASONS[it.code]), it.reason]))
    return Line(it, title, reason, it.record is not None and it.record <= role.readable_records)
