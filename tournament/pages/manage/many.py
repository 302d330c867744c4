"""The organiser's table of events, and acting on many of them at once."""

from django.contrib import messages
from django.http import HttpResponse

from forecasting import limits
from tournament.events.models import LONG_TEXTS, Events
from tournament.events.status import Status
from tournament.pages.access import Visit, organiser_page, page_of, query
from tournament.pages.change_forms import locked
from tournament.pages.manage.decision_form import OutcomesForm
from tournament.pages.manage.effects import Effects
from tournament.pages.manage.many_forms import ManyForm
from tournament.resolution import deciding

_ROWS = 100
_RESOLVED_AT_ONCE = 100


def _matching(visit: Visit) -> Events:
    filters = {name: query(visit.request, name) for name in ("status", "tag")}
    events = visit.tournament.events.matching(search=query(visit.request, "q"), **filters)
    return events.in_order()


def _chosen(visit: Visit) -> Events:
    """A form sends back the numbers that it showed, since what matches a filter can change."""
    if visit.posted is None and "all" in visit.request.GET:
        return _matching(visit)
    named = ",".join((visit.posted or visit.request.GET).getlist("event")).split(",")
    numbers = [
        int(it) for it in named[: limits.EVENTS_PER_REQUEST] if it.isdecimal() and len(it) < 9
    ]
    return visit.tournament.events.filter(number__in=numbers).in_order()


@organiser_page
def table(visit: Visit) -> HttpResponse:
    rows = _matching(visit).defer(*LONG_TEXTS)
    page = page_of(visit.request, rows, _ROWS)
    return visit.render("manage/events.html", page=page, statuses=list(Status))


@organiser_page
def act(visit: Visit, kind: type[ManyForm]) -> HttpResponse:
    return confirm(visit, kind, _chosen(visit))


def confirm(visit: Visit, kind: type[ManyForm], chosen: Events) -> HttpResponse:
    with locked(visit.request, visit.tournament):
        events = list(chosen[: limits.EVENTS_PER_REQUEST + 1])
        if not 1 <= len(events) <= limits.EVENTS_PER_REQUEST:
            return _nothing_chosen(visit, f"First tick 1 to {limits.EVENTS_PER_REQUEST:,} events.")
        form = kind(visit.posted, visit.tournament, events)
        if is_sent := form.is_valid():
            effects = Effects(visit.tournament, [event.number for event in events])
            with form.showing_refusals():
                form.act()
    if is_sent and not form.errors:
        with form.showing_refusals():
            form.finish()
            effects.tell(visit.request, form.done)
            return visit.redirect("manage-events")
    # Afresh, since a refused change may have touched them.
    listing = kind(None, visit.tournament, list(chosen.all())) if is_sent else form
    return visit.render("manage/many.html", form=form, listing=listing, events=events)


def _nothing_chosen(visit: Visit, advice: str) -> HttpResponse:
    was_shown = "shown" in visit.request.POST
    messages.error(
        visit.request, "Someone deleted those events meanwhile." if was_shown else advice
    )
    return visit.redirect("manage-events")


@organiser_page
def resolve(visit: Visit) -> HttpResponse:
    chosen = _chosen(visit) if visit.posted else _chosen(visit).with_status(Status.CLOSED)
    events = list(chosen[:_RESOLVED_AT_ONCE])
    if not events:
        return _nothing_chosen(visit, "First tick events that have closed and await an outcome.")
    form = OutcomesForm(visit.posted, events)
    if form.is_valid():
        with form.showing_refusals():
            effects = Effects(visit.tournament, [event.number for event in form.decisions])
            deciding.settle_many(visit.tournament, form.decisions)
            effects.tell(visit.request)
            return visit.redirect("manage")
    return visit.render("manage/resolve_many.html", form=form, events=events)
