"""Template filters that put forecasts and outcomes in words."""

from django import template

from forecasting.quantiles import quantile_text
from forecasting.questions import ABOVE_RANGE, BELOW_RANGE, Binary, MultipleChoice
from forecasting.units import Floats
from tournament.events.models import Event
from tournament.pages.formatting import percent

register = template.Library()
_OUTCOME_WORDS = {BELOW_RANGE: "Below the range", ABOVE_RANGE: "Above the range"}


@register.filter
def outcome_words(outcome: str, event: Event) -> str:
    if isinstance(event.question, Binary):
        return outcome.capitalize()
    if isinstance(event.question, MultipleChoice):
        return outcome
    return _OUTCOME_WORDS.get(outcome) or f"{outcome} {event.unit}".strip()


@register.filter
def stated(probabilities: Floats | None, event: Event) -> str:
    """A forecast in one line."""
    question = event.question
    if probabilities is None or not len(probabilities):
        return "–"
    if isinstance(question, Binary):
        return percent(probabilities[0])
    if isinstance(question, MultipleChoice):
        top = sorted(range(question.width), key=lambda option: -probabilities[option])[:4]
        return ", ".join(
            f"{question.options[option]} {percent(probabilities[option], 0)}"
            for option in sorted(top)
        )
    low, median, high = (
        quantile_text(question, probabilities, level) for level in (0.25, 0.5, 0.75)
    )
    return f"{median} {event.unit}".strip() + f" (half the chance from {low} to {high})"


@register.filter
def headline(probabilities: Floats, event: Event) -> str:
    """A forecast in a word or two."""
    question = event.question
    if isinstance(question, Binary):
        return percent(probabilities[0], 0)
    if isinstance(question, MultipleChoice):
        return f"{question.options[probabilities.argmax()]} {percent(probabilities.max(), 0)}"
    return f"{quantile_text(question, probabilities, 0.5)} {event.unit}".strip()
