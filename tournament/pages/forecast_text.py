"""Template filters that put forecasts, outcomes and reasons in words."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import product
from typing import TypeAlias

import numpy as np
from django import template
from django.utils import dateformat
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, gettext_noop

from forecasting.curves import FAR, LEVELS, SPAN
from forecasting.files.numbers import as_typed, typed_numbers
from forecasting.files.text import fold
from forecasting.language import numerals
from forecasting.questions import (
    ABOVE_RANGE,
    BELOW_RANGE,
    Binary,
    Continuous,
    Date,
    MultipleChoice,
)
from forecasting.units import Floats, Ints
from tournament.events.models import Event
from tournament.forecasts.models import Forecast
from tournament.pages.formatting import percent

Shown: TypeAlias = Forecast | Ints
"""An expert's forecast, which is shown as they typed it, or a row such as a price."""

register = template.Library()
_OUTCOME_WORDS = {
    BELOW_RANGE: gettext_noop("Below the range"),
    ABOVE_RANGE: gettext_noop("Above the range"),
}
_MOST_OPTIONS = 8
_LARGE = {
    10**6: gettext_noop("%(number)s million"),
    # Translators: a thousand millions.
    10**9: gettext_noop("%(number)s billion"),
    # Translators: a million millions.
    10**12: gettext_noop("%(number)s trillion"),
}
_LEAST_ROUNDED = 10**7
_LINK = re.compile(r"""(https?://[^\s<>"]{0,2000}[^\s<>"'.,;:!?)\]])""")


@register.filter
def value_words(value: str, question: Continuous) -> str:
    """A number with its digits grouped unless it may be a year, or a date such as 3 May 2027."""
    if isinstance(question, Date):
        return dateformat.format(date.fromisoformat(value), gettext("j M Y"))
    return numerals(format(Decimal(value), "f" if _may_be_years(question) else ",f"))


def _may_be_years(question: Continuous) -> bool:
    return question.number(question.low) >= 1000 and question.number(question.high) <= 3000


def field_words(value: str, question: Continuous) -> str:
    """As a form's field shows it."""
    if isinstance(question, Date):
        return value
    text = as_typed(value, (float(question.low), float(question.high)))
    return text.replace(numerals(","), "") if _may_be_years(question) else text


def values_in(texts: Sequence[str], question: Continuous) -> list[str]:
    """What was typed into one forecast's fields. It undoes `field_words`, and `value_words`."""
    if isinstance(question, Date):
        return [_date_in(text, question) for text in texts]
    return typed_numbers(texts, (float(question.low), float(question.high)))


def _date_in(text: str, question: Date) -> str:
    """A date field sends 2027-05-03. Any other text is compared with how the page shows dates."""
    text = unicodedata.normalize("NFKC", text)
    numbers = [int(digits) for digits in re.findall("[0-9]{1,4}", text[:40])]
    if len(numbers) in (2, 3) and "-" not in text:
        for month, day in product(range(1, 13), numbers):
            with suppress(ValueError):
                value = date(max(numbers), month, day).isoformat()
                if fold(value_words(value, question)) == fold(text):
                    return value
    return text


def brief_words(value: str, question: Continuous) -> str:
    """For a list or an axis: a very large number is rounded, unless its range is too narrow."""
    if not isinstance(question, Date):
        number, span = float(value), float(question.high) - float(question.low)
        for size, words in _LARGE.items():
            if max(size, _LEAST_ROUNDED) <= abs(number) < min(1000 * size, 10 * span):
                return gettext(words) % {"number": numerals(f"{number / size:.4g}")}
    return value_words(value, question)


@register.filter
def range_words(event: Event) -> str:
    question = event.question
    if not isinstance(question, Continuous):
        return ""
    low, high = (value_words(end, question) for end in (question.low, question.high))
    return gettext("%(low)s to %(high)s") % {"low": low, "high": f"{high} {event.unit}".strip()}


@register.filter
def outcome_words(outcome: str, event: Event) -> str:
    question = event.question
    if isinstance(question, MultipleChoice) or not outcome:
        return outcome
    if isinstance(question, Binary):
        return gettext("Yes") if outcome == "yes" else gettext("No")
    if outcome in _OUTCOME_WORDS:
        return gettext(_OUTCOME_WORDS[outcome])
    return f"{value_words(outcome, question)} {event.unit}".strip()


@register.filter
def counted_share(event: Event) -> str:
    """As a percentage, of an event that ended early. Empty for any other."""
    if event.resolution != "resolved" or event.tournament.terms.scoring != "average":
        return ""
    share = event.window(event.known_at).counted_share
    return percent(share, 0) if share < 0.995 else ""


@register.filter
def counted(event: Event) -> str:
    """Why the losses are small on an event that ended early. Empty for any other."""
    share = counted_share(event)
    return share and gettext("%(share)s of this event counted") % {"share": share}


def _chances(shown: Shown, question: Binary | MultipleChoice) -> Floats:
    if not isinstance(shown, Forecast):
        return question.probabilities(shown)
    if shown.typed:
        return np.array(shown.typed.split("|"), dtype=float) / 100
    return question.probabilities(shown.values)


def _values(
    shown: Shown,
    question: Continuous,
    levels: Sequence[float],
    spell: Callable[[str, Continuous], str] = value_words,
) -> list[str]:
    if isinstance(shown, Forecast):
        if shown.typed:
            typed = dict(zip(LEVELS, shown.typed.split("|"), strict=True))
            return [spell(typed[level], question) for level in levels]
        rows, least, most = shown.values[None], 1 - FAR, FAR - 1
    else:
        rows, least, most = shown[None], 0, SPAN

    def words(position: int) -> str:
        if position < least:
            return gettext("below %(value)s") % {"value": spell(question.low, question)}
        if position > most:
            return gettext("above %(value)s") % {"value": spell(question.high, question)}
        return spell(question.value_at(position / SPAN), question)

    return list(map(words, question.quantiles(rows, levels)[0].tolist()))


def _is_missing(shown: object) -> bool:
    return not isinstance(shown, Forecast) and not getattr(shown, "size", 0)


@register.filter
def stated(shown: Shown, event: Event) -> str:
    """A forecast in one line."""
    if _is_missing(shown):
        return "–"
    question, is_typed = event.question, isinstance(shown, Forecast)
    if isinstance(question, Continuous):
        low, median, high = _values(shown, question, (0.25, 0.5, 0.75))
        words = gettext("%(median)s (half the chance from %(low)s to %(high)s)")
        return words % {"median": f"{median} {event.unit}".strip(), "low": low, "high": high}
    chances = _chances(shown, question)
    if isinstance(question, Binary):
        return percent(chances[0], 4 if is_typed else 1)
    likeliest = set(np.argsort(-chances, kind="stable")[:_MOST_OPTIONS].tolist())
    listed = [
        f"{option} {percent(chances[place], 4 if is_typed else 0)}"
        for place, option in enumerate(question.options)
        if place in likeliest or option == event.outcome
    ]
    # A comma between options would run into those of the numbers.
    options = ("; " if any("," in it for it in listed) else ", ").join(listed)
    if others := question.width - len(listed):
        return gettext("%(options)s, and %(count)d more") % {"options": options, "count": others}
    return options


@register.filter
def middle_half(shown: Shown, event: Event) -> str:
    """Empty unless the event is about a number or a date."""
    if not isinstance(question := event.question, Continuous):
        return ""
    low, high = _values(shown, question, (0.25, 0.75))
    return gettext("Half the chance from %(low)s to %(high)s") % {"low": low, "high": high}


@register.filter
def headline(shown: Shown, event: Event) -> str:
    """A forecast in a word or two."""
    if _is_missing(shown):
        return "–"
    question = event.question
    if isinstance(question, Continuous):
        return f"{_values(shown, question, [0.5], brief_words)[0]} {event.unit}".strip()
    chances = _chances(shown, question)
    chance = percent(chances.max(), 2 if isinstance(shown, Forecast) else 0)
    return (
        chance if isinstance(question, Binary) else f"{question.options[chances.argmax()]} {chance}"
    )


@register.filter
def as_written(text: str) -> SafeString:
    """A comment with every character and line that was typed. Only its links are marked up."""
    link = '<a href="{0}" rel="noopener nofollow ugc">{0}</a>'
    html = "".join(
        format_html(link, part) if place % 2 else escape(part)
        for place, part in enumerate(_LINK.split(text))
    )
    return mark_safe(f"<span>{'<br>'.join(html.splitlines())}</span>")
