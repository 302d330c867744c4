"""Every open event on one page, and saving it."""

from collections.abc import Mapping

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from forecasting.errors import InvalidInput
from forecasting.questions import Continuous
from tournament.entries.models import Entry
from tournament.events.status import Status
from tournament.forecasts.reading import histories_of
from tournament.forecasts.submitting import check_forecasts
from tournament.machinery.arrivals import arrival_of
from tournament.machinery.sent_twice import repeatable
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.forecasts import drafts
from tournament.pages.forecasts.card_form import form_context
from tournament.pages.forecasts.cards import in_fields, note_on, plain_values
from tournament.pages.forecasts.everyone import ForecastList
from tournament.pages.forecasts.forms import CardEdit, CardsForm, forecast_in, values_typed
from tournament.pages.forecasts.outlooks import outlooks_of
from tournament.pages.forecasts.preview import preview_of
from tournament.pages.forecasts.shown_events import (
    ShownEvents,
    for_cards,
    open_page,
    page_of_first_but,
)
from tournament.pages.forecasts.stakes import stakes_on
from tournament.visibility import shows_forecasts, visible_quotes


@repeatable
@drafts.keeps_drafts
@login_required
@tournament_page
def forecast(visit: Visit, number: int | None = None) -> HttpResponse:
    """With a `number`, it takes the form on that event's page."""
    request, entry = visit.request, visit.entry
    if entry is None:
        return visit.redirect("join")
    if request.method != "POST":
        if number is not None:
            return redirect(drafts.page_behind(request))
        return _page(visit, entry, drafts.take_draft(request, visit.tournament.slug))
    form = CardsForm(entry, request.POST.dict())
    form.save(arrival_of(request))
    if drafts.wants_json(request):
        if form.late:  # those cards are gone from the next page, and with them what was typed
            drafts.keep(request, visit.tournament.slug, request.user.pk, form.late)
        return JsonResponse(form.reply())
    if form.message:
        messages.success(request, " ".join([form.message, *sorted({*form.reach().values()})]))
    if form.refused:
        return _page(visit, entry, form.refused, status=400, only=number)
    return redirect(drafts.page_behind(request))


def _page(
    visit: Visit,
    entry: Entry,
    unsaved: Mapping[int, CardEdit],
    status: int = 200,
    only: int | None = None,
) -> HttpResponse:
    """What was not saved comes first, even if its event has closed."""
    tournament = visit.tournament
    page, shown = open_page(entry, visit.request.GET.get("page", ""))
    if unsaved:
        first = for_cards(tournament.events.published().filter(number__in=unsaved))
        rest = [] if only else [event for event in shown.events if event.number not in unsaved]
        shown = ShownEvents.of(tournament, [*first, *rest])
    form = form_context(visit, entry, shown, unsaved)
    if unsaved or page.has_other_pages():
        own = entry.forecasts.filter(event__in=tournament.events.open())
        answered = set(own.values_list("event", flat=True).distinct())
        form["answered"] = len(answered)
        form["further"] = None if only else page_of_first_but(page, {*answered, *page})
    response = visit.render(
        "forecasts/page.html",
        status,
        forecast_form=form,
        page=None if only else page,
        open_events=page.paginator.count,
        unsaved=len(unsaved),
    )
    # Back must load the page afresh, or it would show an old forecast as saved.
    response["Cache-Control"] = "private, no-store"
    return response


@repeatable
@require_POST
@tournament_page
def curve(visit: Visit, number: int) -> HttpResponse:
    """How the values typed so far are read. A POST keeps them out of addresses and logs."""
    tournament, event = visit.tournament, visit.event(number)
    question = event.question
    if not isinstance(question, Continuous):
        raise Http404
    try:
        new = forecast_in(event, values_typed(visit.posted, number))
        given = [question.spelled(value) for value in new.quantiles if value]
        note = note_on(event, sorted(given, key=question.number))
    except InvalidInput as error:
        return JsonResponse({"note": str(error)})
    [checked] = check_forecasts([(question, new)])
    if isinstance(checked, InvalidInput):
        return JsonResponse({"note": f"{checked} {note}".strip()})
    stake = None
    if visit.entry and event.is_published:
        outlooks = outlooks_of(tournament, [event], visible_quotes(tournament, [event]))
        stake = stakes_on(visit.entry, outlooks, histories_of(visit.entry, [event])).get(event.pk)
    return JsonResponse(
        {
            "note": note,
            "values": in_fields(question, plain_values(question, checked)),
            "html": preview_of(event, checked, stake),
        }
    )


@tournament_page
def prices(visit: Visit, number: int | None = None) -> HttpResponse:
    """What open cards need to follow the price. It holds nothing of any one expert's."""
    if visit.entry is None:
        raise Http404
    if number is None:
        return JsonResponse(open_page(visit.entry, visit.request.GET.get("page", ""))[1].public)
    event = visit.event(number)
    if event.status is not Status.OPEN:
        return JsonResponse({})
    return JsonResponse(ShownEvents.alone(event, visible_quotes(visit.tournament, [event])).public)


@tournament_page
def everyone(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    if not shows_forecasts(event):
        return redirect(event)
    listed = ForecastList(visit, event, with_reasons="reasons" in visit.request.GET)
    page = page_of(visit.request, listed.numbers)
    return visit.render(
        "forecasts/list.html", event=event, everyone=listed, page=page, rows=listed.rows(list(page))
    )
