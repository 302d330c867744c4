import pytest

from tests.system.rush import Rush, Size
from tests.system.storm import Storm


def test_nothing_is_lost_in_production(production, postgres, redis):
    production.environment["TRUECAST_WORKERS"] = "2"
    report = Storm(production, postgres, redis).run(forecasts=300, faults=6)
    assert len(report["faults"]) == 6
    assert report["replies"][409], "No forecast was late, so the closes went untested."


@pytest.mark.long
def test_nothing_is_lost_when_embedded(site):
    assert Storm(site).run(forecasts=200, faults=3)["replies"][409]


@pytest.mark.parametrize("mode", [pytest.param("site", marks=pytest.mark.long), "production"])
def test_saves_that_queue_past_the_close_count_and_late_ones_do_not(mode, request):
    site = request.getfixturevalue(mode)
    site.environment["TRUECAST_WORKERS"] = "2"
    size = Size(
        40, 5, 2.5, margin=2, latecomers=6, sign_ins=5, imported_experts=0, locked_seconds=2
    )
    report = Rush(site, size).run()
    assert report["counted"] == report["sent in time"] > 0
    assert (report["late and counted"], report["pages that failed"]) == (0, 0)
    assert report["signed in"] == 5
