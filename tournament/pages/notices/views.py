"""A tournament's chats and webhooks. Its organisers see them, and one who is an admin sets them."""

from django.contrib import messages
from django.http import HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from forecasting.errors import InvalidInput
from tournament.notices import destinations
from tournament.notices.models import Destination
from tournament.pages.access import Visit, organiser_page
from tournament.pages.confirmations import telling_refusals
from tournament.pages.notices.forms import DestinationForm
from tournament.visibility import require_admin


@never_cache
@organiser_page
def show(visit: Visit) -> HttpResponse:
    form, secret = DestinationForm(visit.posted), None
    if form.is_valid():
        with form.showing_refusals():
            added = destinations.add_destination(
                visit.reader, visit.tournament, **form.cleaned_data
            )
            if not (secret := destinations.signing_secret(added)):
                return _done(visit, "Added. Send it a test to be sure.")
            form = DestinationForm()
    return visit.render(
        "notices/destinations.html",
        201 if secret else 200,
        form=form,
        secret=secret,
        destinations=destinations.destinations_of(visit.tournament),
    )


def _done(visit: Visit, message: str) -> HttpResponse:
    messages.success(visit.request, message)
    return visit.redirect("destinations")


def _destination(visit: Visit, destination_id: int) -> Destination:
    require_admin(visit.reader)
    found = destinations.destinations_of(visit.tournament).filter(pk=destination_id).first()
    if found is None:
        raise InvalidInput("That destination has been removed.")
    return found


@require_POST
@organiser_page
def test(visit: Visit, destination_id: int) -> HttpResponse:
    with telling_refusals(visit.request):
        destinations.request_test(visit.reader, _destination(visit, destination_id))
        return _done(visit, "A test goes out in a few seconds.")
    return visit.redirect("destinations")


@organiser_page
def remove(visit: Visit, destination_id: int) -> HttpResponse:
    with telling_refusals(visit.request):
        destination = _destination(visit, destination_id)
        if visit.posted is None:
            return visit.render("notices/remove.html", destination=destination)
        destinations.remove_destination(visit.reader, destination)
        return _done(visit, f"Removed. Nothing more goes to that address at {destination.host}.")
    return visit.redirect("destinations")
