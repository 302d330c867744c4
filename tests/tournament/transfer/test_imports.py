import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from forecasting.questions import MultipleChoice, Numeric
from tests.tournament.season import Api, browser_of, text_of, work
from tournament.tournaments.models import Tournament


def board(slug):
    return {
        row["name"]: row["mean_loss"]
        for row in Api()("get", f"tournaments/{slug}/leaderboard/")["results"]
    }


def upload(season, kind, **files):
    client = browser_of("organiser")
    sent = {
        field: SimpleUploadedFile(f"{field}.csv", text.encode()) for field, text in files.items()
    }
    url = client.post(f"{season.url}manage/import/", {"kind": kind, **sent}).url

    def step(form=None):
        if form:
            client.post(url, form)
        work("imports")
        return text_of(client.get(url))

    return step


def test_import_export_verify_and_copy_by_command(clock, truecast, contest_files, tmp_path):
    assert truecast("import", *contest_files, "--tournament", "past", "--json")["draws"] == 3
    assert board("past") == pytest.approx({"Zoë": 0.02, "Bo": 0.86 / 3})
    assert "imported history" in text_of(browser_of().get("/t/past/draws/3/"))
    assert Tournament.objects.get().draws.get(number=3).lottery_count == 2
    truecast("export", "past", tmp_path / "past.jsonl")
    assert truecast("verify", tmp_path / "past.jsonl", "--json")["imported_draws"] == 3
    truecast("import", tmp_path / "past.jsonl", "--tournament", "copy")
    assert board("copy") == board("past")


def test_a_bad_import_stores_nothing(clock, truecast, contest_files):
    contest_files[0].write_text(contest_files[0].read_text().replace("2020-01-03", "2099-01-03"))
    with pytest.raises(SystemExit, match="row 4, column “outcome”: The event has an outcome, but"):
        truecast("import", *contest_files, "--tournament", "past")
    assert not Tournament.objects.exists()


def test_the_csv_tables_import_with_the_same_scores(season, truecast, tmp_path):
    season.play()
    season.play("=b", MultipleChoice(("a", "=b")), bo=[0.3, 0.7])
    season.play("-3", Numeric("-5", "5"), cy=[0.5] * 201)
    for table in ("events", "forecasts"):
        truecast("export", "cup", tmp_path / f"{table}.csv", "--table", table)
    truecast("import", tmp_path / "events.csv", tmp_path / "forecasts.csv", "--tournament", "again")
    assert board("again") == board("cup")


def test_the_page_previews_asks_and_then_stores(start):
    season = start(experts=[])
    step = upload(season, "contest", forecasts="day,Met,Guess,rain\nMon,0.9,-1,1\nTue,0.2,0.4,0\n")
    assert "Nothing was stored" in step()
    layout = {
        "shape": "row-per-event",
        "outcome": "rain",
        "blanks": "-1",
        "scale": "auto",
        "dates": "auto",
    }
    assert "2 events, 2 experts and 3 forecasts" in step(layout)
    assert not season.tournament.events.exists()
    assert "0 of 2" in step({"confirm": ""})
    work()
    assert season.losses() == pytest.approx({"Met": 0.025, "Guess": 0.205})
    assert season.verify().draws == 2


def test_events_outcomes_and_a_roster_by_page(season):
    def store(kind, text):
        step = upload(season, kind, file=text)
        step()
        return step({"confirm": ""})

    store("contest", "Question,Deadline\nRain?,2027-01-05 12:00\nSnow?,2027-01-05 12:00\n")
    season.wait(days=2)
    assert "row 3" in store("outcomes", "question,result\nRain?,Yes\nSnow?,perhaps\n")
    assert not season.tournament.events.exclude(resolution="").exists()
    store("outcomes", "question,result\nRain?,Yes\nSnow?,annulled\n")
    assert [event.status for event in season.tournament.events.order_by("number")] == [
        "resolved",
        "annulled",
    ]
    store("roster", "Name;E-mail\nDi;Di@example.org\n")
    assert season.tournament.invites.get().email == "di@example.org"


def test_real_numeric_and_choice_events_import_and_score(clock, truecast, data):
    folder = data / "metaculus-pros"
    for slug, prefix in (("pros", ""), ("numeric", "numeric-")):
        truecast(
            "import",
            folder / f"{prefix}events.csv",
            folder / f"{prefix}forecasts.csv",
            "--tournament",
            slug,
        )
    assert round(board("pros")["f0001"], 5) == 0.14216
    assert Tournament.objects.get(slug="numeric").events.filter(resolution="resolved").count() == 20
    assert all(0 < loss < 0.2 for loss in board("numeric").values())
