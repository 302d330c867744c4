"""A chart as a file. It is drawn when it is asked for, since its names depend on the reader."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from django.http import Http404, HttpResponse
from django.utils.translation import get_language, get_language_info

from tournament.pages.attachments import attachment_headers
from tournament.pages.language import answer_in_english
from tournament.pages.report import tables
from tournament.pages.report.contents import MEDIA_TYPES, Exhibit
from tournament.transfer.csv_writing import as_csv


def drawing() -> ModuleType:
    return import_module("tournament.pages.report.pictures")  # few processes need matplotlib


def choose_language_for(ending: str) -> None:
    """A PNG is in English if its font lacks the reader's script. An SVG uses the reader's fonts."""
    own_name = get_language_info(get_language() or "en")["name_local"]
    if ending == "png" and not drawing().is_drawable(own_name):
        answer_in_english()


def add_links(exhibits: dict[str, Exhibit], folder: str, filters: str = "") -> None:
    for key, exhibit in exhibits.items():
        if exhibit.chart:
            exhibit.links = [
                (ending.upper(), f"{key}.{ending}", f"{folder}{key}.{ending}{filters}")
                for ending in MEDIA_TYPES
            ]


def as_file(key: str, ending: str, chunks: Iterable[bytes]) -> HttpResponse:
    headers = attachment_headers(f"{key}.{ending}")
    return HttpResponse(b"".join(chunks), MEDIA_TYPES[ending], headers=headers)


def chart_file(exhibits: dict[str, Exhibit], key: str, ending: str, source: str) -> HttpResponse:
    chart = exhibits[key].chart if key in exhibits else None
    if not chart or ending not in MEDIA_TYPES:
        raise Http404
    if ending == "csv":
        return as_file(key, ending, as_csv(tables.of_chart(chart)))
    return as_file(key, ending, drawing().pictures(chart, source, ending))
