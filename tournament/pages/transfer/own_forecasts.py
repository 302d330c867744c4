"""An expert's own file of forecasts."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext, ngettext

from forecasting.errors import InvalidInput, NotAllowed
from forecasting.files.text import listed
from tournament.entries.models import Entry
from tournament.forecasts.submitting import submit
from tournament.machinery.arrivals import arrival_of
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, tournament_page
from tournament.pages.transfer.downloads import accepts_token, csv_download
from tournament.pages.transfer.forms import OwnFileForm
from tournament.transfer import own_forecasts


def _entry(visit: Visit) -> Entry:
    if visit.entry is None:
        raise NotAllowed(gettext("Join this tournament before you forecast."))
    return visit.entry


@login_required
@tournament_page
@heavy
def upload(visit: Visit) -> HttpResponse:
    entry, form = _entry(visit), OwnFileForm(visit.posted, visit.request.FILES or None)
    if form.is_valid():
        with form.showing_refusals():
            _save(visit, entry, form)
            return visit.redirect("forecast")
    return visit.render("transfer/own_forecasts.html", form=form)


def _save(visit: Visit, entry: Entry, form: OwnFileForm) -> None:
    """As on the Forecast page, an event that has closed does not hold the others back."""
    file = form.cleaned_data["file"]
    forecasts = own_forecasts.forecasts_in(entry, file.name, file, form.cleaned_data["scale"])
    arrived = arrival_of(visit.request)
    _, refusals = submit(visit.tournament, entry, forecasts, arrived=arrived, all_or_nothing=False)
    numbers = sorted(refusals)
    refused = numbers and ngettext(
        "Not saved: event %(numbers)s. %(cause)s",
        "Not saved: events %(numbers)s. %(cause)s",
        len(numbers),
    ) % {"numbers": listed(numbers, 20), "cause": refusals[numbers[0]]}
    if not (saved := len(forecasts) - len(refusals)):
        raise InvalidInput(str(refused))
    message = ngettext(
        "Saved %(count)d forecast from your file.",
        "Saved %(count)d forecasts from your file.",
        saved,
    )
    messages.success(visit.request, message % {"count": saved})
    if refused:
        messages.error(visit.request, refused)


@accepts_token
@login_required
@tournament_page
@heavy
def template(visit: Visit) -> StreamingHttpResponse:
    return csv_download(visit, "template", own_forecasts.template_rows(_entry(visit)))
