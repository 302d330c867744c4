"""What an organiser does that can move money needs a reason, and is named."""

from datetime import timedelta

import pytest

from forecasting.files.layout import Layout
from forecasting.files.reading import BadFile
from forecasting.files.rows import Upload
from tests.support import stranger
from tests.tournament.draws.helpers import end, prizes
from tests.tournament.events.steps import MONEY, change, later, refused, send
from tests.tournament.season import account, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.draws.interventions import interventions_of
from tournament.entries.admission import join
from tournament.entries.applicants import answer_requests
from tournament.entries.entering import exclude
from tournament.resolution.closing import close_now
from tournament.transfer.updates import read_update, store_update


@pytest.fixture
def cup(start):
    return start(**MONEY, rule="top-score", scoring="average")


def named(season):
    found = season.verify().interventions
    assert interventions_of(season.tournament) == found
    return [(it.kind, it.event or it.entry, it.reason) for it in found]


def results_page(name=None):
    return text_of(browser_of(name).get("/t/cup/results/"))


def closed_event(season):
    event = season.event()
    season.forecast(event, ann=0.9, bo=0.2)
    season.close(event)
    return event


def with_applicant(season, *, forecasts=True):
    """Di asks to join, and is best on the one event."""
    send("patch", "", {"admission": "approval"})
    season.entries["di"] = join(season.tournament, account("di"))
    season.play(ann=0.8, bo=0.2, **{"di": 1.0} if forecasts else {})


def answer(season, *, approve):
    requests = season.tournament.join_requests.values_list("pk", flat=True)
    answer_requests(season.tournament, list(requests), approve=approve)


def test_the_ordinary_course_has_no_intervention(cup):
    cup.play()
    end(cup)
    assert named(cup) == []
    assert "There were none" in results_page()


@pytest.mark.parametrize(
    ("scoring", "minutes", "kind"), [("average", -5, "known_early"), ("final", 30, "void")]
)
def test_an_outcome_known_before_the_close_needs_a_reason(start, scoring, kind, minutes):
    season = start(**MONEY, scoring=scoring)
    known_at = closed_event(season).opens_at + timedelta(minutes=minutes)
    body = {"outcome": "yes", "known_at": known_at.isoformat()}
    assert "known before the close" in send("post", "events/1/resolution/", body, 400)
    send("post", "events/1/resolution/", body | {"reason": "It leaked."})
    assert named(season) == [(kind, 1, "It leaked.")]
    assert "It leaked." in results_page()


def test_a_file_of_outcomes_needs_that_reason_too(cup):
    closed_event(cup)
    file = Upload("outcomes.csv", b"number,outcome,known_at\n1,yes,2027-01-04T09:30:00Z\n")
    with pytest.raises(BadFile, match="date the outcome of event 1 before its close"):
        read_update(cup.tournament, file, None, Layout(), Layout())
    update = read_update(cup.tournament, file, None, Layout(), Layout(), "It leaked.")
    store_update(cup.tournament, update)
    assert named(cup) == [("known_early", 1, "It leaked.")]


def test_with_no_money_an_early_outcome_is_named_and_needs_no_reason(start):
    season = start(scoring="average")
    event = closed_event(season)
    season.resolve(event, "yes", known_at=event.opens_at, reason="")
    assert named(season) == [("known_early", 1, "")]
    assert "No reason was given." in results_page()


def test_an_outcome_known_at_the_close_is_ordinary(cup):
    event = closed_event(cup)
    cup.resolve(event, "yes", known_at=event.closes_at, reason="")
    assert named(cup) == []


@pytest.mark.parametrize("is_declined", [False, True])
def test_leaving_out_an_applicant_who_forecast_needs_a_reason(cup, is_declined):
    with_applicant(cup)
    if is_declined:
        answer(cup, approve=False)
    with refused("never admitted"):
        finalise(cup.tournament, " ")
    send("post", "finalise/", {"reason": "Not on the staff."})
    assert prizes(cup) == {"ann": 10_000}
    assert named(cup) == [("not_admitted", 4, "Not on the staff.")]
    assert "Not on the staff." in results_page()
    stranger.check_export(cup.export())


def test_the_finalise_page_asks_for_that_reason(cup):
    with_applicant(cup)
    client = browser_of("organiser")
    assert "1 applicant forecast" in text_of(client.get("/t/cup/manage/finalise/"))
    assert "never admitted" in text_of(client.post("/t/cup/manage/finalise/", {"reason": ""}))
    client.post("/t/cup/manage/finalise/", {"reason": "Not on the staff."})
    assert named(cup) == [("not_admitted", 4, "Not on the staff.")]


def test_an_applicant_who_never_forecast_needs_no_reason(cup):
    with_applicant(cup, forecasts=False)
    end(cup)
    assert named(cup) == []


def test_an_applicant_who_is_admitted_once_their_forecast_is_known_is_named(cup):
    with_applicant(cup)
    answer(cup, approve=True)
    assert prizes(cup) == {"di": 10_000}
    assert named(cup) == [("late_admission", 4, "")]


def test_the_command_says_whether_an_entry_is_in_the_final(cup, truecast, tmp_path):
    def printed(entry):
        (export := tmp_path / "cup.jsonl").write_bytes(cup.export())
        return " ".join(truecast("verify", export, "--entry", entry).split())

    with_applicant(cup)
    assert "NOT be in the final, which is still to come. Not admitted." in printed(4)
    finalise(cup.tournament, "Not on the staff.")
    assert "is NOT in the final. Not admitted." in printed(4)
    assert "is NOT in the final. Has no forecast" in printed(3)
    assert "'Ann', is in the final." in printed(1)
    assert "entry 4: 'Not on the staff.'" in printed(1)


def test_a_new_title_is_named_with_the_old_one(cup):
    change(closed_event(cup), title="Will it stay dry?", reason="<b>Clearer</b>")
    [rewording] = cup.verify().interventions
    assert (rewording.kind, rewording.former_title) == ("rewording", "Will it rain?")
    page = results_page()
    assert all(it in page for it in ("Will it rain?", "Will it stay dry?", "&lt;b&gt;Clearer"))


def test_a_close_that_is_brought_forward_is_named(cup):
    close_now(cup.event(), "The news is near.")
    assert named(cup) == [("earlier_close", 1, "The news is near.")]


def test_a_change_before_the_opening_is_ordinary(cup):
    change(cup.event(opens_at=later(minutes=30)), title="Will it stay dry?")
    assert named(cup) == []


def test_where_rows_are_hidden_results_names_no_other_entry(start):
    season = start(profile={"shown_places": 0})
    exclude(season.tournament, 2, "Copied from a friend.")
    work()
    assert "Copied from a friend." not in results_page("ann")
    assert "Exclusions" in results_page("ann")
    assert all("Copied from a friend." in results_page(who) for who in ("bo", "organiser"))
