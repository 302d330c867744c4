"""A real Truecast, as processes on loopback."""

import contextlib
import http.client
import json
import os
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.support.services import Postgres, Process, Redis, free_port, wait_for

ROOT = Path(__file__).parents[2]
_ACCOUNTS = """
import json
from tournament.experts.accounts import create_account
from tournament.experts.tokens import issue_token
accounts = [
    create_account(f"{{name}}@example.org", name, None, may_organise=name == "organiser", is_bot=name == "bot")
    for name in {names}
]
print(json.dumps({{each.name: issue_token(each, "test", "full") for each in accounts}}))
"""


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


class Site:
    tls = None

    def __init__(self, folder, program=(sys.executable, "-m", "tournament"), **settings):
        """To run another checkout, name it in the setting PYTHONPATH."""
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.program = program
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "site.log"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TRUECAST_", "DJANGO_", "PYTHONPATH"))
        }
        self.environment = inherited | {
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "PYTHONPATH": str(ROOT) if "-m" in program else "",
            "TRUECAST_DATA_DIR": str(folder / "data"),
            "TRUECAST_API_RATE": "100000000",
            "TRUECAST_DRAND_RELAY": "http://127.0.0.1:9",
            **settings,
        }
        self.processes = []
        self.tokens = {}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
        if error[0] and self.log.exists():
            print(self.log.read_text()[-5000:])

    def start(self, *arguments):
        self.processes.append(
            Process([*self.program, *arguments], self.log, env=self.environment, cwd=self.folder)
        )
        return self.processes[-1]

    def serve(self, *options):
        web = self.start("serve", "--port", self.port, *options)
        self.wait_until_ready()
        return web

    def start_workers(self):
        if self.environment["REDIS_URL"]:
            self.start("worker", "--queue", "closes", "--beat")
            self.start("worker", "--queue", "slow")

    def wait_until_ready(self):
        wait_for(lambda: self.request("GET", "/readyz")[0] == 200, "the site")

    def run(self, *arguments, check=True):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert (done.returncode == 0) == check, done.stdout + done.stderr
        return done.stdout if check else done.stderr

    def add_accounts(self, *names):
        self.tokens |= json.loads(self.run("shell", "-v0", "-c", _ACCOUNTS.format(names=names)))

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def request(self, method, path, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        except http.client.HTTPException as error:
            raise ConnectionError(error) from error
        finally:
            connection.close()

    def call(self, who, method, path, body=None):
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Token {self.tokens[who]}"} if who else {}
        )
        return self.request(
            method, f"/api/v1/{path}", None if body is None else json.dumps(body), headers
        )

    def api(self, who, method, path, body=None):
        status, reply = self.call(who, method, path, body)
        assert status < 300, reply
        return json.loads(reply or "null")

    def found_cup(self, *experts, **terms):
        self.add_accounts("organiser", *experts)
        cup = {
            "slug": "cup",
            "title": "Cup",
            "admission": "open",
            "aliases": ["33022"],
            "terms": terms,
        }
        self.api("organiser", "POST", "tournaments/", cup)
        for name in experts:
            self.api(name, "POST", "tournaments/cup/entries/", {})

    def add_event(self, seconds=3600, **fields):
        body = {"title": "Rain?", "closes_at": in_seconds(seconds), **fields}
        return self.api("organiser", "POST", "tournaments/cup/events/", body)["number"]


@contextlib.contextmanager
def temporary_site(*, embedded, kind=Site, **settings):
    """In production, with two web processes and its own `postgres` and `redis`."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = redis = None
        if not embedded:
            postgres = stack.enter_context(Postgres())
            redis = stack.enter_context(Redis(folder))
            settings |= {
                "DATABASE_URL": postgres.new_database(),
                "REDIS_URL": redis.url,
                "TRUECAST_WORKERS": "2",
            }
        # An installed package has its bytecode.
        site = stack.enter_context(kind(folder / "site", PYTHONDONTWRITEBYTECODE="", **settings))
        site.postgres = postgres
        site.redis = redis
        yield site
