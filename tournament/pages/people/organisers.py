"""Adding an organiser, and taking one off."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournament.entries import organisers
from tournament.pages.access import Visit, organiser_page
from tournament.pages.confirmations import telling_refusals
from tournament.pages.people.forms import AddressForm
from tournament.pages.people.manage import done, people_page


@require_POST
@organiser_page
def add(visit: Visit) -> HttpResponse:
    tournament, form = visit.tournament, AddressForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            account = organisers.account_at(form.cleaned_data["email"])
            if tournament.is_organised_by(account):
                return done(visit, f"{account.name} is already an organiser.")
            entry = None if tournament.is_over else tournament.entries.of(account)
            barred = entry if entry and not entry.excluded_at else None
            if "review" in visit.posted:
                return visit.render("people/add_organiser.html", account=account, barred=barred)
            organisers.add_organiser(tournament, account.email)
            loss = f" Their entry, number {barred.number}, can no longer win." if barred else ""
            return done(visit, f"{account.name} is now an organiser.{loss}")
    return people_page(visit, organiser_form=form)


@organiser_page
def remove(visit: Visit, expert_id: int) -> HttpResponse:
    tournament = visit.tournament
    account = tournament.organisers.filter(pk=expert_id).first()
    if account is None:
        messages.error(visit.request, "They are no longer an organiser here.")
        return visit.redirect("people")
    if visit.posted is None:
        return visit.render("people/remove_organiser.html", account=account)
    with telling_refusals(visit.request):
        organisers.remove_organiser(tournament, account)
        if account != visit.reader:
            return done(visit, f"{account.name} is no longer an organiser.")
        messages.success(visit.request, f"You no longer organise {tournament.title}.")
        return redirect("home")
    return visit.redirect("people")
