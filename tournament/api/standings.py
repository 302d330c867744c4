from decimal import Decimal
from typing import Annotated, Any

import msgspec
from django.urls import path

from forecasting import limits
from forecasting.units import amount_of
from tournament.api.endpoint import Endpoint, Page, Paging, Words, operation
from tournament.entries.models import Entry
from tournament.lab.comparisons import Compared, comparisons_of
from tournament.machinery.rates import heavy
from tournament.standings.choosing import Who, chosen_board, span_of
from tournament.standings.leaderboard import Leaderboard, Sort, Span, Standing, leaderboard_of
from tournament.standings.models import current_estimates
from tournament.standings.regret import Regret
from tournament.standings.teams import Team, teams_of
from tournament.standings.track_record import calibration_of, track_record_of
from tournament.tournaments.remembering import remembered
from tournament.visibility import find_field, require_shown, visible_regret


class TeamFilter(Paging):
    tag: Words = ""
    since: Words = ""
    """Only events that closed from this date or time on. A date is a whole day in UTC."""
    until: Words = ""
    field: Words = ""
    """The label of an entrant field. Only organisers may name a private one."""

    @property
    def span(self) -> Span:
        return span_of(self.tag, self.since, self.until)


class BoardFilter(TeamFilter):
    limit: Annotated[int, msgspec.Meta(ge=1, le=limits.EXPERTS)] = 100
    search: Words = ""
    value: Words = ""
    """Only entries with this value of `field`."""
    who: Who = ""
    sort: Sort = "rank"
    """The pages are in the order of `place`."""


class RegretShown(msgspec.Struct):
    is_ready: bool
    """False while the figures are being worked out afresh."""
    edge: float | None
    regret: Regret | None
    other_rules: list[Compared]


class TrackRecordShown(msgspec.Struct):
    standing: Standing
    losses: dict[int, float]
    """By event number."""
    gains: dict[int, float]
    """The points that each event won or cost, in the order that the market took them."""
    calibration: list[tuple[float, float, int]]
    """The mean probability given, the share that happened, and the count."""
    ranks: list[tuple[int, int]]
    """After how many events, and the rank then."""
    earnings: Decimal


class Standings(Endpoint):
    @operation()
    def get(self, query: BoardFilter) -> Page[Standing]:
        """The leaderboard. Odds are null while they are being worked out, and after the end."""
        is_whole = not (any(query.span) or query.field or query.value or query.who)
        board = leaderboard_of(self.tournament) if is_whole else self._part(query)
        order = board.order(query.search, query.sort, self.role.shown_entries)
        numbers = order[query.window]

        def encoded() -> Any:
            return msgspec.Raw(msgspec.json.encode(board.rows(numbers)))

        # Programs ask for the same rows again and again.
        key = "rows", numbers.tobytes()
        return Page(
            len(order), remembered(self.tournament, key, encoded) if is_whole else encoded()
        )

    @heavy
    def _part(self, query: BoardFilter) -> Leaderboard:
        field = find_field(self.role, query.field) if query.field or query.value else None
        return chosen_board(self.tournament, query.span, field, query.value, query.who)


class Teams(Endpoint):
    @operation()
    @heavy
    def get(self, query: TeamFilter) -> Page[Team]:
        """The leaderboard of an entrant field's values, by default the first public field's."""
        field = find_field(self.role, query.field)
        board = leaderboard_of(self.tournament).over(query.span)
        teams = teams_of(board, field, hides_rows=self.role.shown_entries is not None)
        return Page(len(teams), teams[query.window])


class RegretFigures(Endpoint):
    @operation()
    def get(self) -> RegretShown:
        estimates = current_estimates(self.tournament, "regret", "edge", "scored_events")
        if estimates is None:
            return RegretShown(False, None, None, [])
        regret = estimates.regret and visible_regret(self.role, estimates.regret)
        other_rules = comparisons_of(self.tournament, estimates.scored_events)
        return RegretShown(True, estimates.edge, regret, other_rules)


class OneEntry(Endpoint):
    @operation()
    @heavy
    def get(self) -> TrackRecordShown:
        """An expert's record, from closed events only."""
        number = self.kwargs["number"]
        require_shown(self.role, number)
        if (standing := leaderboard_of(self.tournament).row(number)) is None:
            raise Entry.DoesNotExist
        entry = self.tournament.entries.get(number=number)
        it = track_record_of(entry)
        return TrackRecordShown(
            standing, it.losses, it.gains, calibration_of(entry), it.ranks, amount_of(it.earnings)
        )


tournament_routes = [
    path("leaderboard/", Standings.as_view()),
    path("leaderboard/teams/", Teams.as_view()),
    path("entries/<int:number>/", OneEntry.as_view()),
    path("regret/", RegretFigures.as_view()),
]
