"""The demo's two sealed contests: one in mid-season, and one that is over."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from forecasting.questions import Date
from forecasting.terms import Terms
from tournament.demo.city import SIMULATED, WEEKLY, events_of, plan_from
from tournament.demo.crowd import Crowd, enrol
from tournament.draws.finalising import finalise
from tournament.draws.finals import advance_final
from tournament.draws.rounds import hold_due_draws
from tournament.events.planning import create_event
from tournament.events.plans import Plan
from tournament.experts.models import Expert
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile
from tournament.transfer.contests import import_contest

LEAGUE = "demo"


def add_history(tournament: Tournament, experts: Sequence[Expert], weeks: range) -> None:
    """Events of the last two weeks have no outcome yet."""
    resolved = sum(week < -1 for week in weeks) * len(WEEKLY)
    names = [expert.name for expert in experts]
    history = Crowd(seed=len(weeks)).history(names, events_of(*weeks), resolved)
    import_contest(tournament, history, enrol(tournament, experts))
    hold_due_draws(tournament, imported=True)


def seed_league(organiser: Expert, experts: Sequence[Expert]) -> None:
    profile = Profile(
        "Harbour City Weekly League",
        f"Forecasts are sealed, and a truthful lottery (FPL-ELF) picks the winners. {SIMULATED}",
        admission="open",
    )
    terms = Terms(unit="tokens", round_fee=10_00, prizes=(500_00, 250_00, 100_00))
    add_history(create_tournament(organiser, LEAGUE, profile, terms), experts, range(-12, 1))


def seed_finished_season(organiser: Expert, experts: Sequence[Expert]) -> None:
    profile = Profile(
        "Harbour City Cup",
        f"A finished season, whose purse was shared by bankroll. {SIMULATED}",
        admission="open",
    )
    terms = Terms(final_rule="market", unit="tokens", prize_kind="split", prizes=(2000_00,))
    tournament = create_tournament(organiser, "harbour-cup", profile, terms)
    add_history(tournament, experts, range(-22, -14))
    finalise(tournament)
    advance_final(tournament)


def keep_league_open(league: Tournament) -> None:
    if not league.events.open().exists():
        for event in events_of(0):
            create_event(league, plan_from(event))
    if not league.events.open().filter(kind="date").exists():
        now = timezone.now()
        low, high = (now + timedelta(days=days) for days in (30, 210))
        plan = Plan(
            title="When will the new harbour bridge open to traffic?",
            question=Date(low.date().isoformat(), high.date().isoformat()),
            closes_at=now + timedelta(days=20),
            due_at=high,
            tags=["transport"],
        )
        create_event(league, plan)
