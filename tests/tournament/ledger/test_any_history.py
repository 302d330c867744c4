import contextlib
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from forecasting.errors import TruecastError
from tests.tournament.season import Season, account, work
from tournament.draws.finalising import finalise
from tournament.entries.admission import join
from tournament.entries.entering import exclude
from tournament.events.planning import plan_of, revise_event
from tournament.resolution.closing import close_now
from tournament.transfer.ledger_import import import_copy


def pick(season, index):
    events = list(season.tournament.events.order_by("number"))
    return events[index % len(events)]


ACTIONS = {
    "publish": lambda season, n: season.event(
        hours=1 + n,
        due=1 + 2 * n,
        group="g" * (n % 2),
        opens_at=timezone.now() + timedelta(minutes=10 * n),
    ),
    "forecast": lambda season, n: season.forecast(
        pick(season, n), **dict.fromkeys(list(season.entries)[: n + 1], n / 5)
    ),
    "wait": lambda season, n: season.wait(minutes=40 * n),
    "work": lambda season, n: work("closes"),
    "close": lambda season, n: close_now(pick(season, n), "Early."),
    "resolve": lambda season, n: season.resolve(pick(season, n), ["yes", "no"][n % 2]),
    "annul": lambda season, n: season.resolve(pick(season, n), action="annul"),
    "take back": lambda season, n: season.resolve(pick(season, n), action="take_back"),
    "withdraw": lambda season, n: revise_event(
        it := pick(season, n), plan_of(it), publish=bool(n % 2)
    ),
    "join": lambda season, n: season.entries.update(
        {f"e{n}": join(season.tournament, account(f"e{n}"))}
    ),
    "exclude": lambda season, n: exclude(season.tournament, 1 + n % 3, "Because."),
}
TERMS = [{}, {"scoring": "average", "rule": "elf"}, {"rule": "fpl-elf-eps", "epsilon": 700_000}]


@settings(max_examples=20)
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
        for action, number in steps:
            with contextlib.suppress(TruecastError):
                ACTIONS[action](season, number)
        season.wait(days=1)
        work("closes"), work("closes")
        for event in season.tournament.events.unsettled():
            season.resolve(event, "yes")
        finalise(season.tournament)
        work("long_draws")
        assert season.verify().draws == season.tournament.events.published().count() + 1
        standings, season._tournament = (
            season.standings(),
            import_copy(season.export(), "copy", "public", []),
        )
        assert season.standings() == standings
        transaction.set_rollback(True)
