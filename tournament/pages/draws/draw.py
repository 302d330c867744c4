"""A draw replayed in pictures and words."""

from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from forecasting.receipts.canonical import sha256
from forecasting.receipts.records import FINAL
from forecasting.rules.knockout import Knockout, schedule
from forecasting.selection import TotalLossRule
from forecasting.units import WORST
from tournament.draws.models import Draw
from tournament.pages.access import Visit, page_of, tournament_page
from tournament.pages.formatting import loss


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


def ranking_rows(draw: Draw, start: int, stop: int) -> list[Place]:
    numbers = draw.ranking[start:stop].tolist()
    tallies, awards = draw.tally, draw.awards
    names, coins = draw.tournament.entries.names(numbers), draw.highlights.get("coins", [])
    counts_loss = issubclass(draw.tournament.terms.rule_class, TotalLossRule)
    rows = []
    for index, number in enumerate(numbers, start):
        tally = (
            "–"
            if not len(tallies)
            else loss(tallies[index] / WORST)
            if counts_loss
            else str(tallies[index])
        )
        held, tossed = coins[index] if index < len(coins) else (None, "")
        award = int(awards[index]) if index < len(awards) else 0
        rows.append(Place(index + 1, number, names[number], tally, held, tossed, award))
    return rows


def _lottery_rows(draw: Draw) -> list[dict[str, Any]]:
    lotteries = draw.highlights.get("lotteries", [])
    names = draw.tournament.entries.names([entry for _, entry, _, _ in lotteries])
    events = draw.tournament.events.filter(number__in=[number for number, *_ in lotteries])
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
        for number, entry, held_loss, hit in lotteries
    ]


@tournament_page
def show(visit: Visit, label: str) -> HttpResponse:
    draw = find_draw(visit, label)
    page = page_of(visit.request, range(draw.pool_size))
    records = visit.tournament.ledger.filter(event_number=draw.number)
    seqs = dict(
        records.filter(kind__in=["event", "inputs", "draw"])
        .order_by("seq")
        .values_list("kind", "seq")
    )
    is_knockout = visit.tournament.terms.rule_class is Knockout
    return visit.render(
        "draws/draw.html",
        draw=draw,
        page=page,
        places=ranking_rows(draw, max(0, page.start_index() - 1), page.end_index()),
        lotteries=_lottery_rows(draw),
        stages=schedule(draw.lottery_count, draw.pool_size) if is_knockout else [],
        secret=draw.secret.hex(),
        commitment=sha256(draw.secret),
        seqs={"event": 1} | seqs,
    )
