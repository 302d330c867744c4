"""Other people's programs, against a real site."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

QUESTIONS = [
    {"type": "binary"},
    {"type": "multiple_choice", "options": ["Red", "Blue"]},
    {"type": "numeric", "low": "0", "high": "100", "log": True},
    {"type": "discrete", "low": "0", "high": "12"},
    {"type": "date", "low": "2030-01-01", "high": "2031-01-01"},
]


@pytest.fixture
def cup(site):
    site.serve()
    site.found_cup("ann")
    for question in QUESTIONS:
        site.add_event(question=question)
    return site


def test_a_metaculus_bot_runs_unchanged(cup):
    if not (python := os.getenv("BOT_PYTHON")):
        pytest.skip("Set BOT_PYTHON to a Python that has forecasting-tools.")
    cup.add_accounts("bot")
    settings = {
        "METACULUS_API_BASE_URL": f"{cup.url}/api",
        "METACULUS_TOKEN": cup.tokens["bot"],
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }
    done = subprocess.run(
        [python, "-I", Path(__file__).with_name("bot.py")],
        env=settings,
        cwd=cup.folder,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == 0, done.stderr
    kinds = [f"{it}Question" for it in ("Binary", "MultipleChoice", "Numeric", "Discrete", "Date")]
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "runs": [dict.fromkeys(kinds, False), dict.fromkeys(kinds, True)],
        "answered": 5,
    }
    [comment] = cup.api("bot", "GET", "tournaments/cup/events/4/comments/")["results"]
    assert (comment["text"], comment["kind"]) == ("My reasons.", "private")


@pytest.mark.parametrize("phase", ["fuzzing", pytest.param("coverage", marks=pytest.mark.long)])
def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(cup, phase):
    cup.api("ann", "POST", "tournaments/cup/forecasts/", {"event": 1, "probability": 0.5})
    cup.api(
        "organiser",
        "POST",
        "tournaments/cup/events/1/resolution/",
        {"action": "annul", "reason": "x"},
    )
    cup.api("organiser", "POST", "tournaments/cup/entries/", {})
    cup.api("organiser", "POST", "panels/", {"slug": "cup", "title": "Rents", "model": "constant"})
    (cup.folder / "schemathesis.toml").write_text('[parameters]\n"path.slug" = "cup"\n')
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"), "run", f"{cup.url}/api/v1/schema/", "--checks", checks,
        "--header", f"Authorization: Token {cup.tokens['organiser']}", "--phases", phase,
        "--max-examples", os.getenv("FUZZ_EXAMPLES", "4"), "--seed", "1",
    ]  # fmt: skip
    done = subprocess.run(command, cwd=cup.folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-6000:] + cup.log.read_text()[-3000:]
