import gc
import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tournament.commands.cli import main

settings.register_profile(
    "quick",
    max_examples=int(os.getenv("FUZZ_EXAMPLES", "60")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

gc.set_threshold(50_000)  # as the command does

NO_DATA = "The real contests are not here: set CONTEST_DATA to their folder."


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every service, so a skip there means that a check was lost."""
    report = yield
    if os.getenv("CI") and report.skipped and NO_DATA not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def data():
    folder = Path(os.getenv("CONTEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


@pytest.fixture
def truecast(capsys):
    """Runs a command in this process. Returns what it printed, parsed if it is JSON."""

    def run(*arguments):
        capsys.readouterr()
        main([str(argument) for argument in arguments])
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


@pytest.fixture
def contest_files(tmp_path):
    events = tmp_path / "events.csv"
    forecasts = tmp_path / "forecasts.csv"
    events.write_text(
        "event,title,type,options,closes_at,outcome\n"
        "a,Rain?,binary,,2020-01-01T12:00:00Z,yes\n"
        "b,Who?,multiple_choice,Red|Blue,2020-01-02T12:00:00Z,Blue\n"
        "c,Snow?,binary,,2020-01-03T12:00:00Z,no\n"
    )
    forecasts.write_text(
        "expert,event,option,probability,submitted_at\n"
        "Zoë,a,,0.8,2020-01-01T10:00:00Z\nBo,a,,0.4,2020-01-01T10:00:00Z\n"
        "Zoë,b,Red,0.1,2020-01-02T10:00:00Z\nZoë,b,Blue,0.9,2020-01-02T10:00:00Z\n"
        "Zoë,c,,0.1,2020-01-03T10:00:00Z\nBo,c,,0.5,2020-01-03T10:00:00Z\n",
        encoding="utf-8",
    )
    return events, forecasts
