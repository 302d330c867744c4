"""An event's card on the Forecast page: its criteria, the forecast, and what is at stake."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, pgettext

from forecasting.curves import LEVELS, SPAN
from forecasting.language import numerals
from forecasting.questions import Binary, Continuous, Date, Discrete, MultipleChoice, Question
from forecasting.units import CERTAIN
from tournament.comments import publishing
from tournament.events.models import Event
from tournament.forecasts.reading import OwnForecast
from tournament.forecasts.submitting import Checked, percentage
from tournament.pages.forecast_text import field_words, range_words
from tournament.pages.forecasts.blanks import WithBlanks, blank
from tournament.pages.forecasts.forms import CardEdit, fingerprint, joined
from tournament.pages.forecasts.outlooks import outcomes_of
from tournament.pages.forecasts.script_words import REFUSED, SCALED, STATES, TINY
from tournament.pages.forecasts.shown_events import SHOWN_CRITERIA
from tournament.pages.forecasts.stakes import Stake
from tournament.pages.formatting import gain

_FOLDED_CRITERIA = 600


def labels_of(question: Question) -> tuple[str, ...]:
    if isinstance(question, MultipleChoice):
        return question.options
    if isinstance(question, Binary):
        return (gettext("Chance of yes"),)
    middle = gettext("Best guess")
    if isinstance(question, Date):
        early, late = pgettext("estimate", "Early"), pgettext("estimate", "Late")
        return gettext("Very early"), early, middle, late, gettext("Very late")
    low, high = pgettext("estimate", "Low"), pgettext("estimate", "High")
    return gettext("Very low"), low, middle, high, gettext("Very high")


def plain_values(question: Question, forecast: OwnForecast | Checked) -> list[str]:
    """One for each of the card's fields, spelled alike in every language."""
    typed = forecast.typed.split("|") if forecast.typed else None
    if not isinstance(question, Continuous):
        return typed or [percentage(value / CERTAIN) for value in forecast.values.tolist()]
    if typed is None:
        positions = question.quantiles(forecast.values[None], LEVELS)[0].clip(0, SPAN)
        typed = [question.value_at(position / SPAN) for position in positions.tolist()]
    return typed


def in_fields(question: Question, plain: Sequence[str]) -> list[str]:
    if isinstance(question, Continuous):
        return [field_words(value, question) for value in plain]
    return [*map(numerals, plain)]


def note_on(event: Event, typed: Sequence[str]) -> str:
    """What an expert should know about values that were accepted."""
    question = event.question
    if isinstance(question, Binary) and 0 < (said := float(typed[0])) < 1:
        return gettext(TINY) % {"said": numerals(f"{said:g}"), "meant": numerals(f"{said * 100:g}")}
    if isinstance(question, MultipleChoice) and (total := round(sum(map(float, typed)), 2)) != 100:
        return gettext(SCALED) % {"total": numerals(f"{total:g}")}
    if (
        isinstance(question, Continuous)
        and typed
        and not (question.holds(typed[0]) and question.holds(typed[-1]))
    ):
        return gettext(
            "Some of your values lie outside the range, %(range)s. That is allowed, "
            "but all outcomes beyond one end of it score alike."
        ) % {"range": range_words(event)}
    return ""


class _SharedPart(NamedTuple):
    """The part of a card that is the same for every expert."""

    tournament_url: str
    number: int
    title: str
    criteria: str
    """The start of them, as HTML."""
    criteria_length: int
    unit: str
    question_json: str
    is_alone: bool
    has_stake: bool
    is_open: bool
    """Whether forecasts and reasons are public before the close."""
    may_publish: bool
    promise: str
    requires_reason: bool
    wording: Hashable


def _keyboard(question: Continuous) -> str:
    """A phone's number pads have no minus sign."""
    if question.number(question.low) < 0:
        return "text"
    return "numeric" if isinstance(question, Discrete) else "decimal"


@lru_cache(512)
def _blank_card(shared: _SharedPart) -> WithBlanks:
    event = Event(unit=shared.unit, question_json=shared.question_json)
    question = event.question
    fields = [
        {"label": label, "value": blank(f"value{place}")}
        for place, label in enumerate(labels_of(question))
    ]
    is_cut = len(shared.criteria) > SHOWN_CRITERIA
    context = shared._asdict() | {
        "url": f"{shared.tournament_url}e/{shared.number}/",
        "question": question,
        "fields": fields,
        "criteria": shared.criteria[:SHOWN_CRITERIA],
        "is_long": is_cut or shared.criteria_length > _FOLDED_CRITERIA,
        "is_cut": is_cut,
        "is_sealed": not (shared.is_open or shared.may_publish),
    }
    if isinstance(question, Continuous):
        context |= {
            "fields": [each | {"level": level} for each, level in zip(fields, LEVELS, strict=True)],
            "range": range_words(event),
            "keyboard": _keyboard(question),
        }
    else:
        outcomes = enumerate(outcomes_of(question))
        context["gains"] = [(outcome, blank(f"gain{place}")) for place, outcome in outcomes]
    return WithBlanks("forecasts/card.html", context)


@lru_cache(4096)
def _deadline(
    template: str, moment: datetime, share: int, wording: Hashable, minutes: float
) -> str:
    """The last two arguments only key the cache."""
    return render_to_string(template, {"moment": moment, "share": share})


@dataclass
class Card:
    event: Event
    forecast: OwnForecast | None
    reason: str
    is_published: bool
    """The reason is."""
    clarifications: str
    """As HTML."""
    public: dict[str, str]
    stake: Stake | None
    typed: CardEdit | None
    """What was typed and not saved."""
    marks: str
    """Of unread updates, as HTML."""
    has_drifted: bool

    def html(
        self, tournament_url: str, now: datetime, wording: Hashable, preview: str | None = None
    ) -> SafeString:
        """On its event's own page a card has a `preview`, and does not repeat the event."""
        event, is_alone = self.event, preview is not None
        terms, reveal = event.tournament.terms, event.reveal
        shared = _SharedPart(
            tournament_url,
            event.number,
            event.title,
            "" if is_alone else event.criteria_start,  # type: ignore[attr-defined]
            0 if is_alone else event.criteria_length,  # type: ignore[attr-defined]
            event.unit,
            event.question_json,
            is_alone,
            self.stake is not None,
            terms.open_forecasts,
            publishing.is_offered(terms),
            publishing.promise(event),
            event.tournament.requires_reasons,
            wording,
        )

        def deadline(template: str, moment: datetime) -> str:
            minutes_left = (moment - now).total_seconds() // 60
            return _deadline(template, moment, terms.blind_share, wording, minutes_left)

        html = defaultdict(str, self.public | self._own() | self._stake(), preview=preview or "")
        if reveal:
            html["blind"] = deadline("forecasts/blind.html", reveal)
        if event.scoring_ends:
            html["blind"] += deadline("forecasts/scoring_ends.html", event.scoring_ends)
        if not is_alone:
            html["closing"] = deadline("forecasts/closing.html", event.closes_at)
            html["price"] = escape(html["price"])
            html["clarifications"] = self.clarifications
            html["marks"] = self.marks
        return mark_safe(_blank_card(shared).filled(html))

    def _own(self) -> dict[str, str]:
        typed, forecast = self.typed or CardEdit(), self.forecast
        plain = plain_values(self.event.question, forecast) if forecast else []
        saved = in_fields(self.event.question, plain)
        values = saved if typed.values is None else typed.values
        reason = self.reason if typed.reason is None else typed.reason
        state = "saved" if forecast else "unanswered"
        html = {f"value{place}": escape(value) for place, value in enumerate(values)}
        if typed.problem:
            state = "unsaved"
            html["problem"] = escape(gettext(REFUSED) % {"cause": typed.problem})
        elif forecast:
            html["note"] = escape(note_on(self.event, plain))
        if self.has_drifted and not html.get("note"):
            html["note"] = gettext("This forecast is over a week old, and far from the price.")
        if reason or self.event.tournament.requires_reasons:
            html |= {"reason": escape(reason), "reason_open": "open"}
        return html | {
            "state": state,
            "state_words": gettext(STATES[state]),
            "was": escape(joined(saved)),
            "reason_was": fingerprint(self.reason),
            "publish": "checked" * (self.is_published if typed.publish is None else typed.publish),
            "publish_was": "on" * self.is_published,
        }

    def _stake(self) -> dict[str, str]:
        """The script works out the gains of what is typed, and follows the time and the price."""
        stake, outcomes = self.stake, outcomes_of(self.event.question)
        if stake is None:
            return {}
        own = stake.own_losses(outcomes) if outcomes else []
        html = {"points": f"{stake.points:g}", "own": " ".join(f"{loss:g}" for loss in own)}
        if self.forecast and not self.typed:
            for place, others in enumerate(stake.outlook.others_losses):
                html[f"gain{place}"] = escape(gain(stake.points * (others - own[place])))
        return html
