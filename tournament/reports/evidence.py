"""What the site's reports are made from: resolved events, whose forecasts are all unsealed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
from django.db.models import Max

from forecasting.report.evidence import Entrant, Evidence, ResolvedEvent
from forecasting.scoring import Submissions
from forecasting.units import microseconds
from tournament.events.batches import batches
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.stretches import stretches_of
from tournament.experts.models import Expert
from tournament.forecasts.models import Forecast
from tournament.forecasts.reading import submissions_of
from tournament.prices.models import Price, PricePoint
from tournament.reports.scopes import WHOLE, Scope
from tournament.resolution.models import Settlement
from tournament.standings.skills import rated_entries
from tournament.standings.teams import members_of, teams_in
from tournament.tournaments.models import Tournament


def evidence_of(tournament: Tournament, scope: Scope) -> Evidence:
    if scope.others:
        return _together([tournament, *Tournament.objects.filter(pk__in=scope.others)])
    events = list(_events(tournament, scope))
    return Evidence(_entrants(tournament, scope), events, tournament.terms.market.stake)


def _entrants(tournament: Tournament, scope: Scope) -> list[Entrant]:
    """A field goes by its id, since its label and who may see it can change."""
    entries = rated_entries(tournament)
    if scope.who:
        entries = entries.filter(is_bot=scope.who == "bots")
    are_bots = dict(entries.values_list("number", "is_bot"))
    values: dict[int, dict[str, str]] = defaultdict(dict)
    kept = set() if scope.field else set(are_bots)
    for field in tournament.entrant_fields.order_by("-is_public", "pk"):
        if field.pk == scope.field:
            kept = are_bots.keys() & members_of(field, scope.value)
        for name, members in teams_in(field).values():
            for number in members:
                values[number][str(field.pk)] = name
    return [Entrant(number, are_bots[number], values[number]) for number in sorted(kept)]


def _events(tournament: Tournament, scope: Scope) -> Iterator[ResolvedEvent]:
    results = Settlement.objects.scoring().filter(event__tournament=tournament)
    settled = dict(results.values_list("event", "since"))
    resolved = scope.span.events(tournament).with_status("resolved").filter(is_unsealed=True)
    in_order = resolved.defer(*LONG_TEXTS).order_by("closes_at", "number")
    is_averaged, stretches = tournament.terms.scoring == "average", stretches_of(tournament)
    for some in batches(tournament, [event for event in in_order if event.pk in settled]):
        given = submissions_of(some, Forecast.objects.unsealed())
        prices = _price_histories(some) if is_averaged else _closing_prices(some)
        for event in some:
            yield ResolvedEvent(
                event.number,
                event.title,
                event.question,
                event.outcome,
                given[event.pk].before(microseconds(event.known_at) if event.known_at else None),
                event.group,
                tuple(event.tags),
                event.window(event.known_at) if is_averaged else None,
                prices.get(event.pk),
                microseconds(event.closes_at),
                microseconds(settled[event.pk]),
                1 if scope.shows_small_crowds else tournament.least_crowd,
                stretches.get(event.number),
            )


def _closing_prices(events: Sequence[Event]) -> dict[int, Submissions]:
    rows = Price.objects.filter(event__in=events, is_closing=True).values_list("event", "row")
    one = np.ones(1, np.int64)
    return {pk: Submissions(one, one, row[None]) for pk, row in rows if row.size}


def _price_histories(events: Sequence[Event]) -> dict[int, Submissions]:
    """A published history has nothing for a blind part, so there the market is run again."""
    questions = {event.pk: event.question for event in events}
    blind = [event for event in events if event.blind_part]
    points = PricePoint.objects.filter(event__in=events).order_by("event", "place")
    points = points.exclude(event__in=blind, event__price__was_live=True)
    found = defaultdict(list)
    for pk, at, row in points.values_list("event", "at", "row"):
        found[pk].append((at, row))
    return {
        pk: Submissions(
            np.ones(len(own), np.int64),
            np.array([at for at, _ in own], np.int64),
            questions[pk].stack([row for _, row in own]),
        )
        for pk, own in found.items()
    }


def _together(tournaments: Sequence[Tournament]) -> Evidence:
    """An account is one expert in all of them. Entries with none get numbers past the accounts'."""
    last = Expert.objects.aggregate(last=Max("pk", default=0))["last"]
    everyone, events = set(), []
    for tournament in tournaments:
        numbers = np.zeros(tournament.entry_count + 2, np.int64)
        for number, expert_id in rated_entries(tournament).values_list("number", "expert"):
            numbers[number] = expert_id or last + number
        last += tournament.entry_count
        everyone |= set(numbers.tolist())
        for event in _events(tournament, WHOLE):
            given = event.submissions
            theirs = numbers.take(given.entries, mode="clip")
            renumbered = Submissions.sorted(theirs, given.times, given.values)
            group = event.group and f"{tournament.pk} {event.group}"
            events.append(replace(event, submissions=renumbered, group=group))
    entrants = [Entrant(number) for number in sorted(everyone - {0})]
    return Evidence(entrants, sorted(events, key=attrgetter("closed")))
