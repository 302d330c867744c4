"""Mail about draws, results and prizes.

Thousands of mails are written outside any transaction, so that no forecast waits for them. Their
keys make it safe to write them again after a crash.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext, ngettext

from forecasting.receipts.receipt import final_uses_beacon, prizes_after
from forecasting.receipts.records import FINAL
from tournament.draws.models import Draw
from tournament.draws.prizes import passes_of
from tournament.machinery.leases import leased
from tournament.notices.cursors import advance, cursors_with_news, due, mark_told
from tournament.notices.models import Cursor, PendingNotice
from tournament.notices.recipients import MOST_LISTED, recipients
from tournament.notices.results import Result, results_in
from tournament.outbox.models import Mail
from tournament.outbox.posting import Letter, in_each_language, post, write_letter
from tournament.outbox.subscriptions import MailKind
from tournament.prices.bankrolls import gains_on
from tournament.resolution.models import CloseSummary
from tournament.standings.leaderboard import leaderboard_of
from tournament.standings.payouts import payouts_of
from tournament.tournaments.models import Tournament

CONSUMER = "mail"

_KINDS = ("inputs", "resolution", "final", "pass")


def write_news() -> None:
    """Without mail this only moves the cursors, so setting it up later sends no backlog."""
    for cursor in cursors_with_news(CONSUMER):
        with leased(Cursor.objects.filter(pk=cursor.pk)):
            _tell(cursor)  # what a crash left comes first, and so gets the same keys
            advance(cursor, _KINDS if settings.SENDS_MAIL else ())
            _tell(cursor)


def _tell(cursor: Cursor) -> None:
    tournament, items = cursor.tournament, due(cursor)
    if settled := [item for item in items if item.kind == "resolution"]:
        post(_results(tournament, results_in(cursor, settled), _key(settled[0])))
        mark_told(settled)
    for item in items:
        if item.kind != "resolution" and (mails := _mails(tournament, item)) is not None:
            post(mails)
            mark_told([item])


def _key(item: PendingNotice) -> str:
    return f"news/{item.cursor_id}/{item.seq}"


def _mails(tournament: Tournament, item: PendingNotice) -> Iterable[Mail] | None:
    """None for a draw that is not yet held. Holding a secret one adds nothing to the ledger."""
    if item.kind == "final":
        return _finalised(tournament, item) if final_uses_beacon(tournament.terms) else []
    draw = tournament.draws.get(number=item.event_number or FINAL)
    if not draw.is_held:
        return None
    if item.kind == "pass":
        return _passed_on(draw, item)
    return _final_draw(draw, item) if draw.is_final else _selection(draw, item)


def _results(tournament: Tournament, results: Sequence[Result], key: str) -> Iterator[Mail]:
    """One mail for each expert, of the events that they forecast."""
    answered = np.zeros((tournament.entry_count + 1, len(results)), dtype=np.bool_)
    for place, result in enumerate(results):
        for summary in CloseSummary.objects.filter(event=result.event).only("forecasters"):
            answered[summary.forecasters, place] = True

    @cache
    def gains_at(place: int) -> dict[int, float]:
        return gains_on(results[place].event) or {}

    def about(entry: int, places: list[int]) -> Letter:
        first = results[places[0]]
        count = len(places)
        if count > 1:
            several = ngettext(
                "Results of %(count)d event in %(title)s",
                "Results of %(count)d events in %(title)s",
                count,
            )
            subject = several % {"count": count, "title": tournament.title}
        else:
            one = (
                gettext("Correction: %(title)s")
                if first.is_correction
                else gettext("Result: %(title)s")
            )
            subject = one % {"title": first.event.title}
        return write_letter(
            subject,
            "results",
            tournament=tournament,
            results=[(results[it], gains_at(it).get(entry)) for it in places[:MOST_LISTED]],
            more=max(0, len(places) - MOST_LISTED),
        )

    for it in recipients(tournament, MailKind.RESULTS):
        if places := np.flatnonzero(answered[it.entry]).tolist():
            with translation.override(it.language):
                letter = about(it.entry, places)
            yield it.mail(letter, key)


def _selection(draw: Draw, item: PendingNotice) -> Iterator[Mail]:
    """Being selected is news only where it asks for a forecast, or pays a fee."""
    assert draw.event
    if not (draw.tournament.is_bandit or draw.fee):
        return
    for it in recipients(draw.tournament, MailKind.SELECTIONS, pk=draw.selected_id or 0):
        with translation.override(it.language):
            subject = gettext("You were selected: %(title)s") % {"title": draw.event.title}
            letter = write_letter(subject, "selected", draw=draw, event=draw.event)
        yield it.mail(letter, _key(item))


def _final_hash(tournament: Tournament) -> str:
    return tournament.ledger.values_list("hash", flat=True).get(event_number=None, kind="final")


def _finalised(tournament: Tournament, item: PendingNotice) -> Iterator[Mail]:
    """It pins the beacon's round before that is due."""
    head = _final_hash(tournament)

    @in_each_language
    def letter() -> Letter:
        subject = gettext("%(title)s is finalised") % {"title": tournament.title}
        return write_letter(subject, "finalised", tournament=tournament, head=head)

    for it in recipients(tournament, MailKind.RESULTS, is_waiting=False):
        yield it.mail(letter(it.language), _key(item))


def _final_draw(draw: Draw, item: PendingNotice) -> Iterator[Mail]:
    tournament, head = draw.tournament, _final_hash(draw.tournament)
    owed = {line.entry: line.total for line in payouts_of(tournament).lines}
    board = leaderboard_of(tournament)
    willing = {it.entry: it for it in recipients(tournament, MailKind.RESULTS)}
    for entrant in recipients(tournament, is_waiting=False):
        # Mail about a prize cannot be turned off.
        if it := entrant if entrant.entry in owed else willing.get(entrant.entry):
            with translation.override(it.language):
                letter = write_letter(
                    gettext("The final results of %(title)s") % {"title": tournament.title},
                    "final",
                    tournament=tournament,
                    place=board.place_of(it.entry),
                    owed=owed.get(it.entry),
                    head=head,
                )
            yield it.mail(letter, _key(item))


def _passed_on(final: Draw, item: PendingNotice) -> Iterator[Mail]:
    tournament = final.tournament
    earlier = tournament.ledger.filter(event_number=None, kind="pass", seq__lt=item.seq).count()
    passed = [each.entry for each in passes_of(tournament)]
    before, after = (
        prizes_after(final.outcome, tournament.terms.prize_kind, passed[:count])
        for count in (earlier, earlier + 1)
    )
    for it in recipients(tournament):
        if (prize := after.get(it.entry, 0)) != before.get(it.entry, 0):
            with translation.override(it.language):
                subject = gettext("Your prize in %(title)s has changed") % {
                    "title": tournament.title
                }
                letter = write_letter(subject, "passed", tournament=tournament, prize=prize)
            yield it.mail(letter, _key(item))
