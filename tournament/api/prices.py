from datetime import datetime
from typing import Annotated

import msgspec
from django.urls import path

from tournament.api.endpoint import Endpoint, Page, Paging, operation
from tournament.prices.history import point_count, points_between
from tournament.visibility import shows_price_history


class HistoryPaging(Paging):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 1000


class PastPrice(msgspec.Struct):
    at: datetime
    price: list[float]


class PriceHistory(Endpoint):
    @operation()
    def get(self, query: HistoryPaging) -> Page[PastPrice]:
        """The price over time, oldest first. A sealed event has none until it closes."""
        if not shows_price_history(self.role, self.event):
            return Page(0, [])
        points = points_between([self.event], query.window)[self.event.pk]
        return Page(point_count(self.event), [PastPrice(*point) for point in points])


tournament_routes = [
    path("events/<int:number>/history/", PriceHistory.as_view()),
]
