from tests.tournament.season import browser_of, text_of


def test_the_organiser_s_home(season):
    season.forecast(season.event(), ann=0.5)
    home = browser_of("organiser").get(f"{season.url}manage/")
    assert [entry.name for entry in home.context["silent"]] == ["Bo", "Cy"]
    season.wait(hours=2)
    page = text_of(browser_of("organiser").get(f"{season.url}manage/"))
    assert all(words in page for words in ("1 draw is overdue", "not running", "To resolve (1)"))
    assert browser_of().get("/readyz").json()["overdue_draws"] == 1
