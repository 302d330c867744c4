from datetime import timedelta

import pytest

from forecasting.questions import MultipleChoice, Numeric, on_grid
from forecasting.receipts.records import Condition
from tests.tournament.amendments.checks import copied, losses_of, verified
from tests.tournament.events.steps import MONEY, OpenForm, fresh, later, refused, send
from tests.tournament.season import CUP, Api, browser_of, text_of, work
from tournament.amendments.asking_again import ask_again
from tournament.amendments.options import add_options
from tournament.entries.entering import remove

IF_YES = Condition(event=1, outcome="yes")


def again(event, hours=5):
    return ask_again(event, later(hours=hours), "Postponed.")


@pytest.mark.parametrize("terms", [{}, {"scoring": "average", "live_market": True, **MONEY}])
def test_the_original_is_annulled_and_last_forecasts_are_carried_over(start, terms):
    season = start(**terms)
    event = season.event(due=3)
    season.forecast(event, ann=0.1, bo=0.6, cy=0.5)
    season.wait(minutes=1)
    season.forecast(event, ann=0.9)
    remove(season.tournament, 3, "Left the firm.")
    season.close(event)
    copy = again(event)
    season.wait(seconds=1)
    assert (fresh(event).status, copy.status) == ("annulled", "open")
    assert copy.due_at - copy.closes_at == timedelta(hours=2)
    season.close(copy)
    assert losses_of(season.resolve(copy, "yes")) == pytest.approx([0.25, 0.01, 0.16])
    assert (verified(season).counts["again"], season.verify().annulments) == (1, 1)
    assert copied(season, event).asked_again_as == 2


def test_a_request_sent_twice_makes_one_copy_which_takes_the_key(season):
    send("post", "events/", {"title": "Match", "key": "m", "closes_at": later(hours=1).isoformat()})
    season.wait(hours=2)
    body = {"closes_at": later(days=7).isoformat(), "reason": "Snow."}
    assert [send("post", "events/1/ask-again/", body)["number"] for _ in range(2)] == [2, 2]
    assert [it["number"] for it in send("get", "events/?key=m")["results"]] == [2]
    other = body | {"closes_at": later(days=8).isoformat()}
    assert "already asked again, as event 2" in send("post", "events/1/ask-again/", other, 400)


def test_a_resolved_event_stops_counting_and_stays_annulled(season):
    event = season.play()
    again(event)
    assert fresh(event).status == "annulled"
    for action in ("resolve", "take_back"):
        with refused("asked again as event 2"):
            season.resolve(event, "yes", action)
    verified(season)


def test_a_branch_that_a_mistaken_result_closed_opens_again(season):
    deciding = season.event(publish=False)
    branch = season.event(hours=100, condition=IF_YES)
    season.forecast(branch, ann=0.8)
    season.close(deciding)
    season.resolve(deciding, "no")
    with refused("correct event 1 first"):
        again(branch)
    season.resolve(deciding, action="take_back")
    with refused("Resolve event 1 first"):
        again(branch)
    season.resolve(deciding, "yes")
    copy = again(branch)
    assert (copy.condition, copy.group) == (None, "")
    assert Api("ann")("get", f"{CUP}events/3/")["my_forecast"] == [0.8]
    work()
    verified(season)


def test_events_that_are_conditional_on_it_are_named_and_annulled(season):
    deciding = season.event(publish=False)
    branch = season.event(hours=100, condition=IF_YES, title="Then what?")
    season.close(deciding)
    assert "Then what?" in text_of(browser_of("organiser").get("/t/cup/e/1/ask-again/"))
    again(deciding)
    assert fresh(branch).status == "annulled"
    verified(season)


def test_a_refusal_leaves_the_event_as_it_was(season):
    event = season.event()
    with refused("has not closed"):
        again(event)
    season.close(event)
    with refused("close is in the past"):
        again(event, hours=-1)
    with refused("reason is missing"):
        ask_again(event, later(hours=1), "")
    assert (fresh(event).status, season.tournament.event_count) == ("closed", 1)


def test_bandit_mode_has_nothing_to_carry_over(start):
    season = start(rule="fpl-elf-eps", planned_events=5)
    event = season.event()
    season.close(event)
    with refused("a new draw says who is asked"):
        again(event)


def test_added_options_are_the_copy_s_from_the_start(season):
    event = season.event(MultipleChoice(("a", "Other")))
    season.forecast(event, ann=[0.5, 0.5])
    add_options(event, ["b"], "Other", "New.")
    season.close(event)
    assert again(event).question == MultipleChoice(("a", "Other", "b"))
    assert Api("ann")("get", f"{CUP}events/2/")["my_forecast"] == [0.5, 0.25, 0.25]


def test_forecasts_on_the_first_release_s_grid_become_curves(season):
    event = season.event(Numeric("0", "10"))
    event.question = on_grid(event.question)
    event.save()
    line = [step / 200 for step in range(201)]
    season.forecast(event, ann=line)
    season.close(event)
    again(event)
    assert Api("ann")("get", f"{CUP}events/2/")["my_forecast"] == pytest.approx(line)


def test_an_organiser_asks_again_on_a_page(season):
    season.close(season.event())
    form = OpenForm("/t/cup/e/1/ask-again/")
    assert form.send(closes_at="2027-02-01T12:00", zone="UTC", reason="Snow.").url == "/t/cup/e/2/"
    assert 'href="/t/cup/e/2/"' in text_of(browser_of().get("/t/cup/e/1/"))
    assert "Asked again in place of event 1" in text_of(browser_of().get("/t/cup/e/2/"))
