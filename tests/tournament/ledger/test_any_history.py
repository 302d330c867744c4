"""Whatever the site lets people do, both verifiers must accept."""

import contextlib
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from forecasting.errors import TruecastError
from forecasting.files.layout import Layout
from forecasting.files.rows import Upload
from forecasting.receipts.records import Condition
from tests.support import stranger
from tests.tournament.season import CHOICE, Season, account, work
from tournament.amendments.asking_again import ask_again
from tournament.amendments.options import add_options
from tournament.draws.finalising import finalise
from tournament.draws.interventions import interventions_of
from tournament.entries.admission import join
from tournament.entries.entering import exclude
from tournament.events.edits import Change
from tournament.events.planning import change_event
from tournament.resolution.closing import close_now
from tournament.resolution.merging import merge
from tournament.transfer.ledger_import import import_copy
from tournament.transfer.updates import read_update, store_update


def pick(season, index):
    events = list(season.tournament.events.order_by("number"))
    return events[index % len(events)]


def publish(season, n, **plan):
    opens_at = timezone.now() + timedelta(minutes=25 * n)
    return season.event(hours=1 + n, due=1 + 2 * n, opens_at=opens_at, **plan)


def publish_pair(season, n):
    publish(season, 1 + n, condition=Condition(publish(season, 1).number, "yes"))


def move_close(season, n):
    event = pick(season, n)
    edit(event, closes_at=event.closes_at + timedelta(minutes=45 * n - 20))


def edit(event, **fields):
    change_event(event, Change(fields=fields, reason="Changed."))


def forecast(season, n):
    event = pick(season, n)
    more = event.question.width - 2
    chances = n / 5 if event.kind == "binary" else [n / 5, 1 - n / 5, *[0] * more]
    for name in list(season.entries)[n // 4 : n + 1]:
        season.forecast(event, **{name: chances})


def resolve(season, event, n=0):
    season.resolve(event, getattr(event.question, "options", ("yes", "no"))[n % 2 - 1])


def resolve_as_known_early(season, n):
    event = pick(season, n)
    outcome = getattr(event.question, "options", ("yes",))[0]
    season.resolve(event, outcome, known_at=event.opens_at + timedelta(seconds=2 * n))


def import_forecast(season, n):
    sheet = f"expert,event,probability\nModel {n % 2},{pick(season, n).number},0.{n + 1}\n"
    upload = Upload("model.csv", sheet.encode())
    update = read_update(season.tournament, None, upload, Layout(), Layout())
    store_update(season.tournament, update)


def merge_entries(season, n):
    entries = season.tournament.entry_count
    merge(season.tournament, entries - n % entries, 1 + n % 2, "One person.")


ACTIONS = {
    "publish": lambda season, n: publish(season, n, group="g" * (n % 2)),
    "publish a pair": publish_pair,
    "move a close": move_close,
    "regroup": lambda season, n: edit(pick(season, n), group="g" * (n // 2)),
    "add an option": lambda season, n: add_options(pick(season, 1), [f"o{n}"], "c", "New."),
    "ask again": lambda season, n: ask_again(
        pick(season, n), timezone.now() + timedelta(hours=1), "Postponed."
    ),
    "import": import_forecast,
    "merge": merge_entries,
    "forecast": forecast,
    "wait": lambda season, n: season.wait(minutes=40 * n),
    "work": lambda season, n: work("closes", "prices"),
    "close": lambda season, n: close_now(pick(season, n), "Early."),
    "resolve": lambda season, n: resolve(season, pick(season, n), n),
    "known early": resolve_as_known_early,
    "retitle": lambda season, n: edit(pick(season, n), title=f"Will it stay dry {n}?"),
    "annul": lambda season, n: season.resolve(pick(season, n), action="annul"),
    "take back": lambda season, n: season.resolve(pick(season, n), action="take_back"),
    "withdraw": lambda season, n: change_event(pick(season, n), Change(publish=bool(n % 2))),
    "join": lambda season, n: season.entries.update(
        {f"e{n}": join(season.tournament, account(f"e{n}"))}
    ),
    "exclude": lambda season, n: exclude(season.tournament, 1 + n % 3, "Because."),
}
BLIND = {"scoring": "average", "live_market": True, "blind_share": 30}
TERMS = [
    {"final_rule": "market", "required_share": 30},
    {"scoring": "average", "rule": "market"},
    BLIND | {"open_forecasts": True},
    BLIND | {"round_fee": 100, "unit": "EUR", "required_share": 30},
    {"rule": "fpl-elf-eps", "epsilon": 700_000},
]


def finish(season):
    season.wait(days=1)
    work("closes")
    work("closes")
    while event := season.tournament.events.unsettled().order_by("number").first():
        resolve(season, event, 1)
    finalise(season.tournament)
    work("long_draws")


@settings(max_examples=settings().max_examples // 4, phases=[Phase.generate])
@given(
    st.sampled_from(TERMS),
    st.lists(
        st.tuples(st.sampled_from(sorted(ACTIONS)), st.integers(0, 4)), min_size=15, max_size=30
    ),
)
def test_whatever_happens_the_export_verifies_and_copies(clock, terms, steps):
    with transaction.atomic():
        season = Season(clock, **terms)
        season.event()
        season.event(CHOICE, hours=3)
        work("closes")
        for number in (1, 2):
            with contextlib.suppress(TruecastError):  # bandit mode asks only one
                forecast(season, number)
        for action, number in steps:
            with contextlib.suppress(TruecastError):
                ACTIONS[action](season, number)
        finish(season)
        verified = season.verify()
        assert verified.draws == season.tournament.events.published().count() + 1
        assert interventions_of(season.tournament) == verified.interventions
        export = season.export()
        stranger.check_export(export)
        standings = season.standings()
        season._tournament = import_copy(export, "copy", "public", [])
        assert (season.standings(), season.export()) == (standings, export)
        transaction.set_rollback(True)
