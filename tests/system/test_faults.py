from tests.system.storm import Storm


def test_nothing_is_lost_in_production(production, postgres, redis):
    production.environment["TRUECAST_WORKERS"] = "2"
    report = Storm(production, postgres, redis).run(forecasts=300, faults=6)
    assert len(report["faults"]) == 6
    assert report["replies"][409], "No forecast was late, so the closes went untested."


def test_nothing_is_lost_when_embedded(site):
    assert Storm(site).run(forecasts=200, faults=3)["replies"][409]
