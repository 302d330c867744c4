"""The report card, as a part of an expert's pages and as files."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from forecasting.report import sentences
from forecasting.report.wording import say
from tournament.entries.models import Entry
from tournament.machinery.errors import TryLater
from tournament.machinery.rates import heavy
from tournament.pages.access import Visit, tournament_page
from tournament.pages.report import contents
from tournament.pages.report.downloads import (
    add_links,
    as_file,
    chart_file,
    choose_language_for,
    drawing,
)
from tournament.reports.asking import NotReady
from tournament.reports.reading import read_card
from tournament.visibility import require_shown


def card_part(
    request: HttpRequest, name: str, entries: list[Entry], folder: str = ""
) -> dict[str, object]:
    """For report/site/card.html. `folder` is the address under which its files are, if any."""
    try:
        card, is_current, has_rivals = read_card(request, entries)
    except TryLater:  # the rest of the page is still worth having
        return {"is_waiting": True}
    if not card:
        return {"is_waiting": not is_current}
    shown = contents.card_exhibits(card, has_rivals=has_rivals)
    if folder and is_current:
        add_links(shown, folder)
    part = contents.of_card(card, lambda _: name, shown, has_rivals=has_rivals)
    picture = f"{folder}card.png" if folder and has_rivals and card.experts > 1 else None
    return part | {"is_waiting": not is_current, "picture": picture}


@tournament_page
@heavy
def download(visit: Visit, number: int, key: str, ending: str) -> HttpResponse:
    require_shown(visit.role, number)
    entry = get_object_or_404(visit.tournament.entries.listed(), number=number)
    card, is_current, has_rivals = read_card(visit.request, [entry])
    # A site that shows a shared link asks only once, so it gets the last card that was made.
    is_shared = key == "card" and ending in ("png", "svg") and has_rivals
    if card and is_shared:
        choose_language_for(ending)
        name, title = entry.name, visit.tournament.title
        if ending == "png":  # beside a link, whose text has both in any script
            name = name if drawing().is_drawable(name) else say("entry", number=str(number))
            title = title if drawing().is_drawable(title) else ""
        place = say("share_place", place=card.row.rating.place, experts=card.experts)
        lines = sentences.to_share(card)
        return as_file(key, ending, [drawing().share_card(name, title, place, lines, ending)])
    if not is_current:
        raise NotReady
    if not card:
        raise Http404
    choose_language_for(ending)
    exhibits = contents.card_exhibits(card, has_rivals=has_rivals)
    return chart_file(exhibits, key, ending, f"{entry.name}, {visit.tournament.title}")
