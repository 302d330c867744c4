"""Every route of the site, filled in for the tournaments `cup` and `club`."""

import re

from django.urls import URLResolver, get_resolver

from tests.tournament.season import text_of

VALUES = {
    "slug": ["cup", "club"],
    "number": "123",
    "label": ["1", "2", "final"],
    "seq": "19",
    "key": ["experts", "events"],
    "ending": ["csv"],
    "name": [
        "leaderboard",
        "forecasts",
        "events",
        "payouts",
        "losses",
        "reasons",
        "missing-reasons",
        "prices",
        "gradebook",
    ],
}


def routes(patterns, start=""):
    for each in patterns:
        route = start + str(each.pattern).strip("^$")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def filled(route, values=VALUES):
    if found := re.search(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>", route):
        for value in values.get(found[1] or found[2], "1"):
            yield from filled(route.replace(found[0], value, 1), values)
    else:
        yield "/" + route.replace("\\", "").replace("/?", "/")


ROUTES = [each for each in routes(get_resolver().url_patterns) if not each.startswith("accounts/")]
URLS = [url for route in ROUTES for url in filled(route)]

CUP_URLS = [url for url in URLS if "club" not in url.split("/")]


def walk(client, urls=URLS):
    """The text of each reply, by its address."""
    pages = {}
    for url in urls:
        response = client.get(url)
        assert response.status_code < 500
        pages[url] = re.sub(
            r'(csrfmiddlewaretoken" value=|CSRFTOKEN"\] = )"\w+', "", text_of(response)
        )
    return pages


def found(pages, secrets):
    return {(url, secret) for url, text in pages.items() for secret in secrets if secret in text}
