from django.http import HttpResponse

from tournament.draws import finalising
from tournament.pages.access import Visit, organiser_page
from tournament.pages.forms import Form


@organiser_page
def finalise(visit: Visit) -> HttpResponse:
    form = Form(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            finalising.finalise(visit.tournament)
            return visit.redirect("results")
    unsettled = visit.tournament.events.unsettled().count()
    return visit.render("results/finalise.html", form=form, unsettled=unsettled)
