"""Template filters and tags. Every template has them."""

from collections.abc import Sequence
from datetime import MAXYEAR, MINYEAR, datetime
from html import unescape
from typing import Any

import nh3
from django import template
from django.conf import settings
from django.http import HttpRequest
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext_lazy

from forecasting.language import numerals, percentage, whole
from forecasting.report.sentences import signed
from forecasting.units import CERTAIN, amount_of
from tournament.branding import identity
from tournament.machinery.markup import cleaned
from tournament.pages.charts import figure

register = template.Library()
register.filter(figure)
register.filter(numerals)
_UNITS = {
    31_557_600: ngettext_lazy("%(count)d year", "%(count)d years", "count"),
    2_629_800: ngettext_lazy("%(count)d month", "%(count)d months", "count"),
    86_400: ngettext_lazy("%(count)d day", "%(count)d days", "count"),
    3600: ngettext_lazy("%(count)d hour", "%(count)d hours", "count"),
    60: ngettext_lazy("%(count)d minute", "%(count)d minutes", "count"),
}


@register.filter
def mended(start_of_html: str) -> SafeString:
    return mark_safe(cleaned(start_of_html))


@register.filter
def first_words(html: str) -> str:
    """As one line of plain text."""
    words = unescape(nh3.clean(html[:4000], tags=set())).split()
    return Truncator(" ".join(words)).chars(200)


@register.filter
def percent(probability: float | None, digits: int = 1, *, aligned: bool = False) -> str:
    """Never rounds a chance to 0% or 100% unless it is exactly that.

    `aligned` keeps trailing zeros, for a column of figures.
    """
    if probability is None:
        return "–"
    text = f"{probability * 100:.{digits}f}"
    if 0 < probability < 1 and float(text) in (0, 100):
        step = 10.0**-digits
        return percentage(f"<{step:g}" if probability < 0.5 else f">{100 - step:g}")
    return percentage(text if aligned and 0 < probability < 1 else f"{float(text):g}")


@register.filter
def millionths(count: int) -> str:
    return percent(count / CERTAIN, 2)


@register.filter
def loss(value: float | None) -> str:
    return "–" if value is None else numerals(f"{value:.5f}")


@register.filter
def skill(value: float | None) -> str:
    return "–" if value is None else signed(value)


@register.filter
def points(amount: float | None) -> str:
    """A bankroll. One that has sunk is never 0."""
    if amount is None:
        return "–"
    if amount >= 9.95:
        return whole(amount)
    return numerals(f"{amount:.1f}" if amount >= 0.1 else "<0.1")


@register.filter
def gain(amount: float | None) -> str:
    if amount is None:
        return "–"
    return (
        ("+" if amount > 0 else "−") + points(max(0.1, abs(amount))) if abs(amount) >= 0.05 else "0"
    )


@register.filter
def count(number: int) -> str:
    return whole(number)


@register.filter
def total(amounts: Sequence[int]) -> int:
    return sum(amounts)


@register.filter
def money(hundredths: int, unit: str) -> str:
    amount = numerals(f"{amount_of(hundredths):,}".removesuffix(".00"))
    return amount + f"\N{NO-BREAK SPACE}{unit}".rstrip()


def local_time(moment: datetime) -> datetime:
    """A stored time in the first or the last year may not exist in another zone."""
    return timezone.localtime(moment) if MINYEAR < moment.year < MAXYEAR else moment


@register.filter
def day(moment: datetime) -> str:
    # Translators: a date, in the letters of Django's `date` filter.
    return dateformat.format(local_time(moment), gettext("j M Y"))


@register.filter
def day_and_time(moment: datetime) -> str:
    # Translators: a date and a time with its zone, in the letters of Django's `date` filter.
    return dateformat.format(local_time(moment), gettext("j M Y, H:i T"))


@register.filter
def when(moment: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(), day_and_time(moment))


@register.filter
def time_left(moment: datetime) -> str:
    seconds = (moment - timezone.now()).total_seconds()
    if seconds <= 0:
        return ""
    # One unit, and a small one: "29 days" and "40 hours" say more than "4 weeks" and "1 day".
    for size, words in _UNITS.items():
        if seconds >= 2 * size:
            return (words % {"count": int(seconds // size)}).replace(" ", "\N{NO-BREAK SPACE}")
    return gettext("under 2 minutes")


@register.filter
def button_tone(tags: Sequence[str] | None) -> str:
    """Our class for one of allauth's buttons."""
    if "danger" in (tags or ()):
        return "danger"
    return "quiet" if {"secondary", "outline"} & set(tags or ()) else ""


def site_url(request: HttpRequest) -> str:
    configured: str = settings.SITE_URL
    return configured or request.build_absolute_uri("/").rstrip("/")


@register.simple_tag(takes_context=True)
def site(context: dict[str, Any]) -> str:
    return site_url(context["request"])


@register.simple_tag(takes_context=True)
def tab(context: dict[str, Any], path: str, label: str) -> SafeString:
    """A link in a tournament's navigation; `path` is relative to the tournament."""
    base = context["tournament"].get_absolute_url()
    here = context["request"].path.removeprefix(base)
    is_current = here.startswith(path) if path else here == "" or here.startswith("e/")
    current = mark_safe(' aria-current="page"' * is_current)
    return format_html('<a href="{}"{}>{}</a>', base + path, current, label)


@register.simple_tag
def branding() -> identity.Branding:
    return identity.branding()


@register.simple_tag
def site_name() -> str:
    return identity.site_name()


@register.simple_tag
def setting(name: str) -> Any:
    return getattr(settings, name, None)
