"""Every open event on one page."""

import re
from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from forecasting import limits
from forecasting.errors import InvalidInput, TruecastError
from forecasting.quantiles import cdf_from_quantiles
from forecasting.questions import Continuous
from tournament.comments.posting import write_rationale
from tournament.entries.models import Entry
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.forecasts.submitting import submit
from tournament.operating.arrivals import arrival_of
from tournament.pages.access import Visit, page_of, signed_in, tournament_page
from tournament.pages.forecasts.forms import ForecastFields
from tournament.pages.prices.charts import distributions
from tournament.prices.crowds import shown_crowds

EVENTS_PER_PAGE = 200


def fields_for(visit: Visit, events: Sequence[Event]) -> list[ForecastFields]:
    standing = Forecast.objects.by(visit.viewer).latest_of(events)
    own = signed_in(visit.request).comments.filter(
        is_rationale=True, event__in=[event.pk for event in events]
    )
    rationales = dict(own.values_list("event", "text"))
    return [
        ForecastFields(event, standing.get(event.pk), rationales.get(event.pk, ""))
        for event in events
    ]


@login_required
@tournament_page
def sheet(visit: Visit) -> HttpResponse:
    if visit.entry is None:
        return visit.redirect("join")
    refused = _save(visit, visit.entry) if visit.posted else []
    if visit.posted and not refused:
        return redirect(visit.request.get_full_path())
    events = visit.tournament.events.open().asking(visit.entry).order_by("closes_at", "number")
    page = page_of(visit.request, events, EVENTS_PER_PAGE)
    others = [event for event in page if event not in {fields.event for fields in refused}]
    all_fields = [*refused, *fields_for(visit, others)]
    crowds = shown_crowds(visit.tournament, others)
    rows = [(fields, crowds.get(fields.event.pk)) for fields in all_fields]
    return visit.render(
        "forecasts/page.html",
        400 if refused else 200,
        page=page,
        rows=rows,
        refused=len(refused),
    )


def _save(visit: Visit, entry: Entry) -> list[ForecastFields]:
    """Saves what it can. Returns the fields that were refused, with what was typed."""
    numbers = [
        match[1] for name in visit.posted if (match := re.fullmatch(r"e([0-9]{1,9})-was", name))
    ]
    events = visit.tournament.events.filter(
        is_published=True, number__in=numbers[: limits.FORECASTS_PER_REQUEST]
    )
    all_fields = fields_for(visit, list(events.order_by("closes_at", "number")))
    offers, errors = [], dict[int, TruecastError]()
    for fields in all_fields:
        fields.posted = visit.posted
        try:
            if fields.values_changed:
                offers.append(fields.offer())
            if fields.rationale_changed:
                write_rationale(fields.event, entry, fields.rationale)
        except TruecastError as error:
            errors[fields.event.number] = error
    offers = [offer for offer in offers if offer.event not in errors]
    errors |= submit(
        visit.tournament, entry, offers, arrived=arrival_of(visit.request), all_or_nothing=False
    )[1]
    for fields in all_fields:
        fields.error = str(errors.get(fields.event.number, ""))
    if saved := sum(
        (fields.values_changed or fields.rationale_changed) and not fields.error
        for fields in all_fields
    ):
        messages.success(visit.request, f"Saved {saved} forecast{pluralize(saved)}.")
    elif not errors:
        messages.info(visit.request, "Nothing had changed.")
    return [fields for fields in all_fields if fields.error]


@require_POST
@tournament_page
def curve(visit: Visit, number: int) -> HttpResponse:
    """The curve for the values typed so far. A POST keeps them out of addresses and logs."""
    event = visit.event(number)
    question = event.question
    if not isinstance(question, Continuous):
        raise Http404
    try:
        fields = ForecastFields(event, None, "", visit.posted)
        cdf = cdf_from_quantiles(question, fields.offer().quantiles if any(fields.values) else ())
    except InvalidInput as error:
        return HttpResponse(format_html('<p class="hint">{}</p>', error))
    return HttpResponse(str(distributions(event, question, {"Your forecast": cdf})))
