"""The report, or one card, as a file that needs no network. It needs no site either."""

import base64
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.template import Context, Engine

from forecasting.errors import InvalidInput
from forecasting.report.results import Card, Report
from forecasting.report.sentences import Names
from tournament.pages.report import contents, tables
from tournament.pages.report.pictures import pictures
from tournament.transfer.csv_writing import as_csv

_PACKAGE = Path(__file__).parents[2]
_STATIC = _PACKAGE / "static" / "truecast"
_STYLES = ("base.css", "parts.css", "charts.css", "report.css")


def of_report(
    title: str, report: Report, cards: Sequence[Card], names: Names, compared: str = ""
) -> str:
    shown = contents.exhibits(report.summary, names)
    _add_downloads(shown, title)
    return _page(
        title,
        report=contents.of_summary(report.summary, names, shown),
        compared=compared,
        experts=contents.expert_lines(report.experts, names),
        experts_csv=_address("csv", as_csv(tables.of_experts(report.experts, names))),
        events=contents.event_lines(report.events),
        events_csv=_address("csv", as_csv(tables.of_events(report.events))),
        cards=[contents.of_card(card, names, contents.card_exhibits(card)) for card in cards],
    )


def of_card(title: str, card: Card, names: Names, compared: str = "") -> str:
    shown = contents.card_exhibits(card)
    _add_downloads(shown, f"{names(card.row.rating.side.number)}, {title}")
    return _page(title, card=contents.of_card(card, names, shown), compared=compared)


def _address(ending: str, chunks: Iterable[bytes]) -> str:
    return (
        f"data:{contents.MEDIA_TYPES[ending]};base64,{base64.b64encode(b''.join(chunks)).decode()}"
    )


def _add_downloads(exhibits: dict[str, contents.Exhibit], source: str) -> None:
    for key, exhibit in exhibits.items():
        if exhibit.chart:
            drawn = pictures(exhibit.chart, source, "svg", "png")
            files: dict[str, Iterable[bytes]] = {"svg": [next(drawn)]}
            with suppress(InvalidInput):  # only the SVG can have all its letters
                files["png"] = [next(drawn)]
            files["csv"] = as_csv(tables.of_chart(exhibit.chart))
            exhibit.links = [
                (ending.upper(), f"{key}.{ending}", _address(ending, chunks))
                for ending, chunks in files.items()
            ]


def _page(title: str, **parts: object) -> str:
    if not settings.configured:
        settings.configure(USE_I18N=False)  # the templates are the site's, and ask for a language
    engine = Engine(
        # A wheel has the templates in the package, and a clone beside it.
        dirs=[str(_PACKAGE / "templates"), str(_PACKAGE.parent / "templates")],
        builtins=["django.templatetags.i18n", "django.templatetags.l10n"],
    )
    styles = "".join((_STATIC / name).read_text("utf-8") for name in _STYLES)
    context = {
        "title": title,
        "styles": re.sub(r"@font-face \{.*?\}", "", styles),
        "script": (_STATIC / "chart.js").read_text("utf-8"),
        **parts,
    }
    template = engine.get_template("report/one_file.html")
    return template.render(Context(context, use_l10n=False, use_tz=False))
