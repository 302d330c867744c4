"""A tournament's tables. Each has the entry and event numbers, so that they join.

Each query fetches a bounded page and ends before a row is yielded, so a slow download holds
neither memory nor a cursor.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from forecasting.batches import batched
from forecasting.files.exported import additions_cell
from forecasting.files.lists import joined
from forecasting.files.text import fold
from forecasting.questions import Continuous, Discrete, MultipleChoice, Question
from forecasting.scoring import widened
from forecasting.units import WORST, Ints, amount_of, moment_of
from tournament.events.models import LONG_TEXTS, Event
from tournament.events.status import Status
from tournament.forecasts.models import Forecast
from tournament.grades.full_table import gradebook_rows
from tournament.prices.history import price_histories
from tournament.resolution.models import Settlement
from tournament.standings.leaderboard import Leaderboard, leaderboard_of
from tournament.standings.payouts import addresses_of, payouts_of
from tournament.tournaments.models import Tournament
from tournament.transfer.csv_writing import Rows
from tournament.visibility import organisers_reasons, public_reasons

_PAGE = 1000
_LEADERBOARD = {
    "rank": "rank",
    "entry": "entry",
    "expert": "name",
    **{name: name for name in ("mean_loss", "answered", "selected", "odds")},
    "bot": "is_bot",
    "eligible": "is_eligible",
    **{
        name: name
        for name in ("bankroll", "paid_today", "answered_loss", "crowd_score", "coverage")
    },
    "place": "place",
    "skill": "skill",
}
"""Each column's field of a `Standing`."""


def _pages(
    rows: QuerySet[Any, Any], key: str, *fields: str, size: int = _PAGE
) -> Iterator[list[Any]]:
    """Tuples of `key` and `fields`, in the order of the key."""
    last = 0
    while page := list(
        rows.filter(**{f"{key}__gt": last}).order_by(key).values_list(key, *fields)[:size]
    ):
        yield page
        if len(page) < size:
            return
        last = page[-1][0]


def _events(events: QuerySet[Event], size: int = 200) -> Iterator[Event]:
    for page in _pages(events, "number", size=size):
        yield from list(events.filter(number__range=(page[0][0], page[-1][0])).order_by("number"))


def _briefly(events: QuerySet[Event]) -> Iterator[Event]:
    return _events(events.defer(*LONG_TEXTS))


def _entrants(tournament: Tournament, key: str) -> dict[int, tuple[int, str]]:
    """The number and name of each who is listed, by `key`."""
    pages = _pages(tournament.entries.listed(), "number", key, "name", size=10 * _PAGE)
    return {found: (number, name) for page in pages for number, found, name in page}


def leaderboard_rows(board: Leaderboard) -> Rows:
    yield *_LEADERBOARD, "skill_low", "skill_high"
    cells = attrgetter(*_LEADERBOARD.values())
    for numbers in batched(board.order().tolist(), _PAGE):
        yield from (cells(row) + (row.skill_interval or (None,) * 2) for row in board.rows(numbers))


def payout_rows(tournament: Tournament, *, with_addresses: bool = False) -> Rows:
    header = "entry", "expert", "place", "fees", "prize", "total", "unit", "rank"
    yield *header, *["address"] * with_addresses, "leaderboard_place"
    board, unit = leaderboard_of(tournament), tournament.terms.unit
    addresses = addresses_of(tournament) if with_addresses else {}
    for line in payouts_of(tournament).lines:
        amounts = map(amount_of, (line.fees, line.prize, line.total))
        cells = line.entry, line.name, line.place, *amounts, unit, board.rank_of(line.entry)
        yield *cells, *[addresses.get(line.entry)] * with_addresses, board.place_of(line.entry)


def _event_cells(event: Event) -> dict[str, object]:
    question = event.question
    scale = question if isinstance(question, Continuous) else None
    options = question.options if isinstance(question, MultipleChoice) else ()
    # Where an option is itself called so, only the status can say it.
    says_annulled = event.resolution == Status.ANNULLED and "annulled" not in map(fold, options)
    return {
        "event": event.number,
        "title": event.title,
        "type": event.kind,
        "options": joined(options),
        "opens_at": event.opens_at,
        "closes_at": event.closes_at,
        "due_at": event.due_at,
        "outcome": "annulled" if says_annulled else event.outcome,
        "known_at": event.known_at,
        "group": event.group,
        "tags": joined(event.tags),
        "unit": event.unit,
        "range_min": scale and scale.low,
        "range_max": scale and scale.high,
        "log_scale": scale and scale.log,
        "description": event.description,
        "criteria": event.criteria,
        "status": event.status,
        "scheduled_close": event.scheduled_close,
        "grid": scale.is_on_grid if scale and not isinstance(scale, Discrete) else None,
        "key": event.key,
        "condition_event": event.condition_event,
        "condition_outcome": event.condition_outcome,
        "reveals_at": event.reveal,
        "added_options": additions_cell(question),
        "tournament_scoring": event.tournament.terms.scoring,
        "blind_share": blind.share if (blind := event.blind_part) else None,
    }


_EVENT_HEADER = """
    event title type options opens_at closes_at due_at outcome known_at group tags unit
    range_min range_max log_scale description criteria status scheduled_close grid
    key condition_event condition_outcome reveals_at added_options tournament_scoring blind_share
""".split()


def event_rows(tournament: Tournament) -> Rows:
    yield _EVENT_HEADER
    for event in _events(tournament.events.published(), size=20):
        yield map(_event_cells(event).__getitem__, _EVENT_HEADER)


def _stated(question: Question, forecasts: Ints) -> Iterator[list[tuple[str, str, str, str]]]:
    """For each forecast, its rows of option, probability, cdf and curve."""
    for forecast, chances in zip(
        forecasts, question.probabilities(forecasts).tolist(), strict=True
    ):
        texts = [f"{chance:.6f}" for chance in chances]
        if isinstance(question, Continuous):
            yield [
                ("", "", "|".join(texts), "" if question.is_on_grid else question.exact(forecast))
            ]
        else:
            options = question.options if isinstance(question, MultipleChoice) else ("",)
            yield [(option, text, "", "") for option, text in zip(options, texts, strict=True)]


def forecast_rows(tournament: Tournament) -> Rows:
    """Closed events only, whoever asks."""
    yield "expert", "event", "option", "probability", "submitted_at", "cdf", "entry", "curve"
    entrants = _entrants(tournament, "id")
    for event in _briefly(tournament.events.filter(summary__forecasts__gt=0)):
        question, unsealed = event.question, Forecast.objects.unsealed().filter(event=event)
        for page in _pages(
            unsealed, "id", "entry", "at", "values", size=max(100, 2 * _PAGE // question.width)
        ):
            page = [row for row in page if row[1] in entrants]
            stated = _stated(question, question.stack([values for *_, values in page]))
            for (_, entry, at, _), rows in zip(page, stated, strict=True):
                number, name = entrants[entry]
                for option, probability, cdf, curve in rows:
                    yield name, event.number, option, probability, moment_of(at), cdf, number, curve


def loss_rows(tournament: Tournament) -> Rows:
    """Those who gave no forecast have the uninformed loss, and `answered` is false."""
    yield "entry", "expert", "event", "loss", "answered"
    entrants = _entrants(tournament, "number")
    for event in _briefly(tournament.events.filter(resolution=Status.RESOLVED)):
        results = Settlement.objects.scoring().filter(event=event)
        for row, forecasters in results.values_list("losses", "event__summary__forecasters"):
            losses = (widened(row, max(len(row) - 1, *entrants, 0)) / WORST).tolist()
            answered = set(forecasters.tolist())
            asked: Iterable[int] = entrants
            if tournament.terms.asks_one_expert:
                asked = event.asked_entries().values_list("number", flat=True)
            for number in filter(entrants.__contains__, asked):
                yield number, entrants[number][1], event.number, losses[number], number in answered


def reason_rows(tournament: Tournament, *, for_organisers: bool = False) -> Rows:
    more = ("kind", "edited_at", "is_hidden") * for_organisers
    yield "entry", "expert", "event", "written_at", "reason", *more
    entrants = _entrants(tournament, "expert")
    reasons = (organisers_reasons if for_organisers else public_reasons)(tournament)
    columns = "author", "event__number", "written_at", "text", *more
    for page in _pages(reasons, "id", *columns, size=50):
        for _, author, *cells in page:
            if author in entrants:
                yield *entrants[author], *cells


def missing_reason_rows(tournament: Tournament) -> Rows:
    """Who forecast a closed event, and has no reason on it."""
    yield "entry", "expert", "event"
    entrants, reasons = _entrants(tournament, "number"), organisers_reasons(tournament)
    numbers = dict(tournament.entries.values_list("expert", "number"))
    for event in _briefly(tournament.events.filter(summary__forecasts__gt=0)):
        authors = reasons.filter(event=event).values_list("author", flat=True)
        explained = {numbers[author] for author in authors}
        for number in event.summary.forecasters.tolist():
            if number in entrants and number not in explained:
                yield *entrants[number], event.number


def price_rows(tournament: Tournament) -> Rows:
    """A number's or a date's price is a distribution, in `cdf`."""
    yield "event", "at", "option", "price", "cdf"
    priced = tournament.events.published().filter(price__point_count__gt=0)
    events = _events(priced.only("tournament", "number", "question_json"))
    for event, points in price_histories(events):
        question = event.question
        options = question.options if isinstance(question, MultipleChoice) else ("",)
        for at, chances in points:
            if isinstance(question, Continuous):
                yield event.number, at, "", "", "|".join(f"{chance:g}" for chance in chances)
            else:
                yield from (
                    (event.number, at, *pair, "") for pair in zip(options, chances, strict=True)
                )


TABLES: dict[str, Callable[[Tournament], Rows]] = {
    "leaderboard": lambda tournament: leaderboard_rows(leaderboard_of(tournament)),
    "payouts": payout_rows,
    "events": event_rows,
    "forecasts": forecast_rows,
    "losses": loss_rows,
    "reasons": reason_rows,
    "prices": price_rows,
}
ORGANISERS_TABLES: dict[str, Callable[[Tournament], Rows]] = {
    **TABLES,
    "payouts": partial(payout_rows, with_addresses=True),
    "reasons": partial(reason_rows, for_organisers=True),
    "missing-reasons": missing_reason_rows,
    "gradebook": gradebook_rows,
}
