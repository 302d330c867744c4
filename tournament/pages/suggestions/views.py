from functools import partial

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext, gettext_lazy

from forecasting import limits
from tournament.events import suggestions
from tournament.pages.access import Visit, organiser_page, page_of, signed_in, tournament_page
from tournament.pages.confirmations import telling_refusals
from tournament.pages.forms import Form, text_area
from tournament.pages.manage.events import new_event_page
from tournament.visibility import visible_suggestions


class SuggestionForm(Form):
    title = forms.CharField(label=gettext_lazy("Question"), max_length=limits.TITLE_CHARACTERS)
    criteria = text_area(
        3,
        label=gettext_lazy("How and when would it be decided?"),
        max_length=suggestions.CRITERIA_CHARACTERS,
        help_text=gettext_lazy("Only you and the organisers see a suggestion."),
    )


class DeclineForm(Form):
    reply = forms.CharField(
        required=False, max_length=1000, help_text="Shown to whoever made the suggestion."
    )


@login_required
@tournament_page
def listing(visit: Visit) -> HttpResponse:
    tournament, expert = visit.tournament, signed_in(visit.request)
    form = SuggestionForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            suggestions.suggest(tournament, expert, **form.cleaned_data)
            messages.success(visit.request, gettext("Thank you. The answer will show here."))
            return visit.redirect("suggestions")
    return visit.render(
        "suggestions/list.html",
        form=form if suggestions.may_suggest(tournament, expert) else None,
        page=page_of(visit.request, visible_suggestions(expert, tournament).waiting_first()),
    )


@organiser_page
def accept(visit: Visit, pk: int) -> HttpResponse:
    suggestion = get_object_or_404(visit.tournament.suggestions, pk=pk)
    with telling_refusals(visit.request):
        if visit.posted is None:  # Otherwise the refusal keeps what was typed.
            suggestions.check_acceptable(suggestion)
        start = {"title": suggestion.title, "criteria": suggestion.criteria}
        return new_event_page(visit, start, partial(suggestions.accept, suggestion))
    return visit.redirect("suggestions")


@organiser_page
def decline(visit: Visit, pk: int) -> HttpResponse:
    suggestion = get_object_or_404(visit.tournament.suggestions, pk=pk)
    form = DeclineForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            suggestions.decline(suggestion, form.cleaned_data["reply"])
            messages.success(visit.request, f"Declined “{suggestion.title}”.")
            return visit.redirect("suggestions")
    return visit.render("suggestions/decline.html", form=form, suggestion=suggestion)
