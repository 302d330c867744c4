"""The public ledger."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from forecasting.receipts import records
from forecasting.units import moment_of
from tournament.pages.access import Visit, page_of, query, tournament_page

_SHOWN_CHARACTERS = 20_000
KIND_WORDS = {
    "tournament": "Tournament founded, with the final draw's commitment",
    "terms": "Rules set",
    "entries": "Entries admitted",
    "exclusion": "Entry excluded",
    "event": "Published, with its draw's commitment",
    "withdrawal": "Withdrawn before it opened",
    "edit": "Edited",
    "close": "Closed: the counted forecasts",
    "resolution": "Result and losses",
    "upgrade": "Truecast was upgraded",
    "admission": "Applicants admitted",
    "pass": "A prize passed down the ranking",
    "final": "Standings frozen",
    "inputs": "Draw's inputs announced",
    "draw": "Draw held, secret revealed",
}


@tournament_page
def browse(visit: Visit) -> HttpResponse:
    listed = visit.tournament.ledger.defer("line").order_by("-seq")
    number = query(visit.request, "event")
    if number.isascii() and number.isdigit():
        listed = listed.filter(event_number=int(number))
    page = page_of(visit.request, listed)
    return visit.render(
        "ledger/ledger.html", page=page, rows=[(row, KIND_WORDS[row.kind]) for row in page]
    )


@tournament_page
def record(visit: Visit, seq: int) -> HttpResponse:
    row, own = get_object_or_404(visit.tournament.ledger, seq=seq), []
    event = visit.tournament.events.filter(number=row.event_number or 0, is_published=True).first()
    if event and visit.entry and row.kind == "close":
        body = row.record.body
        assert isinstance(body, records.Closed)
        values = event.question.stack(body.forecasts)
        own = [
            (
                place,
                moment_of(body.times[place]),
                values[place],
                body.forecasts[place],
            )
            for place, entry in enumerate(body.entries)
            if entry == visit.entry.number
        ]
    is_cut = len(row.line) > _SHOWN_CHARACTERS
    return visit.render(
        "ledger/record.html",
        row=row,
        words=KIND_WORDS[row.kind],
        event=event,
        own=own,
        start=row.line[:_SHOWN_CHARACTERS],
        is_cut=is_cut,
    )
