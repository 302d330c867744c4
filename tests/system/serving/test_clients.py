"""Slow, odd and oversized clients, against the real server."""

import contextlib
import json
import socket

import pytest

from tests.support.site import Site
from tests.support.site_visitor import Visitor
from tests.system.rush import LARGE_FILE

FORECASTS = "/api/v1/tournaments/cup/forecasts/"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with migrated(Site(tmp_path_factory.mktemp("clients"))) as site:
        site.serve()
        site.found_cup("ann")
        site.as_ann = {
            "Authorization": f"Token {site.tokens['ann']}",
            "Content-Type": "application/json",
        }
        yield site


@contextlib.contextmanager
def client_that_sent(site, data):
    with socket.socket() as client:
        client.settimeout(60)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.connect(("127.0.0.1", site.port))
        client.sendall(data)
        yield client


def head(path, **headers):
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", *map(": ".join, headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def my_forecast(site, event):
    return site.api("ann", "GET", f"tournaments/cup/events/{event}/")["my_forecast"]


@pytest.mark.parametrize("path", ["/accounts/login/", "/t/cup/forecast/", "/new/", LARGE_FILE])
def test_stalled_clients_hold_up_nobody(site, path):
    visitor = Visitor(site.port, {"csrftoken": "a" * 32})
    event = site.add_event()
    request = visitor.encode(path) if path == LARGE_FILE else visitor.encode(path, {"a": 1})[:-1]
    with contextlib.ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(client_that_sent(site, request))
        for page in ("/healthz", "/accounts/login/", "/t/cup/export.jsonl"):
            assert site.request("GET", page)[0] == 200
        site.api("ann", "POST", "tournaments/cup/forecasts/", {"event": event, "probability": 0.5})


def test_a_chunked_request_keeps_its_body(site):
    event = site.add_event()
    chunks = iter([b'{"event": %d, ' % event, b'"probability": 0.25}'])
    assert site.request("POST", FORECASTS, chunks, site.as_ann)[0] == 201
    assert my_forecast(site, event) == [0.25]


def test_a_request_that_is_cut_short_does_nothing(site):
    event = site.add_event()
    body = json.dumps({"event": event, "probability": 0.25}).encode()
    request = head(FORECASTS, **site.as_ann, **{"Content-Length": str(len(body) + 1)}) + body
    with client_that_sent(site, request) as client:
        client.shutdown(socket.SHUT_WR)
        client.recv(100)
    assert my_forecast(site, event) is None


@pytest.mark.parametrize("frame", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_a_form_over_the_limit_is_answered_not_dropped(site, frame):
    status, page = site.request("POST", "/accounts/login/", frame(b"a" * 30 * 2**20), FORM)
    assert (status, b"larger than 16 MB" in page) == (413, True)


def test_a_body_that_says_it_is_too_large_is_refused_before_it_is_sent(site):
    with client_that_sent(site, head(FORECASTS, **{"Content-Length": str(10**9)})) as client:
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_header_that_cannot_be_read_is_the_clients_fault(site):
    assert site.request("POST", "/", b"", {"Content-Type": "text/plain; a*=x''%ff"})[0] == 400


def test_an_event_closed_early_can_be_resolved_at_once(site):
    event = f"tournaments/cup/events/{site.add_event()}/"
    site.api("organiser", "POST", event + "close/", {"reason": "It is known."})
    site.api("organiser", "POST", event + "resolution/", {"outcome": "yes"})
    assert site.api(None, "GET", event)["outcome"] == "yes"
