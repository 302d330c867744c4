"""Closing an event early, and giving its result."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from forecasting.receipts.canonical import sha256
from forecasting.scoring import Scores
from forecasting.units import WORST
from tournament.events.models import Event
from tournament.events.status import Status
from tournament.pages.access import Visit, organiser_page
from tournament.pages.change_forms import ChangeForm, Fact, locked
from tournament.pages.forms import ReasonForm
from tournament.pages.manage import effects
from tournament.pages.manage.decision_form import DecisionForm
from tournament.resolution import deciding
from tournament.resolution.closing import await_unsealing, stop_forecasts
from tournament.resolution.results import Action, Decision

_PREVIEWED_EXPERTS = 5
_VERBS = {"resolve": "Resolve", "annul": "Annul", "take_back": "Take back"}


class CloseForm(ChangeForm, ReasonForm):
    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data)
        self.event = event

    def facts(self) -> Mapping[str, Fact]:
        return {"The close": self.event.closes_at}


@organiser_page
def close(visit: Visit, number: int) -> HttpResponse:
    tournament, event = visit.tournament, visit.event(number)
    with locked(visit.request, tournament, event):
        if event.status.has_opened and event.status is not Status.OPEN:
            messages.info(visit.request, "Nothing changed: the event has closed already.")
            return redirect(event)
        form = CloseForm(visit.posted, event)
        if form.is_valid():
            with form.showing_refusals():
                stop_forecasts(tournament, [event], form.cleaned_data["reason"])
    if form.is_valid():
        await_unsealing(tournament, [event])
        messages.success(visit.request, "The event is closed.")
        return redirect(event)
    answered = visit.tournament.entries.listed().filter(pk__in=event.forecasts.values("entry"))
    return visit.render("manage/close.html", form=form, event=event, answered=answered.count())


@organiser_page
def settle(visit: Visit, number: int, action: Action) -> HttpResponse:
    event = visit.event(number)
    if action == "take_back" and not event.resolution:
        messages.error(visit.request, "This event has no result to take back.")
        return redirect(event)
    form = DecisionForm(visit.posted, event, action)
    preview: dict[str, Any] = {}
    if form.is_valid():
        with form.showing_refusals():
            decision = form.decision()
            if not deciding.would_change(event, decision):
                messages.info(visit.request, "Nothing changed: the event already has that result.")
                return redirect(event)
            consequences = _consequences(event, decision)
            # A confirmation counts only for the very decision that was previewed.
            token = sha256(repr((form.cleaned_data, event.stored_result, consequences)).encode())
            if visit.posted.get("confirm") == token:
                found = effects.Effects(event.tournament, [number])
                deciding.settle(event, decision)
                found.tell(visit.request)
                return redirect(event)
            result = deciding.preview(event, decision)
            best = _best(visit, result.scores)
            preview = {"token": token, "result": result, "best": best, "also": consequences}
    verb = "Correct" if action == "resolve" and event.resolution else _VERBS[action]
    return visit.render("manage/settle.html", form=form, event=event, verb=verb, **preview)


def _consequences(event: Event, decision: Decision) -> list[str]:
    if decision.action == "annul":
        return effects.after_annulling(event.tournament, [event])
    outcome = event.question.outcome(decision.outcome) if decision.action == "resolve" else None
    return list(effects.after_outcome(event, outcome))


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
