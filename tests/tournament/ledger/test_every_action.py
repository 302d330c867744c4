"""Each action of an organiser leaves payments alone, or needs a reason and is counted.

The actions come from the code: the role table, which must list every route, the fields that a
route can change, the kinds of import, the commands and the kinds of record.
"""

from contextlib import suppress
from dataclasses import fields, replace
from datetime import timedelta
from functools import partial
from typing import get_args

import pytest
import time_machine

from forecasting.errors import InvalidInput
from forecasting.questions import MultipleChoice, Numeric
from forecasting.receipts import records
from forecasting.receipts.interventions import Interventions
from forecasting.receipts.records import Condition
from forecasting.terms import Terms
from tests.tournament import test_roles
from tests.tournament.conftest import START
from tests.tournament.events.steps import MONEY, change
from tests.tournament.roles import ADMIN, ORGANISER
from tests.tournament.season import Api, Season, account, browser_of, work
from tests.tournament.test_roles import undone
from tests.tournament.tournaments.access import nobody_has_forecast
from tests.tournament.transfer.uploads import Review
from tests.tournament.world import World
from tournament.commands.cli import COMMANDS
from tournament.draws.eligibility import eligibility_of
from tournament.draws.interventions import interventions_of
from tournament.events.plans import DETAILS, plan_of
from tournament.forecasts.models import Forecast
from tournament.resolution.results import Action
from tournament.resolution.scoreboard import Totals
from tournament.standings.payouts import payouts_of
from tournament.tournaments.remembering import forget_all
from tournament.tournaments.settings import Settings, change_settings
from tournament.transfer.models import Import

pytestmark = pytest.mark.django_db

REASON = "A reason."
ORDINARY = ("/resolve/", "/resolution/", "/resolutions/", "/finalise/")
"""An event's first outcome and the final decide the payments, and are what a tournament is for."""


def basis_of_payments(season):
    """From the database, so that a change shows even if it passes the ledger by."""
    tournament = season.tournament
    forecasts = Forecast.objects.filter(event__tournament=tournament).order_by("pk")
    events = tournament.events.filter(pk__in=forecasts.values("event")).order_by("pk")
    entries = tournament.entries.filter(pk__in=forecasts.values("entry")).order_by("pk")
    return (
        (tournament.terms, tournament.finalised_at, payouts_of(tournament).lines),
        [(it.event_id, it.entry_id, it.at, it.values.tolist()) for it in forecasts],
        [(replace(plan_of(it), tags=()), it.resolution, it.outcome, it.known_at) for it in events],
        list(entries.values_list("number", "excluded_at", "is_waiting")),
        Totals(tournament).losses[[it.number for it in entries]].tolist(),
        eligibility_of(tournament).pool.tolist(),
    )


def effect_of(season, act):
    """Whether the basis of payments moved, and the interventions that `verify` then adds."""
    forget_all()
    head, before = season.tournament.ledger_head, basis_of_payments(season)
    known = interventions_of(season.tournament)
    with undone():
        with suppress(InvalidInput):
            act()
        found = known if season.tournament.ledger_head == head else season.verify().interventions
        assert interventions_of(season.tournament) == found
        return basis_of_payments(season) != before, [it for it in found if it not in known]


def judged(season, act):
    """`act` takes the reason. Returns the kinds that it is counted as: none if it moves nothing."""
    has_moved, counted = effect_of(season, partial(act, REASON))
    assert counted or not has_moved, "It can move money, and is not counted."
    if any(it.reason for it in counted):
        assert effect_of(season, partial(act, "")) == (False, []), "It needs no reason."
    else:
        # Only a rule that was known beforehand may speak for itself: organisers cannot win.
        assert {it.code for it in counted} <= {"organiser"}, "It has no reason."
    return {it.kind for it in counted}


@pytest.fixture(scope="module")
def worlds(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), time_machine.travel(START, tick=False) as clock, undone():
        world = World(clock)
        world.forecast(world.events["open"], ann=0.7, bo=0.4)
        world.cookies = {role: browser_of(role).cookies for role in (ORGANISER, ADMIN)}
        world.tokens = {role: Api(role).client.defaults for role in world.cookies}
        free = Season(clock, "free")
        free.events = {"resolved": free.play(), "open": free.event(hours=99)}
        free.forecast(free.events["open"], ann=0.7)
        yield {"money": world, "no money": free}


@pytest.fixture
def world(worlds):
    return worlds["money"]


ACTIONS = [
    call
    for call in test_roles.CALLS
    if (call.method != "GET" if call.changes is None else call.changes)
    if {ORGANISER, ADMIN} & call.allowed
    if not call.path.startswith(("/p/", "/api/v1/panels/"))  # a panel has no events or ledger
]


@pytest.mark.parametrize("call", ACTIONS, ids=test_roles.named)
def test_each_route(world, call):
    is_deletion = call.given is nobody_has_forecast  # here somebody has, so it is refused
    values = world.values | ((not is_deletion and call.given and call.given(world)) or {})

    def act(reason):
        client = test_roles.client_for(world, max({ORGANISER, ADMIN} & call.allowed), call)
        body = call.body(values, client) if callable(call.body) else call.body
        if not reason:
            body = body | {"reason": ""}
        response, wrote = test_roles.send(replace(call, body=body), client, values)
        if reason and not is_deletion:
            assert response.status_code < 400
            assert not test_roles.is_refusal(response)
            assert wrote

    if call.path.endswith(ORDINARY):
        assert effect_of(world, partial(act, REASON)) == (True, [])
    else:
        judged(world, act)


def new_values(event):
    return {
        "title": ["Will it stay dry?"],
        "question": [MultipleChoice(("no", "yes")), Numeric("0", "1")],
        "closes_at": [event.closes_at + timedelta(hours=it) for it in (-1, 1)],
        "due_at": [event.due_at + timedelta(hours=1)],
        "opens_at": [event.opens_at - timedelta(seconds=1)],
        "reveals_at": [event.opens_at + timedelta(minutes=1)],
        "description": ["It is dry."],
        "criteria": ["Yes if it is dry."],
        "unit": ["mm"],
        "group": ["Weather"],
        "tags": [["new"]],
        "condition": [Condition(1, "no")],
    }


@pytest.mark.parametrize(
    ("terms", "also"), [("money", set()), ("no money", {"unit", "group"})], ids=["money", "none"]
)
def test_each_field_of_an_event(worlds, terms, also):
    season, kinds = worlds[terms], set()
    for state in ("open", "resolved"):
        event = season.events[state]
        event.refresh_from_db()
        values = new_values(event)
        for name in DETAILS:
            for value in values[name]:
                edit = {name: value}
                kinds |= judged(season, lambda why, e=event, it=edit: change(e, reason=why, **it))
    assert kinds == {"rewording", "earlier_close", "later_close", "due_date"} | also


SETTINGS = {
    "title": "New",
    "description": "New.",
    "visibility": "private",
    "admission": "invite",
    "bots_can_win": True,
    "open_discussion": True,
    "takes_suggestions": True,
    "requires_reasons": True,
    "shown_places": 1,
    "aliases": ["new"],
    "terms": Terms(**MONEY, rule="top-score"),
}


def test_each_setting(world):
    for name in (field.name for field in fields(Settings)):
        act = partial(change_settings, world.tournament, {name: SETTINGS[name]})
        assert effect_of(world, act) == (False, [])


@pytest.mark.parametrize("action", get_args(Action))
def test_each_decision_about_a_result(world, action):
    def act(reason):
        world.resolve(world.events["resolved"], "no", action, reason=reason)

    assert judged(world, act) == {"annulment" if action == "annul" else "correction"}


FILES = {
    "contest": "expert,event,probability\nCy,3,0.9\n",
    "outcomes": "number,outcome,reason\n1,no,{reason}\n",
    "roster": "email\ndi@example.org\n",
}


@pytest.mark.parametrize("kind", Import.Kind.values)
def test_each_kind_of_import(world, kind):
    def act(reason):
        review = Review(world, kind, file=FILES[kind].format(reason=reason))
        if kind == "outcomes":
            review.send({"main-doubt0": "1"})  # the file is right
        review.confirm()

    assert judged(world, act) == ({"correction"} if "outcome" in FILES[kind] else set())


def test_each_command_that_opens_the_site(world, truecast, tmp_path):
    def run(*arguments):
        return lambda reason: truecast(*arguments)

    def importing(name):
        def act(reason):
            (file := tmp_path / "file.csv").write_text(FILES[name].format(reason=reason))
            with suppress(SystemExit):
                truecast("import", file, "--tournament", "cup", "--row", "replace=2")

        return act

    acts = {
        "import": [importing("contest"), importing("outcomes")],
        "export": [run("export", "cup", tmp_path / "cup.jsonl")],
        # These cannot run inside a test's transaction. One only reads, and one needs an empty site.
        "backup": [],
        "restore": [],
        "reset-link": [run("reset-link", account("ann").email)],
        **{name: [lambda reason: work()] for name in ("serve", "worker", "beat")},
    }
    names = [name for name, it in COMMANDS.items() if it.needs_site or name == "serve"]
    counted = [kind for name in names for act in acts[name] for kind in judged(world, act)]
    assert counted == ["correction"]


def test_each_kind_of_record_is_followed_or_ordinary():
    """Imported forecasts have a count of their own, and are refused with money at stake."""
    ordinary = {"tournament", "upgrade", "terms", "entries", "close", "import", "inputs", "draw"}
    kinds = {body.__struct_config__.tag for body in get_args(records.Body)}
    assert kinds - ordinary == {*Interventions.OF_EVENTS, *Interventions.OTHERS}
