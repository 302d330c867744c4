"""What an organiser does to an event."""

from typing import Any, Literal

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from forecasting.receipts.canonical import sha256
from forecasting.scoring import Scores
from forecasting.units import WORST
from tournament.events import planning
from tournament.pages.access import Visit, organiser_page
from tournament.pages.forms import ReasonForm
from tournament.pages.manage.forms import EventForm, VerdictForm
from tournament.resolution import verdicts
from tournament.resolution.closing import close_now

_PREVIEWED_EXPERTS = 5
_VERBS = {"resolve": "Resolve", "annul": "Annul", "take_back": "Take back"}


@organiser_page
def create(visit: Visit) -> HttpResponse:
    form = EventForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            event = planning.create_event(
                visit.tournament, form.plan(), publish="draft" not in visit.posted
            )
            messages.success(
                visit.request,
                "The event is published." if event.is_published else "The draft is saved.",
            )
            return redirect(event)
    return visit.render("manage/event_form.html", form=form)


@organiser_page
def edit(visit: Visit, number: int) -> HttpResponse:
    event = visit.event(number)
    form = EventForm(visit.posted, event)
    if form.is_valid():
        with form.showing_refusals():
            reason = form.cleaned_data.get("reason", "")
            planning.revise_event(
                event, form.plan(), publish="draft" not in visit.posted, reason=reason
            )
            messages.success(visit.request, "Saved.")
            return redirect(event)
    return visit.render("manage/event_form.html", form=form, event=event)


@require_POST
@organiser_page
def delete(visit: Visit, number: int) -> HttpResponse:
    planning.delete_draft(visit.event(number))
    messages.success(visit.request, "The draft is deleted.")
    return visit.redirect("tournament")


@organiser_page
def close(visit: Visit, number: int) -> HttpResponse:
    event, form = visit.event(number), ReasonForm(visit.posted)
    if form.is_valid():
        with form.showing_refusals():
            close_now(event, form.cleaned_data["reason"])
            messages.success(visit.request, "The event is closed.")
            return redirect(event)
    answered = event.forecasts.values("entry").distinct().count()
    return visit.render("manage/close.html", form=form, event=event, answered=answered)


@organiser_page
def settle(
    visit: Visit, number: int, action: Literal["resolve", "annul", "take_back"]
) -> HttpResponse:
    event = visit.event(number)
    form = VerdictForm(visit.posted, event, action)
    preview: dict[str, Any] = {}
    if form.is_valid():
        with form.showing_refusals():
            verdict = form.verdict()
            # A confirmation counts only for the very verdict that was previewed.
            token = sha256(repr(verdict).encode())
            if visit.posted.get("confirm") == token:
                verdicts.settle(event, verdict)
                messages.success(visit.request, "Done. The leaderboard is up to date.")
                return redirect(event)
            ruling = verdicts.preview(event, verdict)
            preview = {"token": token, "ruling": ruling, "best": _best(visit, ruling.scores)}
    verb = "Correct" if action == "resolve" and event.resolution else _VERBS[action]
    return visit.render("manage/settle.html", form=form, event=event, verb=verb, **preview)


def _best(visit: Visit, scores: Scores | None) -> list[tuple[str, float]]:
    if scores is None:
        return []
    places = np.argsort(scores.losses, kind="stable")[:_PREVIEWED_EXPERTS]
    numbers = scores.forecasters[places].tolist()
    names = visit.tournament.entries.names(numbers)
    return [
        (names[number], loss / WORST)
        for number, loss in zip(numbers, scores.losses[places].tolist(), strict=True)
    ]
