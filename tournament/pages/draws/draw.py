"""A draw replayed in pictures and words."""

from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from forecasting.language import numerals, whole
from forecasting.receipts.beacon import due_at
from forecasting.receipts.canonical import sha256
from forecasting.receipts.records import FINAL
from forecasting.rule_words import in_words
from forecasting.rules.knockout import Knockout, schedule
from forecasting.selection import TotalLossRule
from forecasting.units import CERTAIN, WORST
from tournament.draws.models import Draw
from tournament.draws.prizes import passes_of, prizes_of
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.formatting import loss, points
from tournament.visibility import require_everyone


class Place(NamedTuple):
    place: int
    entry: int
    name: str
    tally: str
    held: int | None
    coins: str
    award: int


def find_draw(visit: Visit, label: str) -> Draw:
    draws = visit.tournament.draws.public().select_related("event", "selected")
    return get_object_or_404(draws, number=FINAL if label == "final" else int(label))


def _tally_in_words(draw: Draw, place: int) -> str:
    if not draw.has_tally:
        return ""
    tally = int(draw.tally[place])
    if draw.is_market:
        return points(tally / 100)
    return loss(tally / WORST) if issubclass(draw.rule_class, TotalLossRule) else whole(tally)


def _places(draw: Draw, start: int, stop: int) -> list[Place]:
    numbers = draw.ranking[start:stop].tolist()
    names, coins = draw.tournament.entries.names(numbers), draw.highlights.get("coins", [])
    prizes = prizes_of(draw) if draw.awards.size else {}
    rows = []
    for index, number in enumerate(numbers, start):
        held, tossed = coins[index] if index < len(coins) else (None, "")
        tally, award = _tally_in_words(draw, index), prizes.get(number, 0)
        rows.append(Place(index + 1, number, names[number], tally, held, tossed, award))
    return rows


def _trial_rows(draw: Draw) -> list[dict[str, Any]]:
    trials = draw.highlights.get("lotteries", [])
    names = draw.tournament.entries.names([entry for _, entry, _, _ in trials])
    events = draw.tournament.events.filter(number__in=[number for number, *_ in trials])
    titles = {
        number: group or title
        for number, title, group in events.values_list("number", "title", "group")
    }
    return [
        {
            "event": number,
            "title": titles[number],
            "name": names[entry],
            "loss": held_loss,
            "hit": hit,
        }
        for number, entry, held_loss, hit in trials
    ]


@tournament_page
def show(visit: Visit, label: str) -> HttpResponse:
    require_everyone(visit.role)
    draw = find_draw(visit, label)
    page = page_of(visit.request, range(draw.pool_size))
    records = visit.tournament.ledger.filter(event_number=draw.number)
    seqs = dict(
        records.filter(kind__in=["event", "inputs", "draw"])
        .order_by("seq")
        .values_list("kind", "seq")
    )
    passes, terms = passes_of(visit.tournament) if draw.is_final else [], visit.tournament.terms
    names = visit.tournament.entries.names([each.entry for each in passes])
    is_knockout = draw.rule_class is Knockout
    return visit.render(
        "draws/draw.html",
        draw=draw,
        page=page,
        places=_places(draw, max(0, page.start_index() - 1), page.end_index()),
        trials=_trial_rows(draw),
        stages=schedule(draw.trial_count, draw.pool_size) if is_knockout else [],
        passes=[(each, names[each.entry]) for each in passes],
        passed_names=names,
        stake=numerals(f"{terms.market.stake / CERTAIN:f}".rstrip("0")) if draw.is_market else "",
        rule=in_words(draw.rule_class),
        beacon_due=draw.beacon_round and due_at(draw.beacon_round),
        secret=draw.secret.hex(),
        commitment=sha256(draw.secret),
        seqs={"event": 1} | seqs,
    )
