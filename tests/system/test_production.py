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

    for name in ("web", "worker", "slow-worker", "beat"):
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
    heartbeat = [*production.program, *COMPOSE["beat"]["healthcheck"]["test"][2:]]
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


def test_settings(site):
    site.environment |= SECRETS | {"TRUECAST_PROXIES": "1"}
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
    site.environment["TRUECAST_WORKER"] = "2"
    assert "Did you mean TRUECAST_WORKERS?" in site.run("serve", check=False)


def test_a_backup_of_a_running_site_restores_into_postgres_and_back(site, postgres, tmp_path):
    site.serve("--demo")
    site.environment["TRUECAST_DATA_DIR"] += "/demo"
    site.add_accounts("ann")
    site.api("ann", "POST", "tournaments/demo/entries/", {})
    site.api("ann", "POST", "tournaments/demo/forecasts/", {"event": 73, "probability": 0.123})
    site.run(
        "shell",
        "-c",
        "from allauth.mfa.totp.internal.auth import TOTP; TOTP.activate(Expert.objects.first(), 'ABCD')",
    )
    backup = tmp_path / "first.gz"
    site.run("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    assert "already holds data" in site.run("restore", backup, check=False)
    for name, settings in (("shared", {"DATABASE_URL": postgres.new_database()}), ("embedded", {})):
        with Site(tmp_path / name, **settings) as restored:
            (tmp_path / "cut.gz").write_bytes(backup.read_bytes()[:-3000])
            assert "Nothing was restored" in restored.run(
                "restore", tmp_path / "cut.gz", check=False
            )
            restored.run("backup", "empty.gz")  # which starts it
            restored.run("restore", backup)
            restored.serve()
            restored.tokens = site.tokens
            for path in ("/t/demo/export.jsonl", "/api/v1/panels/market-rents/members/"):
                assert restored.request("GET", path) == site.request("GET", path)
            assert restored.api("ann", "GET", "tournaments/demo/events/73/")["my_forecast"] == [
                0.123
            ]
            restored.api(
                "ann", "POST", "tournaments/demo/forecasts/", {"event": 74, "probability": 0.5}
            )
            secret = "from allauth.mfa.utils import decrypt; print(decrypt(Authenticator.objects.get().data['secret']))"
            assert "ABCD" in restored.run("shell", "-c", secret)
            restored.run("backup", backup := tmp_path / f"{name}.gz")


def test_the_installed_package_serves_and_verifies(tmp_path):
    if not (program := os.getenv("INSTALLED_TRUECAST")):
        pytest.skip("Set INSTALLED_TRUECAST to a `truecast` installed under another Python.")
    with Site(tmp_path, [program]) as site:
        for golden in (ROOT / "tests/forecasting/golden").iterdir():
            assert json.loads(site.run("verify", golden, "--json"))["valid"]
        assert not (tmp_path / "data").exists()
        site.serve("--demo")
        for path in ("/t/demo/leaderboard/", "/static/truecast/base.css", "/api/v1/docs/"):
            assert site.request("GET", path)[0] == 200
