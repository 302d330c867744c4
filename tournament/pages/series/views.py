from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from tournament import visibility
from tournament.experts.accounts import require_may_organise
from tournament.machinery.rates import heavy
from tournament.notices.destinations import destinations_of
from tournament.pages.access import Visit, organiser_page, page_of, signed_in, tournament_page
from tournament.pages.forms import Form, slug_for
from tournament.series import seasons
from tournament.standings.seasons import SeasonTable
from tournament.tournaments.settings import profile_of

_NO_DESTINATIONS = "It posts to no chat or webhook until a site admin adds them under Notices."


class NextSeasonForm(Form):
    title = forms.CharField(max_length=200)
    slug = forms.CharField(
        label="Address", required=False, max_length=50, help_text="Empty makes one from the title."
    )
    series_title = forms.CharField(
        label="Name of the series", max_length=200, help_text="For the page that lists all seasons."
    )


@tournament_page
@heavy
def series(visit: Visit) -> HttpResponse:
    shown = list(seasons.seasons_of(visit.reader, visit.tournament))
    table = SeasonTable(shown, partial(visibility.shown_entries, visit.reader))
    return visit.render(
        "series/series.html",
        seasons=shown,
        page=page_of(visit.request, table),
        digits=max(0, len(str(len(table) - 1)) - 2),  # enough to tell neighbouring places apart
        has_next=seasons.has_next_season(visit.tournament),
    )


@organiser_page
def next_season(visit: Visit) -> HttpResponse:
    previous, founder = visit.tournament, signed_in(visit.request)
    require_may_organise(founder)
    destinations = destinations_of(previous).count()
    initial = {
        "title": seasons.next_title(previous.title),
        "series_title": seasons.series_title_of(previous),
    }
    form = NextSeasonForm(visit.posted, initial=initial)
    if form.is_valid():
        with form.showing_refusals():
            data = form.cleaned_data
            data["slug"] = data["slug"] or slug_for(data["title"])
            season = seasons.start_next_season(previous, founder, **data)
            messages.success(visit.request, "This is the new season. Nothing has opened in it yet.")
            if destinations:
                messages.info(visit.request, _NO_DESTINATIONS)
            return redirect("manage", season.slug)
    return visit.render(
        "series/next.html",
        form=form,
        destinations=destinations,
        aliases=profile_of(previous).aliases,
        gains_blind_part=previous.terms.usual_blind_share and not previous.terms.blind_share,
    )
