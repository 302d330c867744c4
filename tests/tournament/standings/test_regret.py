import pytest

from forecasting.rules import ALL_RULES
from tests.tournament.season import Api, work


def test_the_dashboard_figures(start):
    season = start(experts=["ann", "bo"], rule="top-score")
    events = [season.play(ann=0.9, bo=0.5) for _ in range(3)]
    work()
    for _ in ALL_RULES:
        work("comparisons")
    shown = Api()("get", "tournaments/cup/regret/")
    last = {name: curve[-1] for name, curve in shown["regret"]["curves"].items()}
    realised = 0.24 * (events[0].draw.selected.name == "Bo")
    assert last == pytest.approx({"realised": realised, "expected": 0.12, "raffle": 0.36})
    assert all(0.08 < row["regret"] < 0.42 for row in shown["other_rules"])
    assert len(shown["other_rules"]) == len(ALL_RULES)
    assert season.standings()["Ann"].odds == 1
    season.resolve(events[0], "no")
    assert not Api()("get", "tournaments/cup/regret/")["is_ready"]
    assert season.standings()["Ann"].odds is None
