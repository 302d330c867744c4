"""An organiser's list of viewers."""

from django.contrib import messages
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from tournament.pages.access import Visit, organiser_page, page_of
from tournament.pages.people.forms import AddressForm
from tournament.tournaments.viewers import add_viewer, remove_viewer


@organiser_page
def show(visit: Visit) -> HttpResponse:
    tournament, form = visit.tournament, AddressForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            account = add_viewer(tournament, form.cleaned_data["email"])
            messages.success(visit.request, f"{account.name} is a viewer. Send them the address.")
            return visit.redirect("viewers")
    page = page_of(visit.request, tournament.viewers.order_by("name", "pk"))
    return visit.render("viewers/viewers.html", 400 if form.errors else 200, form=form, page=page)


@require_POST
@organiser_page
def remove(visit: Visit, expert_id: int) -> HttpResponse:
    if account := visit.tournament.viewers.filter(pk=expert_id).first():
        remove_viewer(visit.tournament, account)
        messages.success(visit.request, f"{account.name} is no longer a viewer.")
    else:
        messages.error(visit.request, "That viewer was already removed.")
    return visit.redirect("viewers")
