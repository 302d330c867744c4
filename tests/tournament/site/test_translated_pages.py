"""Every page that an expert or a visitor can fetch, in English, German and Chinese."""

import re
from functools import partial
from html.parser import HTMLParser

import pytest
import time_machine
from django.core.cache import caches

from forecasting.questions import Numeric
from tests.tournament.conftest import START
from tests.tournament.season import CHOICE, Season, browser_of, work
from tests.tournament.test_roles import CALLS, undone
from tests.tournament.world import World
from tournament.tournaments.remembering import forget_all

pytestmark = pytest.mark.django_db
SPOKEN = {"title", "alt", "placeholder", "aria-label", "aria-valuetext", "data-label"}
WITH_TEXT = {"value", "content", "src", "data-points", "data-words"}
"""Attributes that may rightly differ between languages."""
TYPED = (
    "Will it rain",
    "The cup",
    "The other",
    "The live",
    "FPL-ELF",
    "Simple ELF",
    "Checked",
    "Hedge",
    "Knockout",
    "TS-Prod",
)
"""What the tests' people wrote, and names that no language changes."""
ACCOUNT_PAGES = ("login", "signup", "password/reset", "password/change", "email", "2fa")


class Page(HTMLParser):
    """Its words for people, and apart from them its attributes for the browser."""

    def __init__(self, html):
        super().__init__()
        self.words = []
        self.attributes = []
        self._unspoken = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag in ("script", "style", "code", "pre"):
            self._unspoken.append(tag)
        self.words += [value for name, value in attributes if name in SPOKEN and value]
        self.attributes += [(name, value) for name, value in attributes if name not in SPOKEN]

    def handle_endtag(self, tag):
        if self._unspoken[-1:] == [tag]:
            self._unspoken.pop()

    def handle_data(self, data):
        if not self._unspoken:
            self.words.append(data)

    def english(self):
        text = re.sub("|".join(TYPED) + r"|\S+@\S+|https?://\S+", "·", " · ".join(self.words))
        return set(re.findall(r"\b[A-Za-z][a-z']+(?:\s+[a-z']+)+|\b[A-Z][a-z]{3,}\b", text))

    def figures(self):
        """Such as a chart's positions, which a decimal comma would break."""
        return [
            (name, re.findall(r"\d+(?:[.,]\d+)*", value))
            for name, value in self.attributes
            if value and re.search(r"\d", value) and name not in WITH_TEXT
        ]


def live_market(clock):
    names = ["ann", "bo", "cy", "di", "ed"]
    terms = {"scoring": "average", "live_market": True, "unit": "EUR", "prizes": (1234_50,)}
    season = Season(clock, "live", names, rule="market", **terms)
    for number in range(12):
        chances = {name: (3 * place + number) % 9 / 10 + 0.05 for place, name in enumerate(names)}
        season.play("yes" if number % 3 else "no", **chances)
    season.forecast(season.event(hours=99), **dict.fromkeys(names, 0.125))
    season.forecast(season.event(CHOICE, hours=99), **{it: [0.2, 0.3, 0.5] for it in names})
    season.event(Numeric("0", "2500.5"), hours=99)


@pytest.fixture(scope="module")
def replies(django_db_setup, django_db_blocker):
    """By reader and address, and then by language. English is asked for last."""
    with django_db_blocker.unblock(), time_machine.travel(START, tick=False) as clock, undone():
        caches["pages"].clear()
        live_market(clock)
        world = World(clock)
        paths = {
            call.path.format(**world.values)
            for call in CALLS
            if call.method == "GET" and not call.given and not call.path.startswith("/api/")
        }
        paths |= {it.replace("/t/cup/", "/t/live/") for it in paths}
        paths |= {f"/t/live/e/{number}/" for number in (13, 14, 15)}
        paths |= {f"/accounts/{it}/" for it in ACCOUNT_PAGES}
        for slug in ("cup", "live"):
            browser_of("ann").get(f"/t/{slug}/report/")
        work()
        found = {}
        for reader in (None, "ann"):
            client = browser_of(reader)
            for path in sorted(it for it in paths if not it.endswith(".png")):
                if reader is None and "/cup/" in path:
                    continue
                ask = partial(client.get, path)
                if (german := ask(headers={"Accept-Language": "de"})).status_code == 200:
                    found[reader, path] = {
                        "de": german.getvalue(),
                        "zh-hans": ask(headers={"Accept-Language": "zh-hans"}).getvalue(),
                        "en": ask(headers={"Accept-Language": "en"}).getvalue(),
                    }
        forget_all()
        return found


def pages_in(replies, language):
    texts = {key: it[language].decode() for key, it in replies.items()}
    return {key: Page(text) for key, text in texts.items() if "<html" in text[:200]}


def test_no_english_is_left(replies):
    names = {"Truecast", "English", "Deutsch", "Organiser", "Metaculus"}
    left = {key: page.english() - names for key, page in pages_in(replies, "zh-hans").items()}
    assert len(left) > 80
    assert {key: words for key, words in left.items() if words} == {}


def test_the_search_does_find_english(replies):
    assert all(page.english() for page in pages_in(replies, "en").values())


def test_no_cache_serves_chinese_to_an_english_reader(replies):
    chinese = {
        key: re.findall("[\u4e00-\u9fff]{2,}", it["en"].decode()) for key, it in replies.items()
    }
    assert {key: it for key, it in chinese.items() if it not in ([], ["简体中文"])} == {}


def test_figures_for_the_browser_are_the_same_in_german(replies):
    german, english = pages_in(replies, "de"), pages_in(replies, "en")
    differing = {
        key: [it for it in page.figures() if it not in english[key].figures()][:3]
        for key, page in german.items()
        if page.figures() != english[key].figures()
    }
    assert differing == {}


def test_downloads_are_the_same_in_every_language(replies):
    downloads = {
        key: it for key, it in replies.items() if key[1].endswith(("csv", "json", "jsonl"))
    }
    assert len(downloads) > 10
    assert [key for key, it in downloads.items() if len(set(it.values())) > 1] == []
