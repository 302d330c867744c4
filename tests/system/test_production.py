import json
import os
import shutil
import subprocess

import pytest
import yaml

from tests.support.services import wait_for
from tests.support.site import ROOT, Site

COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
CUP = "tournaments/cup/"
SECRETS = {
    "TRUECAST_SECRET_KEY": "0123456789abcdef" * 4,
    "TRUECAST_URL": "https://forecast.example.org",
}


def test_the_compose_commands_run_a_bandit_tournament(production):
    def localised(words):
        return [
            each.replace("0.0.0.0", "127.0.0.1").replace("8000", str(production.port))
            for each in words
        ]

    for name in ("web", "worker", "slow-worker"):
        production.start(*localised(COMPOSE[name]["command"])[1:])
    production.wait_until_ready()
    production.found_cup("ann", "bo", rule="fpl-elf-eps", epsilon=1, unit="EUR", round_fee="2")
    event = f"{CUP}events/{production.add_event()}/"
    [asked] = wait_for(
        lambda: [name for name in ("ann", "bo") if production.api(name, "GET", event)["is_asked"]],
        "the selection",
    )
    production.api(asked, "POST", CUP + "forecasts/", {"event": 1, "probability": 0.8})
    assert production.api(None, "GET", CUP + "draws/")["count"] == 0
    production.api("organiser", "POST", event + "close/", {"reason": "Early."})
    production.api("organiser", "POST", event + "resolution/", {"outcome": "yes"})
    assert wait_for(lambda: production.api(None, "GET", CUP + "regret/")["regret"], "the regret")[
        "is_estimate"
    ]
    assert [
        (it["name"], it["fees"]) for it in production.api(None, "GET", CUP + "payouts/")["owed"]
    ] == [(asked, "2.00")]
    web_check = localised(COMPOSE["web"]["healthcheck"]["test"])
    subprocess.run([production.program[0], *web_check[2:]], check=True)
    heartbeat = [*production.program, *COMPOSE["worker"]["healthcheck"]["test"][2:]]
    wait_for(
        lambda: (
            not subprocess.run(
                heartbeat, env=production.environment, capture_output=True
            ).returncode
        ),
        "a heartbeat",
    )


def test_compose_accepts_the_file_only_with_secrets(tmp_path):
    if not (compose := os.getenv("DOCKER_COMPOSE") or shutil.which("docker-compose")):
        pytest.skip("Docker Compose is not installed: set DOCKER_COMPOSE to its program.")
    folder = shutil.copytree(ROOT / "docker", tmp_path / "docker")

    def config(settings):
        (folder / ".env").write_text((folder / "env.example").read_text() + settings)
        return subprocess.run(
            [compose, "config", "--format", "json"], cwd=folder, capture_output=True, text=True
        )

    assert "Set it in docker/.env" in config("").stderr
    filled = config(
        "".join(
            f"{name}={value}\n" for name, value in (SECRETS | {"POSTGRES_PASSWORD": "x"}).items()
        )
    )
    assert json.loads(filled.stdout)["services"].keys() == COMPOSE.keys()


def test_a_published_site_passes_djangos_checks_for_deployment(site):
    site.environment |= SECRETS | {"TRUECAST_PROXIES": "1"}
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")


def test_the_installed_package_serves_and_verifies(tmp_path):
    if not (program := os.getenv("INSTALLED_TRUECAST")):
        pytest.skip("Set INSTALLED_TRUECAST to a `truecast` installed under another Python.")
    with Site(tmp_path, [program]) as site:
        for golden in (ROOT / "tests/forecasting/golden").rglob("*.json*"):
            assert json.loads(site.run("verify", golden, "--json"))["valid"]
        assert not (tmp_path / "data").exists()
        site.serve("--demo")
        for path in ("/t/demo/leaderboard/", "/static/truecast/base.css", "/api/v1/docs/"):
            assert site.request("GET", path)[0] == 200
