"""What both halves of the season do, through the documented API and with no server."""

from datetime import UTC, datetime, timedelta

from django.test import Client
from django.utils import timezone

SLUGS = ("cup", "bandit", "beacon", "done")
ROUND = 12040883
ROUND_DUE = datetime.fromtimestamp(1692803367 + 3 * (ROUND - 1), UTC)


class Calls:
    def __init__(self, clock, tokens):
        self.clock, self.tokens = clock, tokens

    def fetch(self, path):
        response = Client(SERVER_NAME="localhost").get(path)
        assert response.status_code == 200, path
        return response.getvalue().decode()

    def __call__(self, who, method, path, body=None):
        self.clock.shift(timedelta(seconds=1))
        client = Client(
            SERVER_NAME="localhost", headers={"Authorization": f"Token {self.tokens[who]}"}
        )
        send = getattr(client, method)
        response = send(f"/api/v1/tournaments/{path}", body, content_type="application/json")
        assert response.status_code < 300, (path, response.content)
        return response.json() if response.content else None

    def later(self, **time):
        return (timezone.now() + timedelta(**time)).isoformat()

    def event(self, slug, hours=1, **fields):
        body = {"title": "Simulated?", "closes_at": self.later(hours=hours), **fields}
        return self("organiser", "post", f"{slug}/events/", body)["number"]

    def forecast(self, slug, event, **given):
        for who, it in given.items():
            stated = {"quantiles" if isinstance(it, list) else "probability": it}
            self(who, "post", f"{slug}/forecasts/", [{"event": event, **stated}])

    def resolve(self, slug, event, outcome="", action="resolve"):
        verdict = {"action": action, "outcome": outcome, "reason": "Simulated."}
        self("organiser", "post", f"{slug}/events/{event}/resolution/", verdict)

    def work(self, **time):
        from tournament.celery import app

        self.clock.shift(timedelta(seconds=1, **time))
        app.loader.import_default_modules()
        for name in sorted(app.tasks):
            if name.endswith(("sweep_closes", "sweep_long_draws")):
                app.tasks[name].apply(throw=True)

    def published(self, slug):
        """All that must come through an upgrade as it is."""
        draws = [each["event"] for each in self("ann", "get", f"{slug}/draws/")["results"]]
        standings = self("ann", "get", f"{slug}/leaderboard/")["results"]
        return {
            "export": self.fetch(f"/t/{slug}/export.jsonl"),
            "receipts": {
                str(number): self.fetch(f"/t/{slug}/draws/{number or 'final'}/receipt.json")
                for number in draws
            },
            "losses": {each["name"]: each["mean_loss"] for each in standings},
        }
