"""A tournament's Report pages."""

from datetime import UTC

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext

from forecasting.errors import InvalidInput
from forecasting.files.text import fold
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.parameters import FILTERS, as_query, chosen_filters, takes
from tournament.pages.report import contents, tables
from tournament.pages.report.downloads import add_links, as_file, chart_file, choose_language_for
from tournament.pages.transfer.downloads import accepts_token, has_limited_token
from tournament.reports.asking import NotReady
from tournament.reports.reading import Reading, names_in, read_report
from tournament.reports.scopes import Scope
from tournament.standings.choosing import chosen_entries, span_of
from tournament.standings.leaderboard import leaderboard_of
from tournament.transfer.csv_writing import as_csv
from tournament.visibility import Role, find_field, visible_fields

_SPAN = ("tag", "since", "until")


def _query_string(visit: Visit) -> str:
    return as_query(chosen_filters(visit.request))


def _scope(visit: Visit) -> Scope:
    request = visit.request
    tag, *ends = span_of(*(query(request, name) for name in _SPAN))
    value, who = query(request, "value"), query(request, "who")
    field = find_field(visit.role, query(request, "field")) if value else None
    if chosen_entries(visit.tournament, field, value, who) == set():
        raise InvalidInput(gettext("No entry matches those filters."))
    since, until = (moment and moment.astimezone(UTC) for moment in ends)
    return Scope(fold(tag), since, until, field.pk if field else 0, fold(value), who)


def _reading(visit: Visit) -> Reading:
    try:
        return read_report(visit.request, visit.role, _scope(visit))
    except InvalidInput as error:
        return Reading(visit.role, why_none=str(error))


def _render(visit: Visit, view: str, reading: Reading, **context: object) -> HttpResponse:
    return visit.render(
        f"report/site/{view}.html",
        200,
        view=view,
        reading=reading,
        board=leaderboard_of(visit.tournament),
        fields=visible_fields(visit.role),
        chosen=chosen_filters(visit.request),
        filters=_query_string(visit),
        hides_rows=visit.role.shown_entries is not None,
        **context,
    )


@tournament_page
@heavy
def show(visit: Visit) -> HttpResponse:
    reading, names = _reading(visit), names_in(visit.tournament)
    summary, folder = reading.summary, reverse("report", args=[visit.tournament.slug])
    shown = contents.exhibits(summary, names)
    if reading.is_current:
        add_links(shown, folder, _query_string(visit))
    return _render(visit, "findings", reading, report=contents.of_summary(summary, names, shown))


@tournament_page
@heavy
def experts(visit: Visit) -> HttpResponse:
    reading, tournament = _reading(visit), visit.tournament
    found = set(leaderboard_of(tournament).order(query(visit.request, "q")).tolist())
    page = page_of(visit.request, [it for it in reading.experts if it.rating.side.number in found])
    lines = contents.expert_lines(page, names_in(tournament), tournament.get_absolute_url())
    return _render(visit, "experts", reading, page=page, experts=lines)


@tournament_page
@heavy
def events(visit: Visit) -> HttpResponse:
    reading = _reading(visit)
    page = page_of(visit.request, reading.stored.events if reading.stored else [])
    lines = contents.event_lines(page, visit.tournament.get_absolute_url())
    return _render(visit, "events", reading, page=page, events=lines)


@takes(*FILTERS)
@accepts_token
@tournament_page
@heavy
def download(visit: Visit, key: str, ending: str) -> HttpResponse:
    if has_limited_token(visit.request):
        visit.role = Role(AnonymousUser(), visit.tournament)
    reading = read_report(visit.request, visit.role, _scope(visit))
    names = names_in(visit.tournament)
    if not reading.is_current:
        raise NotReady
    if not reading.stored:
        raise InvalidInput(reading.why_none)
    if (key, ending) == ("experts", "csv"):
        return as_file(key, ending, as_csv(tables.of_experts(reading.experts, names)))
    if (key, ending) == ("events", "csv"):
        return as_file("events-report", ending, as_csv(tables.of_events(reading.stored.events)))
    choose_language_for(ending)
    part = (f"{name}={text}" for name, text in chosen_filters(visit.request).items())
    source = " · ".join([visit.tournament.title, *part])
    return chart_file(contents.exhibits(reading.summary, names), key, ending, source)
