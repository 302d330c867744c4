"""The front page."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournament.events.status import Status, has_status
from tournament.experts.demo import demo_logins
from tournament.pages.access import page_of
from tournament.visibility import listed_tournaments, visible_panels


def home(request: HttpRequest) -> HttpResponse:
    is_open = has_status(Status.OPEN, via="events__")
    tournaments = listed_tournaments(request.user).annotate(
        open_events=Count("events", filter=is_open)
    )
    page = page_of(request, tournaments.order_by("-open_events", "-pk"), 24)
    panels = visible_panels(request.user).only("slug", "title", "closes_at", "is_fitted")
    return render(
        request,
        "site/home.html",
        {"page": page, "panels": panels.order_by("-pk")[:60], "demo_logins": demo_logins()},
    )
