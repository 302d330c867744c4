"""Finding the tournament that a page is about, for someone who may see it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from tournament import visibility
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.experts.models import Expert
from tournament.pages.language import answer_in_english
from tournament.tournaments.models import Tournament

Response = TypeVar("Response", bound=HttpResponseBase)
ROWS_PER_PAGE = 50


def signed_in(request: HttpRequest) -> Expert:
    assert isinstance(request.user, Expert)
    return request.user


def page_of(request: HttpRequest, rows: Any, per_page: int = ROWS_PER_PAGE) -> "Page[Any]":
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def posted(request: HttpRequest) -> Any:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


def query(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "")[:200].replace("\0", "").strip()


class Visit:
    """A request for one of a tournament's pages."""

    def __init__(self, request: HttpRequest, tournament: Tournament) -> None:
        self.request, self.tournament, self.reader = request, tournament, request.user
        self.role = visibility.Role(self.reader, tournament)

    @property
    def is_organiser(self) -> bool:
        return self.role.is_organiser

    @property
    def entry(self) -> Entry | None:
        return self.role.entry

    @property
    def posted(self) -> Any:
        return posted(self.request)

    def event(self, number: int) -> Event:
        try:
            return visibility.find_event(self.reader, self.tournament, number)
        except Event.DoesNotExist:
            raise Http404 from None

    def render(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        shared = {"visit": self, "tournament": self.tournament, "terms": self.tournament.terms}
        return render(self.request, template, shared | context, status=status)

    def redirect(self, name: str, *arguments: object) -> HttpResponse:
        return redirect(name, self.tournament.slug, *arguments)


def tournament_page(view: Callable[..., Response]) -> Callable[..., Response]:
    @wraps(view)
    def find(request: HttpRequest, slug: str, **arguments: Any) -> Response:
        try:
            tournament = visibility.find_tournament(request.user, slug)
        except Tournament.DoesNotExist:
            raise Http404 from None
        return view(Visit(request, tournament), **arguments)

    return find


def organiser_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def check(visit: Visit, **arguments: Any) -> HttpResponse:
        visibility.require_organiser(visit.reader, visit.tournament)
        answer_in_english()
        return view(visit, **arguments)

    return login_required(tournament_page(check))
