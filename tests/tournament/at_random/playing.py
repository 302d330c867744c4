"""People with forms open in their browsers. Each sending is checked against what it was for."""

import re
from functools import cache
from random import Random

from django.utils import timezone

from tests.support.browser_forms import BrowserForm
from tests.tournament.at_random.moves import EXPERTS, MOVES
from tests.tournament.at_random.stored import stored
from tests.tournament.events.steps import later
from tests.tournament.every_url import ROUTES, VALUES, filled
from tests.tournament.season import CHOICE, account, client_of, text_of, work
from tournament.entries.fields import define_field
from tournament.entries.organisers import add_organiser
from tournament.tournaments.settings import change_settings

MONEY = {"unit": "EUR", "prizes": (100_01,), "round_fee": 2_00}
LIVE = {"scoring": "average", "live_market": True, "blind_share": 30}
TERMS = [
    MONEY | {"final_rule": "market", "prize_kind": "split"},
    MONEY | LIVE | {"prizes": (60_00, 40_00)},
    LIVE | {"open_forecasts": True},
    MONEY | {"rule": "fpl-elf-eps", "planned_events": 5, "others_forecast": True},
]
READERS = "helper", "organiser", "ann", "di", None
"""The first is both an organiser and an expert."""

ASKS = "This changed while your form was open"
_MOST_SENDINGS = 4


class Game:
    def __init__(self, start, seed, terms):
        self.dice = Random(seed)
        self.season = season = start(experts=(*EXPERTS[:3], "helper"), **terms)
        add_organiser(season.tournament, account("helper").email)
        change_settings(season.tournament, {"admission": "approval", "open_discussion": True})
        self.team = f"field_{define_field(season.tournament, 'Team').pk}"
        for question in (None, CHOICE, None):
            season.event(question, opens_at=later(minutes=10))
        season.event(publish=False, hours=3)
        self.browser = cache(client_of)
        self._only_for_sending = set()

    def tell(self, line):
        """A failure shows what was printed, and so the story up to it."""
        print(f"{timezone.now():%d %H:%M} {line}")

    def events(self):
        return list(self.season.tournament.events.order_by("number"))

    def wait(self, **time):
        self.season.wait(**time)

    def work(self):
        self.tell("the tasks run")
        work()

    def do(self, name, event, by=None):
        """From the page to the last confirmation. Returns whether anything was stored."""
        window = Window(self, name, event, by)
        while window.is_open:
            window.send()
        return window.has_saved

    def pages(self, event):
        """Every address of the tournament that shows something, for this event."""
        number = str(event.number)
        values = VALUES | {"slug": ["cup"], "number": [number], "label": [number, "final"]}
        values["seq"] = [str(self.season.tournament.ledger_length)]
        routes = [it for it in ROUTES if "<slug:slug>" in it and not re.search("^p/|panels", it)]
        urls = {url for route in routes for url in filled(route, values)} - self._only_for_sending
        # In any order, since one page may work out the figures that another would have lacked.
        return self.dice.sample(sorted(urls), len(urls))

    def look(self, reader, url):
        response = self.browser(reader).get(url)
        response.getvalue()
        is_being_worked_out = "Retry-After" in response
        assert response.status_code < 500 or is_being_worked_out, (reader, url)
        if response.status_code == 405:
            self._only_for_sending.add(url)


class Window:
    def __init__(self, game, name, event, by=None, also=None):
        self.game, self.name, self.event, self.move = game, name, event, MOVES[name]
        dice, move = game.dice, self.move
        self.by = by or dice.choice(move.by)
        pair = {event.number, (also or event).number}
        entry = 2 - event.number % 2  # so that people who meet on an event meet on an entry too
        self.subjects = {"settings"} if "settings" in move.page else {f"event {event.number}"}
        self.subjects |= {f"event {it}" for it in pair if "{pair}" in move.page}
        self.subjects |= {f"entry {entry}"} if "{n}" in move.page else set()
        ticked = "&".join(f"event={it}" for it in sorted(pair))
        names = {"e": event.number, "pair": ticked, "n": entry, "team": game.team}
        url = game.season.url + move.page.format(**names)
        self.seen = stored(game.season.tournament)
        self.form = BrowserForm(game.browser(self.by), url, move.having.format(**names))
        game.tell(f"{self.by} opens {url} to {name}: {self.form.page.status_code}")
        self.form.url = game.season.url + move.sent_to.format(**names) if move.sent_to else url
        self.typed = {it.format(**names): value for it, value in move.typed(dice, event).items()}
        self.wanted = dict(self.typed)
        self.is_open, self.has_saved = hasattr(self.form, "fields"), False
        self.sendings = 0

    def send(self):
        game = self.game
        game.wait(seconds=1)
        before, revision = stored(game.season.tournament), game.season.tournament.revision
        page = self.form.send(**self.typed)
        text, after = text_of(page), stored(game.season.tournament)
        problems = re.findall(r'class="problem.*?</', text)
        game.tell(f"{self.by} sends “{self.name}” {self.typed}: {page.status_code} {problems}")
        assert page.status_code in (200, 302, 400, 403, 404)
        self._check(before, after, is_done=page.status_code == 302)
        self.has_saved |= after != before or (
            page.status_code == 302 and game.season.tournament.revision > revision
        )
        self.sendings += 1
        self._answer(text, after)

    def _check(self, before, after, is_done):
        move = self.move
        means = {(subject, move.means) for subject in self.subjects}
        kept = {key for key in before if key in after or key[1] == "exists"}
        changed = {key for key in kept if before[key] != after.get(key)}
        assert is_done or not changed, "The form came back, but something was saved."
        stray = {key for key in changed - means if key[1] not in move.brings.split()}
        if self.name == "forecast":
            stray = changed - {(f"{self.by} on event {self.event.number}", "forecast")}
        assert not stray, f"It changed what nobody touched: {stray}"
        unasked = {key for key in changed & means if self.seen.get(key) != before[key]}
        assert not unasked, f"It overwrote a change unasked: {unasked}"
        wanted = self.wanted.get(move.means)
        if is_done and wanted and move.means in ("title", "criteria", "description"):
            assert [after[key] for key in means if key in after] in ([wanted], [])

    def _answer(self, text, now):
        """As someone who reads the page: they choose between two values, or confirm a preview."""
        buttons = {name: "" for name in ("keep", "draft") if name in self.typed}
        clashes = sorted(set(re.findall(r'name="([^"]+)" value="stored"', text)))
        answers = {name: self.game.dice.choice(["stored", "typed"]) for name in clashes}
        answers |= dict(re.findall(r'name="(confirm)" value="([^"]*)"', text))
        if "stored" in answers.values():
            self.wanted = {}
        if ASKS in text:
            self.seen = now
        self.typed = buttons | answers
        # Someone whose form was refused may well send it once more.
        is_back = self.form.page.status_code == 200
        goes_on = answers or ASKS in text or self.sendings == 1
        self.is_open = bool(is_back and goes_on and self.sendings < _MOST_SENDINGS)
