"""docker/nginx.conf, in real nginx, over HTTPS."""

import http.client
import json
import shutil
import socket
from contextlib import closing

import pytest
import requests

from tests.support.nginx import ProxiedSite
from tests.system.rush import LARGE_FILE, Rush, Size

pytestmark = pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed.")

RATE = 240
_ORGANISERS_SESSION = """
from django.test import Client
browser = Client()
browser.force_login(Expert.objects.get(name="organiser"))
print(browser.cookies["sessionid"].value)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated):
    with migrated(
        ProxiedSite(tmp_path_factory.mktemp("proxy"), TRUECAST_API_RATE=str(RATE))
    ) as site:
        site.serve()
        site.found_cup()
        yield site


@pytest.mark.long
def test_saves_that_beat_the_close_count_and_late_ones_do_not(tmp_path):
    size = Size(
        40, 5, 2.5, margin=2, latecomers=6, sign_ins=5, imported_experts=0, locked_seconds=2
    )
    with ProxiedSite(tmp_path) as site:
        report = Rush(site, size).run()
    assert report["counted"] == report["sent in time"] > 0
    assert (report["late and counted"], report["pages that failed"]) == (0, 0)
    assert report["signed in"] == 5


def test_each_address_has_its_own_limit_whatever_it_says_it_is(site):
    def ask(connection, claimed):
        connection.request("GET", "/api/v1/tournaments/", headers={"X-Forwarded-For": claimed})
        return json.load(connection.getresponse())

    with closing(site.connect("127.0.0.2")) as eager, closing(site.connect("127.0.0.3")) as other:
        # The count starts again if the minute turns.
        replies = (ask(eager, f"127.1.{it // 256}.{it % 256}") for it in range(2 * RATE + 1))
        assert any("throttled" in str(reply) for reply in replies)
        assert ask(other, "127.0.0.2")["count"] == 1


def test_a_large_upload_arrives_whole(site):
    session = site.run("shell", "-v0", "-c", _ORGANISERS_SESSION).strip()
    events = "event,title,closes_at\n" + f"a,{'Rain? ' * 1000},2020-01-01\n" * 3000
    reply = requests.post(
        f"{site.url}/t/cup/manage/import/",
        # The form is refused without its last two parts.
        files={
            "file": ("events.csv", events),
            "kind": (None, "contest"),
            "zone": (None, "UTC"),
            "csrfmiddlewaretoken": (None, "a" * 32),
        },
        cookies={"sessionid": session, "csrftoken": "a" * 32},
        headers={"Origin": site.url},
        verify=site.folder / "fullchain.pem",
        allow_redirects=False,
    )
    assert reply.headers.get("Location") == "/t/cup/manage/import/1/", reply.text


def test_truecast_explains_a_body_that_is_too_large(site):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    status, page = site.request("POST", "/accounts/login/", b"a" * 30 * 2**20, form)
    assert (status, b"larger than 16 MB" in page) == (413, True)


def test_a_large_download_is_unchanged(site):
    direct = requests.get(
        f"http://127.0.0.1:{site.inner_port}{LARGE_FILE}", headers={"X-Forwarded-Proto": "https"}
    )
    assert site.request("GET", LARGE_FILE) == (200, direct.content)


def test_plain_http_is_sent_to_https(site):
    reply = requests.get(f"http://127.0.0.1:{site.plain_port}/t/cup/?a=1", allow_redirects=False)
    assert reply.headers["Location"] == f"{site.url}/t/cup/?a=1"


def test_parts_pass_at_once_both_ways_and_a_broken_download_looks_broken(tmp_path):
    """The test stands in for Truecast, so that it can stop halfway."""
    with (
        ProxiedSite(tmp_path) as site,
        socket.create_server(("127.0.0.1", site.inner_port)) as server,
        closing(site.connect()) as client,
    ):
        site.start_proxy()
        server.settimeout(20)
        client.request("POST", "/", b"first\n", {"Content-Length": "11"})
        with server.accept()[0] as inner, inner.makefile("rb") as request:
            inner.settimeout(20)
            assert request.readline() == b"POST / HTTP/1.1\r\n"
            assert b"first\n" in request
            client.send(b"last\n")
            assert request.readline() == b"last\n"
            inner.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npart\r\n")
            download = client.getresponse()
            assert download.read(4) == b"part"
        with pytest.raises(http.client.IncompleteRead):
            download.read()
