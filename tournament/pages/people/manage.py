"""An organiser's view of who is in, who is invited and who asks to be."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from forecasting.files.roster import read_pasted_roster
from forecasting.files.text import plural
from tournament.entries import admission, applicants, invites
from tournament.entries.fields import answers_of
from tournament.entries.joining import closed_to_all
from tournament.entries.models import Invite
from tournament.entries.pairs import likely_pairs
from tournament.pages.access import Visit, organiser_page, page_of, query
from tournament.pages.change_forms import locked
from tournament.pages.confirmations import Confirmation, telling_refusals
from tournament.pages.formatting import site_url
from tournament.pages.forms import Form
from tournament.pages.people.forms import AddressForm, RosterForm
from tournament.transfer.csv_writing import as_csv

_SHOWN = 200
_PAIRED_UNASKED = 1000
"""Looking for likely pairs reads everyone, so in a larger tournament only their own page does."""


def people_page(visit: Visit, **forms: Form) -> HttpResponse:
    tournament, search = visit.tournament, query(visit.request, "q")
    admitted, address = tournament.entries.admitted(), search.lower()
    on_roster = Q(invite__name__icontains=search) | Q(invite__email__contains=address)
    found = admitted.matching(search) | admitted.filter(
        Q(expert__email__contains=address) | Q(claim_address__contains=address) | on_roster
    )
    page = page_of(
        visit.request, found.select_related("expert", "removed_expert", "invite").order_by("number")
    )
    answers = answers_of(list(page))
    unused = tournament.invites.unused().filter(
        Q(email__contains=address) | Q(name__icontains=search)
    )
    waiting = tournament.join_requests.waiting().order_by("pk")
    declined = tournament.join_requests.declined().filter(
        Q(expert__email__contains=address) | Q(expert__name__icontains=search)
    )
    blank = {
        "roster_form": RosterForm(),
        "organiser_form": AddressForm(),
        "link_form": _link_form(visit),
    }
    is_small = tournament.entry_count + tournament.invites.count() <= _PAIRED_UNASKED
    return visit.render(
        "people/people.html",
        status=400 if forms else 200,
        page=page,
        entries=[(entry, answers[entry.number]) for entry in page],
        requests=waiting.select_related("expert")[:_SHOWN],
        request_count=waiting.count(),
        last_request=waiting.last(),
        declined=declined.select_related("expert").order_by("-declined_at", "pk")[:_SHOWN],
        declined_count=declined.count(),
        closed=closed_to_all(tournament),
        may_forecast_waiting=applicants.may_forecast_waiting(tournament),
        invites=unused.select_related("mail").order_by("pk")[:_SHOWN],
        invite_count=unused.count(),
        has_links=invites.usable(tournament).exists(),
        unsent_count=invites.unsent(tournament).count(),
        organisers=tournament.organisers.order_by("name"),
        pair_count=len(likely_pairs(tournament)) if is_small else None,
        **blank | forms,
    )


def done(visit: Visit, message: str) -> HttpResponse:
    messages.success(visit.request, message)
    return visit.redirect("people")


@organiser_page
def show(visit: Visit) -> HttpResponse:
    return people_page(visit)


@require_POST
@organiser_page
def invite(visit: Visit) -> HttpResponse:
    form = RosterForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            people = read_pasted_roster(form.cleaned_data["emails"])
            return done(visit, invites.add_to_roster(visit.tournament, people).in_words())
    return people_page(visit, roster_form=form)


@organiser_page
def download_links(visit: Visit) -> HttpResponse:
    table = as_csv(invites.link_table(visit.tournament, site_url(visit.request)))
    headers = {"Content-Disposition": f'attachment; filename="{visit.tournament.slug}-invites.csv"'}
    return HttpResponse(table, "text/csv; charset=utf-8", headers=headers)


@require_POST
@organiser_page
def invite_again(visit: Visit, number: int) -> HttpResponse:
    entry = get_object_or_404(visit.tournament.entries, number=number)
    with telling_refusals(visit.request):
        row = invites.invite_again(visit.tournament, entry.number)
        return done(visit, f"Made a new invite for {entry.name}. {_delivery(row)}")
    return visit.redirect("manage-entry", number)


def _delivery(row: Invite) -> str:
    is_mailed = settings.SENDS_MAIL and row.email
    return "Its mail is in the outbox." if is_mailed else "Pass its link on yourself."


@require_POST
@organiser_page
def revoke_invite(visit: Visit, invite_id: int) -> HttpResponse:
    with telling_refusals(visit.request):
        row = invites.revoke(visit.tournament, invite_id)
        name = row.name or row.email
        return done(visit, f"{name} is off the roster, and their invite no longer works.")
    return visit.redirect("people")


@require_POST
@organiser_page
def resend_invites(visit: Visit, invite_id: int | None = None) -> HttpResponse:
    with telling_refusals(visit.request):
        count = invites.resend(visit.tournament, invite_id)
        return done(visit, f"Put {plural(count, 'invite')} in the outbox.")
    return visit.redirect("people")


def _link_form(visit: Visit, data: Any = None) -> Confirmation:
    path = reverse("join-link", args=[visit.tournament.join_code])
    return Confirmation({"Invite link": site_url(visit.request) + path}, data)


@require_POST
@organiser_page
def replace_link(visit: Visit) -> HttpResponse:
    with locked(visit.request, visit.tournament):
        form = _link_form(visit, visit.posted)
        if form.is_valid():
            admission.replace_join_link(visit.tournament)
            return done(visit, "There is a new link. The old one no longer works.")
    return people_page(visit, link_form=form)
