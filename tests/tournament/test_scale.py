"""What caches and large tournaments must not change."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from forecasting.files.contest import read_contest
from forecasting.files.rows import Upload
from tests.tournament.every_url import URLS
from tests.tournament.season import Api, account, browser_of, client_of, text_of, work
from tournament.events.admission import join
from tournament.events.privacy import rename
from tournament.transfer.contests import import_contest

# Downloads read in batches, so that their memory stays flat.
STREAMED = ("export.jsonl", "forecasts.csv")


def imported(start, slug, experts, events):
    season = start(slug, ["ann"], unit="EUR", round_fee=1)
    header = ",".join(f"e{number}" for number in range(experts))
    rows = "".join(f"q{number},yes{',0.5' * experts}\n" for number in range(events))
    sheet = Upload("sheet.csv", f"event,outcome,{header}\n{rows}".encode())
    import_contest(season.tournament, read_contest(None, sheet), [season.entries["ann"]])
    for _ in range(experts // 2):
        season.forecast(season.event(hours=99), ann=0.5)
    work()


def query_counts(slug):
    counts = {}
    for name in ("ann", "organiser"):
        client = client_of(name)
        for url in (url for url in URLS if "/club/" not in url and not url.endswith(STREAMED)):
            text_of(client.get(url.replace("/cup/", f"/{slug}/")))  # fills the caches
            with CaptureQueriesContext(connection) as queries:
                response = client.get(url.replace("/cup/", f"/{slug}/"))
                text_of(response)
            counts[name, url] = response.status_code, len(queries)
    return counts


def test_no_page_makes_more_queries_for_more_rows(start):
    """The larger size is also past the 1,000 terms that SQLite allows an expression."""
    imported(start, "few", 3, 6)
    few = query_counts("few")
    imported(start, "many", 12, 1100)
    many = query_counts("many")
    assert not {key for key in few if many[key][0] != few[key][0] or many[key][1] > few[key][1]}


def test_a_cached_leaderboard_follows_every_change(season):
    def pages():
        shown = [
            text_of(browser_of(name).get(f"{season.url}leaderboard/")) for name in (None, "bo")
        ]
        assert '<a href="/t/cup/experts/2/">You</a>' not in shown[0]
        return shown

    event = season.play(ann=0.9)
    for change, sign in (
        (lambda: season.resolve(event, "no"), "0.81000"),
        (work, '<small class="wide">'),
        (lambda: rename(account("ann"), "Anna"), "Anna"),
        (lambda: join(season.tournament, account("di")), ">Di<"),
    ):
        assert not any(sign in page for page in pages())
        change()
        assert all(sign in page for page in pages())


def test_a_message_is_not_cached_for_the_next_stranger(season):
    leaving = browser_of("cy")
    leaving.post("/me/delete/", {"email": "cy@example.org"})
    assert "account is deleted" in text_of(leaving.get(f"{season.url}leaderboard/"))
    assert "account is deleted" not in text_of(browser_of().get(f"{season.url}leaderboard/"))


def test_the_count_of_forecasts_is_that_of_the_list(season):
    season.play()
    season.forecast(season.event(), ann=0.5, bo=0.5)
    for name, count in ((None, 3), ("ann", 4)):
        listed = Api(name)("get", "tournaments/cup/forecasts/")
        assert listed["count"] == len(listed["results"]) == count
