"""The same file of fixtures, imported night after night."""

from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from tests.tournament.season import browser_of
from tests.tournament.transfer.uploads import Review
from tournament.amendments.asking_again import ask_again
from tournament.draws.finalising import finalise

HEADER = "Date,Home,Away,options,Result\n"
KEY = ["--column", "event=Home", "--column", "event=Away", "--column", "closes_at=Date"]
GAMES = ["2027-01-05,Ayr,Bath,H|D|A", "2027-01-06,Bath,Ayr,H|D|A", "2027-01-09,Ayr,Cork,H|D|A"]


@pytest.fixture
def nightly(season, truecast, tmp_path):
    def run(results, *options, games=GAMES):
        rows = (f"{game},{result.strip()}\n" for game, result in zip(games, results, strict=False))
        file = tmp_path / "fixtures.csv"
        (file).write_text(HEADER + "".join(rows))
        return truecast("import", file, "--tournament", "cup", *KEY, *options)

    run("  ")
    season.wait(days=2)
    return run


def test_a_result_given_since_the_preview_is_not_corrected_unasked(season):
    event = season.event()
    season.close(event)
    review = Review(season, "outcomes", file="event,outcome,reason\n1,yes,The gauge.\n")
    assert "1 outcome" in review.text()
    season.resolve(event, "no")
    assert "a decision made on the site" in review.confirm()
    assert outcomes(season) == ["no"]


def test_nor_is_one_that_another_file_gave_since_the_preview(season):
    season.close(season.event())
    review = Review(season, "outcomes", file="event,outcome,reason\n1,yes,The gauge.\n")
    assert "1 outcome" in review.text()
    Review(season, "outcomes", file="event,outcome\n1,no\n").confirm()
    assert "A result was given since your preview" in review.confirm()
    assert outcomes(season) == ["no"]
    review.confirm()
    assert outcomes(season) == ["yes"]


def outcomes(season):
    return [it.outcome or it.resolution for it in season.tournament.events.order_by("number")]


def test_only_what_is_new_is_applied_and_a_second_run_records_nothing(season, nightly):
    assert "Imported 1 outcome." in nightly("H ")
    season.wait(days=1)
    assert "Imported 1 new event and 1 outcome." in nightly("HD ")
    head = season.tournament.ledger_head
    assert "Imported nothing new." in nightly("HD ")
    assert season.tournament.ledger_head == head
    assert outcomes(season) == ["H", "D", ""]
    assert season.verify().corrections == 0
    assert season.tournament.events.get(number=1).title == "Ayr · Bath"


@pytest.mark.parametrize(("result", "stored"), [("A", "A"), ("cancelled", "annulled")])
def test_a_correction_waits_for_a_reason(season, nightly, capsys, result, stored):
    nightly("H ")
    with pytest.raises(SystemExit) as stop:
        nightly([result, ""])
    said = f"{stop.value} {capsys.readouterr().err}"
    assert f"would correct event 1 (H to {stored})" in said
    assert "--reason" in said
    assert outcomes(season) == ["H", ""]
    season.wait(days=1)
    assert "1 outcome and 1 correction" in nightly([result, "D"], "--reason", "Overturned.")
    results = season.tournament.ledger.filter(kind="resolution").order_by("seq")
    assert [it.record.body.reason for it in results] == ["", "Overturned.", ""]
    assert outcomes(season) == [stored, "D"]


@pytest.mark.parametrize(
    ("decision", "stored", "words"),
    [
        ({"outcome": "A"}, "A", "correct event 1 (A to H)"),
        ({"action": "annul"}, "annulled", "correct event 1 (annulled to H)"),
        ({"action": "take_back"}, "", "settle event 1, whose result was taken back"),
    ],
)
def test_a_standing_reason_does_not_undo_what_was_decided_on_the_site(
    season, nightly, capsys, decision, stored, words
):
    nightly("H ", "--reason", "Nightly.")
    season.resolve(season.tournament.events.get(number=1), **decision)
    with pytest.raises(SystemExit) as stop:
        nightly("H ", "--reason", "Nightly.")
    said = f"{stop.value} {capsys.readouterr().err}"
    assert f"{words}. That would undo a correction" in said
    assert "--row replace=2" in said
    assert outcomes(season) == [stored, ""]
    nightly("H ", "--reason", "The file is right.", "--row", "replace=2")
    assert outcomes(season) == ["H", ""]


def test_nor_does_it_undo_a_correction_that_was_uploaded(season, nightly, capsys):
    nightly("H ")
    Review(season, "outcomes", file="number,outcome,reason\n1,A,Overturned.\n").confirm()
    with pytest.raises(SystemExit) as stop:
        nightly("H ", "--reason", "Nightly.")
    assert "undo a correction" in f"{stop.value} {capsys.readouterr().err}"
    assert outcomes(season) == ["A", ""]


def test_a_file_that_was_mended_to_agree_with_the_site_runs_on(season, nightly):
    nightly("H ")
    season.resolve(season.tournament.events.get(number=1), "A")
    assert "nothing new" in nightly("A ", "--reason", "Nightly.")


@pytest.fixture
def from_berlin(season, truecast, tmp_path):
    """Imports again by command what the page read as Berlin's times, with one more event."""
    rows = "event,closes_at,outcome\na,2027-01-05 12:00,\n"
    Review(season, zone="Europe/Berlin", file=rows).confirm()
    (file := tmp_path / "events.csv").write_text(rows + "b,2027-01-06 12:00,\n")
    return partial(truecast, "import", file, "--tournament", "cup")


def closing_hours(season):
    return [it.closes_at.hour for it in season.tournament.events.order_by("number")]


def test_the_command_reads_times_in_the_zone_that_the_page_used(season, from_berlin):
    assert from_berlin("--json")["changes"]["notes"] == []
    assert closing_hours(season) == [11, 11]


def test_the_page_starts_at_the_zone_of_the_earlier_files(season, from_berlin):
    page = browser_of("organiser").get(f"{season.url}manage/import/")
    assert page.context["form"]["zone"].value() == "Europe/Berlin"


def test_after_files_in_two_zones_the_command_asks_which(season, from_berlin, capsys):
    Review(season, zone="Asia/Tokyo", file="event,closes_at\nc,2027-01-07 12:00\n").confirm()
    with pytest.raises(SystemExit) as stop:
        from_berlin()
    assert "in Europe/Berlin and Asia/Tokyo" in f"{stop.value} {capsys.readouterr().err}"
    from_berlin("--zone", "Europe/Berlin")
    assert closing_hours(season) == [11, 3, 11]


def test_a_zone_that_no_time_needed_is_not_remembered(season, from_berlin):
    Review(season, zone="Asia/Tokyo", file="event,closes_at\nc,2027-01-07T12:00Z\n").confirm()
    from_berlin()
    assert closing_hours(season) == [11, 12, 11]


def test_the_outcome_of_an_open_event_waits_and_holds_up_no_other(season, nightly):
    changes = nightly("HD", "--json")["changes"]
    assert "still open: row 3" in changes["notes"][0]
    assert outcomes(season) == ["H", ""]


def test_a_cancelled_match_that_is_asked_again_gets_its_outcome_later(season, nightly):
    nightly(["cancelled", ""])
    original = season.tournament.events.get(number=1)
    ask_again(original, timezone.now() + timedelta(hours=1), "Replayed.")
    season.wait(seconds=1)
    assert "Not annulled" in nightly(["cancelled", ""], "--json")["changes"]["notes"][0]
    season.wait(hours=2)
    Review(season, "outcomes", file=f"title,outcome\n{original.title},A\n").confirm()
    assert "nothing new" in nightly("A ")
    assert outcomes(season) == ["annulled", "", "A"]


def test_a_moved_close_is_pointed_out(season, nightly):
    moved = [GAMES[0], GAMES[1].replace("01-06", "01-20")]
    assert "close in row 3 is not" in nightly("H ", "--json", games=moved)["changes"]["notes"][0]


def test_a_day_that_had_not_ended_is_no_correction_the_night_after(season):
    season.close(season.event())
    file = "number,outcome,known_at\n1,yes,2027-01-04\n"
    Review(season, "outcomes", file=file).confirm()
    season.wait(days=1)
    assert "Nothing new" in Review(season, "outcomes", file=file).text()


def test_a_new_event_may_have_the_title_or_the_number_of_an_earlier_one(season):
    season.event()
    file = "event,title,closes_at\n1,Will it rain?,2027-02-01\n"
    assert "Imported: 1 new event" in Review(season, file=file).confirm()
    assert "Nothing new" in Review(season, file=file).text()


def test_an_event_that_was_written_here_is_known_by_its_title_and_close(season):
    event = season.event()
    file = f"title,closes_at\nWill it rain?,{event.closes_at.isoformat()}\n"
    assert "Nothing new" in Review(season, file=file).text()


def test_a_past_event_is_not_added(season):
    season.event()
    review = Review(season, file="event,closes_at,outcome\nold,2020-01-01,yes\n")
    assert "There is no event “old”" in review.text()


def test_a_finished_tournament_takes_no_file(season):
    season.play()
    finalise(season.tournament)
    assert "tournament is over" in Review(season, "outcomes", file="number,outcome\n1,no\n").text()


def test_the_page_asks_for_the_reason_too(season):
    season.play()
    review = Review(season, "outcomes", file="number,outcome\n1,no\n")
    assert "a decision made on the site" in review.text()
    assert "Your reason for correcting" in review.send({"main-doubt0": "1"})
    assert "1 correction" in review.send({"reason": "Misread."})
    assert "Check the new preview" in review.send({"confirm": "", "reason": "Mistyped."})
    review.send({"confirm": "", "reason": "Mistyped."})
    assert season.tournament.ledger.latest("seq").record.body.reason == "Mistyped."
