"""The public ledger."""

from collections.abc import Sequence
from typing import Any

from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext, gettext_noop

from forecasting.receipts import records
from tournament.forecasts.models import Forecast
from tournament.ledger.models import LedgerRecord
from tournament.pages.access import Visit, page_of, query, tournament_page
from tournament.pages.draws.own_records import own_records
from tournament.tournaments.models import Tournament
from tournament.visibility import public_records, require_record

_SHOWN_CHARACTERS = 20_000
_READ_CHARACTERS = 1_000_000
_WITH_REASONS = "exclusion", "merge", "edit", "options", "again", "resolution", "final", "pass"
_KIND_WORDS = {
    "tournament": gettext_noop("Tournament founded"),
    "upgrade": gettext_noop("Truecast upgraded, with a newer format from here on"),
    "terms": gettext_noop("Rules set"),
    "entries": gettext_noop("Entries added"),
    "admission": gettext_noop("Applicants admitted"),
    "import": gettext_noop("Forecasts imported"),
    "exclusion": gettext_noop("Entry excluded"),
    "merge": gettext_noop("Two entries merged"),
    "event": gettext_noop("Published"),
    "withdrawal": gettext_noop("Withdrawn before it opened"),
    "edit": gettext_noop("Edited"),
    "options": gettext_noop("Options added"),
    "again": gettext_noop("Asked again, in place of an annulled event"),
    "close": gettext_noop("Closed, and its forecasts recorded"),
    "final": gettext_noop("Standings frozen for the final"),
    "inputs": gettext_noop("Draw prepared"),
    "draw": gettext_noop("Draw held"),
    "pass": gettext_noop("Prize passed down the ranking"),
}
_RESULT_WORDS = {
    "resolved": gettext_noop("Resolved"),
    "void": gettext_noop("Void, as the outcome was known before the close"),
    "annulled": gettext_noop("Annulled, so it counts for nobody"),
    "taken_back": gettext_noop("Result taken back"),
}
_CORRECTION_WORDS = _RESULT_WORDS | {
    "resolved": gettext_noop("Result corrected"),
    "void": gettext_noop("Corrected to void"),
}


def _in_words(tournament: Tournament, rows: Sequence[LedgerRecord]) -> list[str]:
    """A result that replaces another is a correction."""
    numbers = {row.event_number for row in rows if row.status}
    results = tournament.ledger.filter(kind="resolution", event_number__in=numbers)
    settled: dict[int | None, bool] = {}
    words = {}
    for seq, number, status in results.order_by("seq").values_list("seq", "event_number", "status"):
        words[seq] = (_CORRECTION_WORDS if settled.get(number) else _RESULT_WORDS)[status]
        settled[number] = status != "taken_back"
    return [gettext(words.get(row.seq) or _KIND_WORDS[row.kind]) for row in rows]


@tournament_page
def browse(visit: Visit) -> HttpResponse:
    if not visit.role.sees_everyone:
        return own_records(visit)
    listed = visit.tournament.ledger.defer("line").order_by("-seq")
    number = query(visit.request, "event")
    if number.isascii() and number.isdigit():
        listed = listed.filter(event_number=int(number))
    page = page_of(visit.request, listed)
    rows = list(page)
    events = visit.tournament.events.published().filter(number__in={it.event_number for it in rows})
    titles: dict[int | None, str] = dict(events.values_list("number", "title"))
    described = zip(rows, _in_words(visit.tournament, rows), strict=True)
    return visit.render(
        "ledger/ledger.html",
        public_records=public_records(visit.tournament),
        page=page,
        rows=[(row, words, titles.get(row.event_number)) for row, words in described],
    )


@tournament_page
def record(visit: Visit, seq: int) -> HttpResponse:
    rows = visit.tournament.ledger.defer("line").annotate(start=Left("line", _SHOWN_CHARACTERS))
    row = get_object_or_404(rows, seq=seq)
    require_record(visit.role, seq)
    event = visit.tournament.events.published().filter(number=row.event_number or 0).first()
    details: dict[str, Any] = {}
    if event and visit.entry and row.kind == "close":
        own = Forecast.objects.filter(entry=visit.entry).counted(event).first()
        details = {"own": own, "listed": own and event.question.listed(own.values[None])[0]}
    elif row.kind in _WITH_REASONS and row.size <= _READ_CHARACTERS:
        body = row.record.body
        reason = records.in_readers_language(records.reason_in_words(body))
        details = {"body": body, "reason": reason}
    return visit.render(
        "ledger/record.html",
        row=row,
        words=_in_words(visit.tournament, [row])[0],
        event=event,
        is_cut=row.size > _SHOWN_CHARACTERS,
        **details,
    )
