import pytest

from tests.tournament.season import CHOICE, Api


def test_crowd_sum(season):
    season.play("a", CHOICE, ann=[0.8, 0.1, 0.1], bo=[0.1, 0.8, 0.1], cy=[0.1, 0.1, 0.8])
    assert Api()("get", "tournaments/cup/events/1/")["crowd"] == pytest.approx(
        [1 / 3] * 3, abs=1e-6
    )
