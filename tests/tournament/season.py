"""One fixed cast, and a clock, for the tests of the site."""

import io
import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from forecasting.questions import Binary, MultipleChoice
from forecasting.receipts.verify import verify
from forecasting.terms import Terms
from tournament.entries.admission import join
from tournament.entries.entering import enter
from tournament.events.planning import create_event
from tournament.events.plans import Plan
from tournament.experts.accounts import create_account
from tournament.experts.models import Expert
from tournament.experts.tokens import issue_token
from tournament.forecasts.submitting import NewForecast, submit
from tournament.ledger.export import export
from tournament.ledger.writing import writing
from tournament.machinery.scheduler import Scheduler
from tournament.machinery.sweeps import Sweep, all_sweeps
from tournament.resolution.deciding import settle
from tournament.resolution.results import Decision
from tournament.standings.leaderboard import Leaderboard
from tournament.tournaments.founding import create_tournament
from tournament.tournaments.settings import Profile

CUP = "tournaments/cup/"

PASSWORD = "a long test password"


def account(name, **traits):
    email = f"{name}@example.org"
    return Expert.objects.filter(email=email).first() or create_account(
        email, name.title(), PASSWORD, **traits
    )


def browser_of(name=None):
    client = Client()
    if name:
        client.force_login(account(name))
    return client


class Api:
    def __init__(self, name=None, scope="full", base="/api/v1/"):
        token = name and issue_token(account(name), "test", scope)
        self.client = Client(headers={"Authorization": f"Token {token}"} if name else {})
        self.base = base

    def __call__(self, method, path, body=None, expect=None):
        send = getattr(self.client, method)
        response = send(self.base + path, body, content_type="application/json")
        assert response.status_code == expect if expect else response.status_code < 300, (
            response.content
        )
        return response.json() if response.content else None


def client_of(name):
    """Signed in to the pages and the API alike."""
    client = browser_of(name)
    client.defaults |= Api(name).client.defaults
    return client


def work(*only):
    """One turn of the background sweeps, without the lab's slow comparisons unless named."""
    sweeps = [
        sweep
        for name, sweep in all_sweeps().items()
        if (any(part in name for part in only) if only else "compar" not in name)
    ]
    Scheduler(sweeps, Sweep.run).tick()


class Season:
    def __init__(self, clock, slug="cup", experts=("ann", "bo", "cy"), profile=None, **terms):
        self.clock = clock
        self.url = f"/t/{slug}/"
        organiser = account("organiser", may_organise=True, is_admin=True)
        profile = Profile(f"The {slug}", **{"admission": "open"} | (profile or {}))
        self._tournament = create_tournament(organiser, slug, profile, Terms(**terms))
        self.entries = {name: self._enter(account(name)) for name in experts}

    def _enter(self, expert):
        """Where anyone may join, it skips the checks, which would take a tenth of the tests' time."""
        if self._tournament.admission != "open":
            return join(self._tournament, expert, self._tournament.join_code)
        with writing(self._tournament) as ledger:
            return enter(ledger, expert)

    @property
    def tournament(self):
        self._tournament.refresh_from_db()
        return self._tournament

    def wait(self, **time):
        self.clock.shift(timedelta(**time))

    def event(self, question=None, hours=1, due=None, publish=True, **plan):
        self.wait(seconds=1)
        closes, due_at = (timezone.now() + timedelta(hours=it) for it in (hours, due or hours))
        defaults = {"title": "Will it rain?", "question": question or Binary()}
        plan = Plan(**defaults | plan, closes_at=closes, due_at=due_at)
        event = create_event(self.tournament, plan, publish=publish)
        self.wait(seconds=1)
        return event

    def forecast(self, event, **forecasts):
        for name, values in forecasts.items():
            new = NewForecast(event.number, values if isinstance(values, list) else [values])
            submit(self.tournament, self.entries[name], [new])

    def close(self, event):
        self.clock.move_to(max(timezone.now(), event.closes_at) + timedelta(seconds=1))
        work("closes")
        event.refresh_from_db()
        return getattr(event, "draw", None)

    def resolve(self, event, outcome="", action="resolve", **decision):
        self.wait(seconds=1)
        result = settle(event, Decision(action, outcome, **{"reason": "Checked."} | decision))
        self.wait(seconds=1)
        return result

    def play(self, outcome="yes", question=None, **forecasts):
        """A whole round."""
        event = self.event(question)
        self.forecast(event, **forecasts or {"ann": 0.9, "bo": 0.6, "cy": 0.2})
        self.close(event)
        self.resolve(event, outcome)
        return event

    def standings(self):
        """Past the cache, which would hide any change that makes no new revision."""
        board = Leaderboard(self.tournament)
        return {row.name: row for row in board.rows(board.order())}

    def losses(self):
        return {name: row.mean_loss for name, row in self.standings().items()}

    def export(self):
        return b"".join(export(self.tournament))

    def verify(self):
        return verify(io.BytesIO(self.export()))


def text_of(response):
    """A page's white space is folded, as a browser would show it."""
    text = response.getvalue().decode(errors="replace")  # some are pictures
    text = re.sub(r' data-words="[^"]*"', "", text)  # what scripts may say later
    return " ".join(text.split()) if "text/html" in response.get("Content-Type", "") else text


CHOICE = MultipleChoice(("a", "b", "c"))
