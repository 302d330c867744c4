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
from tournament.events.comments import write_rationale
from tournament.events.forecasts import askable_events, shown_crowds, standing_forecasts, submit
from tournament.events.models import Entry, Event
from tournament.pages.access import Visit, page_of, signed_in, tournament_page
from tournament.pages.forms.sheet import Slip
from tournament.pages.plots import distributions

EVENTS_PER_PAGE = 200


def slips_for(visit: Visit, events: Sequence[Event]) -> list[Slip]:
    standing = standing_forecasts(visit.viewer, events)
    own = signed_in(visit.request).comments.filter(
        is_rationale=True, event__in=[event.pk for event in events]
    )
    rationales = dict(own.values_list("event", "text"))
    return [Slip(event, standing.get(event.pk), rationales.get(event.pk, "")) for event in events]


@login_required
@tournament_page
def sheet(visit: Visit) -> HttpResponse:
    if visit.entry is None:
        return visit.redirect("join")
    refused = _save(visit, visit.entry) if visit.posted else []
    if visit.posted and not refused:
        return redirect(visit.request.get_full_path())
    events = askable_events(visit.tournament, visit.entry).order_by("closes_at", "number")
    page = page_of(visit.request, events, EVENTS_PER_PAGE)
    others = [event for event in page if event not in {slip.event for slip in refused}]
    slips = [*refused, *slips_for(visit, others)]
    crowds = shown_crowds(visit.tournament, others)
    rows = [(slip, crowds.get(slip.event.pk)) for slip in slips]
    return visit.render(
        "tournament/forecast.html",
        400 if refused else 200,
        page=page,
        rows=rows,
        refused=len(refused),
    )


def _save(visit: Visit, entry: Entry) -> list[Slip]:
    """Saves what it can. Returns the slips that were refused, with what was typed into them."""
    numbers = [
        match[1] for name in visit.posted if (match := re.fullmatch(r"e([0-9]{1,9})-was", name))
    ]
    events = visit.tournament.events.filter(
        is_published=True, number__in=numbers[: limits.FORECASTS_PER_REQUEST]
    )
    slips = slips_for(visit, list(events.order_by("closes_at", "number")))
    offers, errors = [], dict[int, TruecastError]()
    for slip in slips:
        slip.posted = visit.posted
        try:
            if slip.values_changed:
                offers.append(slip.offer())
            if slip.rationale_changed:
                write_rationale(slip.event, entry, slip.rationale)
        except TruecastError as error:
            errors[slip.event.number] = error
    offers = [offer for offer in offers if offer.event not in errors]
    errors |= submit(visit.tournament, entry, offers, all_or_nothing=False)[1]
    for slip in slips:
        slip.error = str(errors.get(slip.event.number, ""))
    if saved := sum(
        (slip.values_changed or slip.rationale_changed) and not slip.error for slip in slips
    ):
        messages.success(visit.request, f"Saved {saved} forecast{pluralize(saved)}.")
    elif not errors:
        messages.info(visit.request, "Nothing had changed.")
    return [slip for slip in slips if slip.error]


@require_POST
@tournament_page
def curve(visit: Visit, number: int) -> HttpResponse:
    """The curve for the values typed so far. A POST keeps them out of addresses and logs."""
    event = visit.event(number)
    question = event.question
    if not isinstance(question, Continuous):
        raise Http404
    try:
        slip = Slip(event, None, "", visit.posted)
        cdf = cdf_from_quantiles(question, slip.offer().quantiles if any(slip.values) else ())
    except InvalidInput as error:
        return HttpResponse(format_html('<p class="hint">{}</p>', error))
    return HttpResponse(str(distributions(event, question, {"Your forecast": cdf})))
