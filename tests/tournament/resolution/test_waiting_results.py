"""A conditional event that is resolved before its condition counts in no standing until then."""

import pytest

from forecasting.receipts.records import Condition
from tests.tournament.every_url import URLS, walk
from tests.tournament.season import client_of, work

UNRANKED = dict.fromkeys(("Ann", "Bo", "Cy"), (None, None, None, None))


@pytest.fixture
def cup(start):
    season = start(prizes=(10_000,), unit="EUR", prize_kind="no-draw")
    season.deciding = season.event(publish=False)
    branch = season.event(condition=Condition(event=1, outcome="yes"))
    season.forecast(branch, ann=0.9, bo=0.2)
    season.close(branch)
    season.deciding.refresh_from_db()
    season.resolve(branch, "yes")
    return season


def ranks(season):
    work()
    rows = season.standings().items()
    return {name: (it.place, it.rank, it.mean_loss, it.rank_range) for name, it in rows}


def test_it_is_not_ranked_yet(cup):
    assert ranks(cup) == UNRANKED
    assert cup.standings()["Ann"].paid_today == cup.standings()["Bo"].paid_today
    walk(client_of("ann"), [url for url in URLS if "/cup/" in url])


def test_it_counts_once_its_condition_is_met_and_until_that_is_taken_back(cup):
    cup.resolve(cup.deciding, "yes")
    assert cup.losses() == pytest.approx({"Ann": 0.13, "Bo": 0.445, "Cy": 0.25})
    cup.resolve(cup.deciding, action="take_back")
    assert ranks(cup) == UNRANKED
    cup.verify()


def test_it_never_counts_if_its_condition_fails(cup):
    cup.resolve(cup.deciding, "no")
    assert set(cup.losses().values()) == {0.25}
