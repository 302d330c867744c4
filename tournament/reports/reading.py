"""What one reader gets of a stored report. `visibility` says whose rows and which fields."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.http import HttpRequest
from msgspec.structs import replace

from forecasting.report.results import LEAST_POOL, Card, ExpertRow, Side, Summary
from forecasting.report.sentences import Names
from forecasting.report.wording import say
from tournament.entries.models import Entry
from tournament.reports.asking import ask_for_report, ask_for_sides
from tournament.reports.models import StoredReport
from tournament.reports.scopes import WHOLE, Scope
from tournament.standings.leaderboard import leaderboard_of
from tournament.tournaments.models import Tournament
from tournament.visibility import Role, visible_fields

MOST_TOURNAMENTS = 20
"""A card across the site is of an expert's newest."""


@dataclass
class Reading:
    role: Role
    stored: StoredReport | None = None
    """None where there is nothing to show, or nothing yet."""
    is_current: bool = True
    why_none: str = ""

    @property
    def summary(self) -> Summary:
        if not self.stored:
            return Summary()
        summary, shown = self.stored.summary, self.role.shown_entries
        labels = {"": ""} | {str(it.pk): it.label for it in visible_fields(self.role)}
        pools = [replace(it, field=labels[it.field]) for it in summary.pools if it.field in labels]
        summary = replace(summary, pools=pools)
        return summary if shown is None else summary.showing(shown)

    @property
    def experts(self) -> list[ExpertRow]:
        rows, shown = self.stored.experts if self.stored else [], self.role.shown_entries
        return rows if shown is None else [it for it in rows if it.rating.side.number in shown]


def why_no_report(tournament: Tournament) -> str:
    if tournament.terms.asks_one_expert:
        return say("one_forecaster")
    return "" if _has_results(tournament) else say("empty")


def _has_results(tournament: Tournament) -> bool:
    return tournament.events.with_status("resolved").exists()


def scope_for(role: Role, scope: Scope) -> Scope:
    sees_more = role.tournament.least_crowd > 1 and role.sees_everyone
    return replace(scope, shows_small_crowds=sees_more)


def read_report(request: HttpRequest, role: Role, scope: Scope) -> Reading:
    if why_none := why_no_report(role.tournament):
        return Reading(role, why_none=why_none)
    stored, is_current = ask_for_report(request, role.tournament, scope_for(role, scope))
    if not stored.fingerprint:
        return Reading(role, is_current=False)
    if role.shown_entries is not None and 0 < stored.summary.experts < LEAST_POOL:
        return Reading(role, None, is_current, say("too_few_to_hide", least=LEAST_POOL))
    return Reading(role, stored, is_current)


def names_in(tournament: Tournament) -> Names:
    """A report that lags may hold an entry that has since been removed."""
    board = leaderboard_of(tournament)

    def name_of(number: int) -> str:
        if not (row := board.row(number)):
            return say("former_entrant")
        is_shared = number in board.namesakes
        return say("namesake", name=row.name, number=str(number)) if is_shared else row.name

    return name_of


class CardReading(NamedTuple):
    card: Card | None
    is_current: bool = True
    has_rivals: bool = True
    """False where each event had one forecaster, which leaves only calibration and updates."""


def read_card(request: HttpRequest, entries: list[Entry]) -> CardReading:
    """Of one expert's entries, the newest first. The caller knows that the reader may see them."""
    with_results = (entry for entry in entries if _has_results(entry.tournament))
    if not (counted := list(islice(with_results, MOST_TOURNAMENTS))):
        return CardReading(None)
    first, *others = sorted(counted, key=lambda entry: entry.tournament_id)
    scope = Scope(others=tuple(it.tournament_id for it in others)) if others else WHOLE
    side = Side("expert", (first.expert_id or 0) if others else first.number)
    [stored], is_current = ask_for_sides(request, first.tournament, scope, [side])
    has_rivals = not all(entry.tournament.terms.asks_one_expert for entry in counted)
    return CardReading(stored.figures.card if stored else None, is_current, has_rivals)
