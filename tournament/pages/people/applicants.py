"""Answering those who ask to join."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from forecasting.errors import InvalidInput
from forecasting.files.text import listed, plural
from tournament.entries import applicants
from tournament.pages.access import Visit, organiser_page
from tournament.pages.confirmations import telling_refusals
from tournament.pages.people.manage import done


def _numbers(visit: Visit, name: str) -> list[int]:
    texts = visit.posted.getlist(name)
    if not all(text.isascii() and text.isdigit() and len(text) < 10 for text in texts):
        raise InvalidInput("The form names a request that does not exist.")
    return [int(text) for text in texts]


@require_POST
@organiser_page
def answer(visit: Visit, request_id: int | None = None) -> HttpResponse:
    tournament = visit.tournament
    ids = _numbers(visit, "request") if request_id is None else [request_id]
    # "All" means those that the organiser's page showed, not those who have asked since.
    if up_to := _numbers(visit, "approve_up_to"):
        shown = tournament.join_requests.waiting().filter(pk__lte=up_to[0])
        ids = list(shown.values_list("pk", flat=True)) or up_to
    with telling_refusals(visit.request):
        if "review" in visit.posted:
            requests = applicants.still_waiting(tournament, ids)
            has_entries = tournament.entries.filter(expert__in=[it.expert_id for it in requests])
            return visit.render(
                "people/decline.html", requests=requests, has_entries=has_entries.exists()
            )
        approve = bool(up_to) or "approve" in visit.posted
        names = [it.name for it in applicants.answer_requests(tournament, ids, approve=approve)]
        verb = "Approved" if approve else "Declined"
        others = f" Already answered: {len(ids) - len(names):,}." * (len(names) < len(ids))
        return done(visit, f"{verb} {plural(len(names), 'request')}: {listed(names)}.{others}")
    return visit.redirect("people")


@require_POST
@organiser_page
def approve_declined(visit: Visit, request_id: int) -> HttpResponse:
    with telling_refusals(visit.request):
        entry = applicants.approve_declined(visit.tournament, request_id)
        return done(visit, f"{entry.name} is in after all, as entry {entry.number}.")
    return visit.redirect("people")
