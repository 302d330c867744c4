"""Template filters for prices and standings."""

from decimal import Decimal

from django import template
from django.utils.text import get_text_list
from django.utils.translation import gettext, ngettext

from forecasting.curves import SPAN
from forecasting.language import numerals
from forecasting.questions import Continuous, Date
from forecasting.terms import Terms
from forecasting.units import amount_of, hundredths
from tournament.pages.charts import figure, sparkline
from tournament.pages.formatting import money
from tournament.prices.quotes import Quote

register = template.Library()
register.filter(sparkline)


@register.filter
def change_words(quote: Quote) -> str:
    """How far the price has moved, with no sign: in points of percent, days or its own unit."""
    question, change = quote.event.question, quote.change or 0
    if not isinstance(question, Continuous):
        points = round(abs(change) * 100)
        # Translators: percentage points, in short.
        return ngettext("%(count)d pt", "%(count)d pts", points) % {"count": points}
    now = min(1, max(0, int(question.quantiles(quote.price[None], [0.5])[0, 0]) / SPAN))
    end, start = (question.number(question.value_at(at)) for at in (now, max(0, now - change)))
    moved = float(f"{float(abs(end - start)):.3g}")
    if isinstance(question, Date):
        days = round(moved)
        return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
    return f"{figure(moved)} {quote.event.unit}".strip()


@register.filter
def amount(decimal: Decimal, unit: str) -> str:
    return money(hundredths(decimal), unit)


@register.filter
def in_column(count: int) -> str:
    """Hundredths, with both decimals so that a column lines up. Its heading has the unit."""
    return numerals(f"{amount_of(count):,}")


@register.filter
def prize_list(terms: Terms) -> str:
    # Translators: before the last of a list of amounts.
    return get_text_list([money(prize, terms.unit) for prize in terms.prizes], gettext("and"))
