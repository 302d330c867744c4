from tests.tournament.season import account, browser_of, text_of, work
from tournament.entries.admission import join
from tournament.privacy.accounts import rename
from tournament.standings import estimates
from tournament.standings.track_record import track_record_of


def test_the_leaderboard_is_never_stale_and_never_another_reader_s(season):
    event, url = season.play(), f"{season.url}leaderboard/"
    assert "have rank 1" in text_of(browser_of("ann").get(url))
    assert "have rank" not in text_of(browser_of().get(url))
    season.resolve(event, "no")
    assert "0.81000" in text_of(browser_of().get(url))
    browser_of("bo").post("/me/", {"name": "Bodil"})
    found = text_of(browser_of().get(url, {"q": "BOD"}))
    assert ("Bodil" in found, "Ann" in found) == (True, False)


def test_race(season, monkeypatch):
    event, work_out = season.play(), estimates.regret_of

    def taken_back_meanwhile(*arguments):
        season.resolve(event, action="take_back")
        return work_out(*arguments)

    monkeypatch.setattr(estimates, "regret_of", taken_back_meanwhile)
    work("estimates")
    assert {(row.mean_loss, row.odds, row.rank_range) for row in season.standings().values()} == {
        (None,) * 3
    }


def test_ties(season):
    season.play("no", ann=0.3, bo=0.5, cy=0.6)
    season.play("no", ann=0.4, bo=0.0, cy=0.0)
    assert [row.rank for row in season.standings().values()] == [1, 1, 3]


def test_ends(season):
    for probability in (0.0, 0.01, 1.0):
        season.play(ann=probability)
    record = track_record_of(season.tournament.entries.get(number=1))
    assert list(record.losses.values()) == [1, 0.9801, 0]
    assert sum(count for *_, count in record.calibration) == season.standings()["Ann"].answered == 3
    assert "0%" in text_of(browser_of().get(f"{season.url}e/1/"))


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
