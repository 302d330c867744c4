"""The organisers' log of who did what."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import msgspec
from django.http import HttpResponse

from tournament.activity.differences import Difference
from tournament.activity.models import Action
from tournament.events.history import past_changes, records_of_changes
from tournament.events.models import LONG_TEXTS
from tournament.pages.access import Visit, organiser_page, page_of
from tournament.pages.history.words import Told, lines_of, told
from tournament.tournaments.models import Tournament

_MOST_SHOWN = 5
"""Of the changes that one action made. It may have made one to each of a thousand events."""


@organiser_page
def activity(visit: Visit) -> HttpResponse:
    tournament = visit.tournament
    page = page_of(visit.request, tournament.actions.select_related("actor").order_by("-pk"))
    seqs = _changes_written(tournament, list(page))
    recorded = _told(tournament, {seq for each in seqs for seq in each[:_MOST_SHOWN]})
    rows = []
    for action, written in zip(page, seqs, strict=True):
        noted = _noted(action)
        shown = [*(recorded[seq] for seq in written[:_MOST_SHOWN]), *noted][:_MOST_SHOWN]
        rows.append((action, shown, len(written) + len(noted) - len(shown)))
    return visit.render("manage/activity.html", page=page, rows=rows)


def _changes_written(tournament: Tournament, actions: Sequence[Action]) -> list[list[int]]:
    spans = [action.seqs for action in actions if action.seqs]
    first, last = min((it[0] for it in spans), default=0), max((it[-1] for it in spans), default=0)
    between = records_of_changes(tournament).filter(seq__range=(first, last))
    changes = set(between.values_list("seq", flat=True))
    return [[seq for seq in action.seqs if seq in changes] for action in actions]


def _told(tournament: Tournament, seqs: set[int]) -> dict[int, Told]:
    numbers = tournament.ledger.filter(seq__in=seqs).values_list("event_number", flat=True)
    events = tournament.events.filter(number__in=set(filter(None, numbers))).defer(*LONG_TEXTS)
    by_number = {event.number: event for event in events}
    return {it.record.seq: told(it, by_number[it.event]) for it in past_changes(tournament, seqs)}


def _noted(action: Action) -> list[Told]:
    differences = msgspec.convert(action.differences, list[Difference])
    return [
        Told(event, [line for each in alike for line in lines_of(each)])
        for event, alike in groupby(differences, attrgetter("event"))
    ]
