"""A simulated tournament in mid-season."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from forecasting.files.contest import Contest
from forecasting.files.events import FileEvent
from forecasting.quantiles import GRID
from forecasting.questions import Binary, Date, MultipleChoice, Numeric, Question
from forecasting.scoring import Submissions
from forecasting.terms import Terms
from forecasting.units import Floats, microseconds
from tournament.commands.demo_panel import seed_panel
from tournament.draws.rounds import hold_due_draws
from tournament.entries.admission import join
from tournament.events.planning import Plan, create_event
from tournament.experts import demo
from tournament.experts.accounts import create_account
from tournament.standings.estimates import refresh_estimates
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.models import Tournament
from tournament.tournaments.settings import Profile
from tournament.transfer.contests import import_contest

SLUG = "demo"
_PAST_WEEKS = 12
_BIRDS = (
    "Avocet Bittern Curlew Dunlin Egret Fulmar Gannet Heron Ibis Jackdaw Kestrel Lapwing "
    "Merlin Nuthatch Osprey Petrel Quail Redstart Siskin Teal Wagtail Whimbrel Wren"
).split()
_PROFILE = Profile(
    "Harbour City Forecasting League",
    "A weekly league about life in a port city. **The city, the events, the outcomes and the "
    "experts are all simulated.**",
    admission=Tournament.Admission.OPEN,
)
_TERMS = Terms(unit="points", round_fee=10_00, prizes=(500_00, 250_00, 100_00))
_WEEKLY: list[tuple[str, Question, str, str]] = [
    (
        "Will more than 20 mm of rain fall in the week of {}?",
        Binary(),
        "weather",
        "the airport's gauge",
    ),
    (
        "Will 90% of trams run on time in the week of {}?",
        Binary(),
        "transport",
        "the transit report",
    ),
    (
        "Will the port handle over 40 ships in the week of {}?",
        Binary(),
        "economy",
        "the harbour log",
    ),
    (
        "Will wind supply a third of the city's power in the week of {}?",
        Binary(),
        "energy",
        "the grid's figures",
    ),
    (
        "How will the city's football club do in the week of {}?",
        MultipleChoice(("Win", "Draw", "Loss")),
        "sport",
        "the league table",
    ),
    (
        "How many thousand ferry trips will be made in the week of {}?",
        Numeric("20", "80"),
        "transport",
        "ticket sales",
    ),
]


def prepare_demo() -> None:
    if not Tournament.objects.filter(slug=SLUG).exists():
        _seed()
    (settings.DATA_DIR / demo.MARKER).touch()
    tournament = Tournament.objects.get(slug=SLUG)
    if not tournament.is_over:
        _keep_events_open(tournament)
        hold_due_draws(tournament, imported=True)
        refresh_estimates(tournament)


@transaction.atomic
def _seed() -> None:
    organiser = create_account(
        demo.ORGANISER.email,
        "Demo organiser",
        demo.ORGANISER.password,
        may_organise=True,
        is_admin=True,
    )
    expert = create_account(demo.EXPERT.email, "Demo expert", demo.EXPERT.password)
    tournament = create_tournament(organiser, SLUG, _PROFILE, _TERMS)
    entry = join(tournament, expert)
    assert entry
    import_contest(tournament, _simulated_season(), [entry])
    seed_panel(organiser, expert)


def _events_of_week(week: int) -> list[FileEvent]:
    """Week 0 is open now."""
    today = timezone.now().replace(hour=17, minute=0, second=0, microsecond=0)
    starts = today + timedelta(weeks=week, days=6)
    return [
        FileEvent(
            0,
            f"{starts:%Y-%m-%d}/{place}",
            title.format(f"{starts.day} {starts:%B}"),
            question,
            opens_at=starts - timedelta(days=10) if week < 0 else None,
            closes_at=starts - timedelta(days=place % 4, hours=place),
            due_at=starts + timedelta(weeks=1),
            criteria=f"Resolves by {source}. The outcome is simulated.",
            unit="thousand" if isinstance(question, Numeric) else "",
            tags=(tag,),
        )
        for place, (title, question, tag, source) in enumerate(_WEEKLY)
    ]


def _beliefs(question: Question, signal: Floats) -> Floats:
    """Forecasts from each expert's noisy view of the truth."""
    if isinstance(question, Binary):
        return (1 / (1 + np.exp(-signal[:, :1]))).round(2).clip(0.01, 0.99)
    if isinstance(question, MultipleChoice):
        weights = np.exp(signal / 2)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
    return 1 / (1 + np.exp(-(GRID - 0.5 - signal[:, :1] / 15) / 0.05))


def _outcome(question: Question, truth: Floats, generator: np.random.Generator) -> str:
    chances = _beliefs(question, truth[None])[0]
    if isinstance(question, Binary):
        return "yes" if generator.random() < chances[0] else "no"
    if isinstance(question, MultipleChoice):
        return question.options[generator.choice(question.width, p=chances)]
    return question.value_at(float(np.interp(generator.random(), chances, GRID)))


def _simulated_season() -> Contest:
    generator = np.random.default_rng(7)
    experts = ["Demo expert", *_BIRDS]
    noise = np.concatenate([[0.9], generator.uniform(0.3, 2.4, len(_BIRDS))])
    events, submissions = [], []
    for week in range(-_PAST_WEEKS, 1):
        for event in _events_of_week(week):
            assert event.closes_at
            truth = generator.normal(0, 1.7, 3)
            who = np.flatnonzero(generator.random(len(experts)) < 0.9)
            who = np.concatenate([who, who[::3]]) if week else who[who > 0]
            lead = generator.uniform(0.01, 1, len(who))
            signal = (
                truth
                + generator.normal(size=(len(who), 3)) * (noise[who] * (0.7 + lead / 2))[:, None]
            )
            times = microseconds(event.closes_at) - (lead * 6 * 86400e6).astype(np.int64)
            submissions.append(
                Submissions.sorted(
                    who + 1, times, event.question.forecasts(_beliefs(event.question, signal))
                )
            )
            events.append(
                replace(event, outcome=_outcome(event.question, truth, generator))
                if week < -1
                else event
            )
    return Contest("The demo", experts, events, submissions)


def _keep_events_open(tournament: Tournament) -> None:
    now = timezone.now()
    if not tournament.events.filter(closes_at__gt=now).exists():
        for event in _events_of_week(0):
            assert event.closes_at
            assert event.due_at
            plan = Plan(
                event.title,
                event.question,
                event.closes_at,
                event.due_at,
                criteria=event.criteria,
                unit=event.unit,
                tags=event.tags,
            )
            create_event(tournament, plan)
    if not tournament.events.filter(kind="date", closes_at__gt=now).exists():
        create_event(tournament, _bridge_plan(now))


def _bridge_plan(now: datetime) -> Plan:
    low, high = (now + timedelta(days=days) for days in (30, 210))
    question = Date(low.date().isoformat(), high.date().isoformat())
    return Plan(
        "When will the new harbour bridge open to traffic?",
        question,
        now + timedelta(days=20),
        high,
        tags=["transport"],
    )
