"""An organiser's view of who is in, who is invited and who asks to be."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from forecasting.files.text import fold
from tournament.activity.log import log_action
from tournament.entries import admission, entering, organisers
from tournament.pages.access import Visit, organiser_page, page_of, query
from tournament.pages.forms import Form, ReasonForm
from tournament.pages.people.forms import AddressForm, RosterForm

_SHOWN = 200


def _page(visit: Visit, **forms: Form) -> HttpResponse:
    tournament, search = visit.tournament, query(visit.request, "q")
    found = tournament.entries.filter(search_name__contains=fold(search)).select_related("expert")
    invites = tournament.invites.filter(used_at=None, email__contains=search.lower()).order_by(
        "email"
    )
    return visit.render(
        "people/people.html",
        status=400 if forms else 200,
        page=page_of(visit.request, found.order_by("number")),
        requests=tournament.join_requests.select_related("expert").order_by("pk")[:_SHOWN],
        invites=invites[:_SHOWN],
        invite_count=invites.count(),
        organisers=tournament.organisers.order_by("name"),
        **{"roster_form": RosterForm(), "organiser_form": AddressForm()} | forms,
    )


def _done(visit: Visit, message: str) -> HttpResponse:
    messages.success(visit.request, message)
    return visit.redirect("people")


@organiser_page
def show(visit: Visit) -> HttpResponse:
    return _page(visit)


@require_POST
@organiser_page
def invite(visit: Visit) -> HttpResponse:
    form = RosterForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            new = admission.invite(
                visit.tournament, admission.addresses_in(form.cleaned_data["emails"])
            )
            return _done(visit, f"Made {new} new invite{pluralize(new)}.")
    return _page(visit, roster_form=form)


@require_POST
@organiser_page
def revoke_invite(visit: Visit, invite_id: int) -> HttpResponse:
    visit.tournament.invites.filter(pk=invite_id, used_at=None).delete()
    log_action("Revoked an invite", visit.tournament.pk)
    return _done(visit, "The invite no longer works.")


@require_POST
@organiser_page
def replace_link(visit: Visit) -> HttpResponse:
    admission.replace_join_link(visit.tournament)
    return _done(visit, "The old link no longer works.")


@require_POST
@organiser_page
def answer_request(visit: Visit, request_id: int) -> HttpResponse:
    approve = "approve" in visit.posted
    admission.answer_request(visit.tournament, request_id, approve=approve)
    return _done(visit, "Approved." if approve else "Declined.")


@require_POST
@organiser_page
def add_organiser(visit: Visit) -> HttpResponse:
    form = AddressForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            organisers.add_organiser(visit.tournament, form.cleaned_data["email"])
            return _done(visit, "Added as an organiser.")
    return _page(visit, organiser_form=form)


@require_POST
@organiser_page
def remove_organiser(visit: Visit, expert_id: int) -> HttpResponse:
    expert = get_object_or_404(visit.tournament.organisers, pk=expert_id)
    organisers.remove_organiser(visit.tournament, expert)
    return redirect("home") if expert == visit.viewer else _done(visit, "Removed.")


@organiser_page
def exclude(visit: Visit, number: int) -> HttpResponse:
    entry, form = (
        get_object_or_404(visit.tournament.entries, number=number),
        ReasonForm(visit.posted),
    )
    if form.is_valid():
        with form.showing_refusals():
            entering.exclude(visit.tournament, number, form.cleaned_data["reason"])
            return _done(visit, "Excluded from the draws to come.")
    return visit.render("people/exclude.html", form=form, entry=entry)
