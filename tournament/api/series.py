from decimal import Decimal
from functools import partial

import msgspec
from django.urls import path

from forecasting.units import amount_of
from tournament import visibility
from tournament.api.endpoint import FULL, Endpoint, Input, Paging, changed, operation
from tournament.api.tournaments import TournamentShown
from tournament.machinery.rates import heavy
from tournament.series import seasons
from tournament.standings.seasons import SeasonTable


class NextSeason(Input):
    slug: str
    title: str
    series_title: str = ""


class SeriesRow(msgspec.Struct):
    rank: int
    name: str
    score: float
    """Each season gives 100 for first place, falling evenly to the last."""
    ranks: list[int | None]
    """In the order of `seasons`."""
    places: list[int | None]
    """The place in each season, which the score follows."""
    entries: list[int | None]
    mean_loss: float
    earnings: dict[str, Decimal]
    """By unit."""


class SeriesShown(msgspec.Struct):
    title: str
    seasons: list[str]
    """The slugs of those that the caller may see, oldest first."""
    count: int
    results: list[SeriesRow]


class OneSeries(Endpoint):
    @operation()
    @heavy
    def get(self, query: Paging) -> SeriesShown:
        """The seasons of this tournament's series, and a table across them."""
        shown = list(seasons.seasons_of(self.request.user, self.tournament))
        table = SeasonTable(shown, partial(visibility.shown_entries, self.request.user))
        rows = [
            SeriesRow(
                rank=row.rank,
                name=row.name,
                score=row.score,
                ranks=row.ranks,
                places=row.places,
                entries=row.entries,
                mean_loss=row.mean_loss,
                earnings={unit: amount_of(total) for unit, total in row.earnings.items()},
            )
            for row in table[query.window]
        ]
        return SeriesShown(
            title=seasons.series_title_of(self.tournament),
            seasons=[season.slug for season in shown],
            count=len(table),
            results=rows,
        )


class NextSeasons(Endpoint):
    @operation(FULL, 201)
    def post(self, body: NextSeason) -> TournamentShown:
        """Start a tournament with this one's settings, terms, people and repeating events.

        Its aliases, and its chats and webhooks, stay behind.
        """
        return TournamentShown.of(
            seasons.start_next_season(self.organised, self.caller, **changed(body))
        )


tournament_routes = [
    path("series/", OneSeries.as_view()),
    path("next-season/", NextSeasons.as_view()),
]
