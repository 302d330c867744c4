"""The demo's bandit tournament, in which one expert is asked, and paid, for each event."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

import numpy as np
from django.utils import timezone

from forecasting.questions import Binary
from forecasting.terms import Terms
from tournament.demo.city import SIMULATED, criteria
from tournament.demo.crowd import Crowd, enrol, forecast_from
from tournament.draws.rounds import hold_due_draws
from tournament.events.models import Event
from tournament.events.planning import create_event
from tournament.events.plans import Plan
from tournament.experts.models import Expert
from tournament.forecasts.submitting import submit
from tournament.resolution.deciding import settle
from tournament.resolution.results import Decision
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile

BANDIT = "harbour-pilots"
ROUNDS = 12
_LINE_UP = 5
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)


def seed_bandit(
    organiser: Expert, experts: Sequence[Expert], move_to: Callable[[datetime], None]
) -> None:
    """It takes a day for each round, from where the clock stands."""
    profile = Profile(
        "Harbour Pilots' Fog Desk",
        f"Each forecast costs a fee, so a lottery picks one expert to ask. {SIMULATED}",
        admission="open",
    )
    terms = Terms(rule="fpl-elf-eps", planned_events=40, unit="tokens", round_fee=25_00)
    tournament = create_tournament(organiser, BANDIT, profile, terms)
    enrol(tournament, experts[:_LINE_UP])
    crowd, start = Crowd(seed=5), timezone.now()
    for day in range(ROUNDS):
        move_to(start + day * _DAY + _MINUTE)
        event, truth = open_round(tournament, _DAY / 2), crowd.truth()
        assert event.asked
        move_to(timezone.now() + 60 * _MINUTE)
        [signal] = crowd.signals(truth, np.array([event.asked.number - 1]))
        submit(tournament, event.asked, [forecast_from(event.number, event.question, signal)])
        move_to(event.closes_at)
        hold_due_draws(tournament)
        move_to(event.due_at)
        settle(event, Decision("resolve", crowd.outcome(event.question, truth)))


def open_round(tournament: Tournament, length: timedelta) -> Event:
    closes = timezone.now().replace(minute=0, second=0, microsecond=0) + length
    plan = Plan(
        title=f"Will fog close the channel on {closes.day} {closes:%B}?",
        question=Binary(),
        closes_at=closes,
        due_at=closes + _DAY / 4,
        criteria=criteria("the harbour log"),
    )
    event = create_event(tournament, plan)
    hold_due_draws(tournament)
    event.refresh_from_db()
    return event
