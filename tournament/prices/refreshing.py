"""Bringing a tournament's bankrolls and closing prices up to date with its results."""

from django.db.models import F, Q

from forecasting.batches import Progress, no_progress
from forecasting.history import History
from tournament.draws.history import load_history
from tournament.forecasts.reading import submissions_of
from tournament.ledger.writing import writing
from tournament.prices.bankrolls import work_out_market
from tournament.prices.closing import Reader, price_closed_events
from tournament.prices.models import MarketState
from tournament.tournaments.models import Tournament

_FIGURES = [
    field.name
    for field in MarketState._meta.concrete_fields
    if field.name not in ("id", "tournament", "leased_until", "priced_version")
]


def tournaments_with_stale_markets() -> set[int]:
    is_fresh = Q(
        market_state__priced_version=F("results_version"),
        market_state__entry_count=F("entry_count"),
    )
    stale = Tournament.objects.filter(~is_fresh | Q(market_state=None), is_staged=False)
    return set(stale.values_list("pk", flat=True))


def refresh_market(
    tournament: Tournament,
    history: History | None = None,
    progress: Progress = no_progress,
    read: Reader = submissions_of,
) -> None:
    """A caller that has the events' forecasts at hand gives its own `read`."""
    stored = MarketState.objects.filter(tournament=tournament)
    version, entries = tournament.results_version, tournament.entry_count
    if stored.filter(priced_version=version, entry_count=entries).exists():
        return
    history = history or load_history(tournament)
    state = work_out_market(tournament, history)
    # On a copy, so that the caller's tournament stays the one that its history is of.
    with writing(Tournament(pk=tournament.pk), after_final=True):
        # A slow worker must not put old figures over newer ones.
        if not stored.filter(Q(results_version__gt=version) | Q(entry_count__gt=entries)).exists():
            figures = {name: getattr(state, name) for name in _FIGURES}
            MarketState.objects.update_or_create(tournament=tournament, defaults=figures)
    if not tournament.terms.asks_one_expert:
        price_closed_events(tournament, history, progress, read)
    stored.filter(priced_version__lt=version).update(priced_version=version)
