from tests.tournament.transfer.uploads import board


def test_real_choices_with_updates_import_and_score(clock, truecast, data):
    folder = data / "metaculus-pros"
    truecast("import", folder / "events.csv", folder / "forecasts.csv", "--tournament", "pros")
    assert round(board("pros")["f0001"], 5) == 0.14216


def test_real_distributions_import_and_score(clock, truecast, data):
    files = [data / f"metaculus-pros/numeric-{name}.csv" for name in ("events", "forecasts")]
    assert truecast("import", *files, "--tournament", "pros", "--json")["events"] == 20
    assert all(0 < loss < 0.2 for loss in board("pros").values())
