import pytest

from forecasting.questions import Numeric
from forecasting.receipts.records import Condition
from tests.tournament.events.steps import MONEY, OpenForm, change, fresh, later, refused, send
from tests.tournament.season import CHOICE, browser_of, text_of, work
from tournament.draws.finalising import finalise
from tournament.events.planning import delete_drafts
from tournament.ledger.writing import writing
from tournament.resolution.results import Decision, settle_events

IF_YES = Condition(event=1, outcome="yes")


def pair(season, **conditional):
    deciding = season.event(publish=False, title="Will it launch?")
    conditional = season.event(condition=IF_YES, title="Will it sell?", **conditional)
    return fresh(deciding), conditional


def closed_pair(season):
    deciding, conditional = pair(season)
    season.forecast(conditional, ann=0.9)
    season.close(conditional)
    return fresh(deciding), conditional


def test_the_two_are_published_together_in_one_group(season):
    deciding, conditional = pair(season)
    assert (deciding.status, conditional.status) == ("open", "open")
    assert deciding.group == conditional.group != ""


def test_publishing_the_deciding_draft_publishes_its_conditionals(season):
    deciding, conditional = pair(season, publish=False)
    change(deciding, publish=True)
    assert fresh(conditional).status == "open"


def test_withdrawing_the_deciding_event_withdraws_its_conditionals(season):
    deciding = season.event(opens_at=later(minutes=30))
    conditional = season.event(opens_at=later(minutes=30), condition=IF_YES)
    change(deciding, publish=False)
    assert fresh(conditional).status == "draft"
    season.verify()


@pytest.mark.parametrize("regrouped", [0, 1])
def test_the_two_cannot_be_parted(season, regrouped):
    events = pair(season, publish=False)
    change(events[regrouped], group="Launch")
    change(events[regrouped], group="")
    assert fresh(events[0]).group == fresh(events[1]).group != ""


@pytest.mark.parametrize(
    ("deciding", "words"),
    [
        ({"publish": True}, "has opened"),
        ({"question": Numeric("0", "1")}, "must be a yes-or-no"),
        ({"question": CHOICE}, "cannot have the outcome"),
    ],
)
def test_a_condition_needs_an_unopened_event_with_that_outcome(start, deciding, words):
    season = start(**MONEY)
    season.event(**{"publish": False} | deciding)
    with refused(words):
        season.event(condition=IF_YES)


@pytest.mark.parametrize(("number", "words"), [(9, "does not exist"), (2, "conditional itself")])
def test_conditions_do_not_dangle_or_chain(season, number, words):
    pair(season, publish=False)
    with refused(words):
        season.event(condition=Condition(event=number, outcome="yes"))


def test_the_deciding_event_keeps_the_outcome_that_is_named(season):
    with refused("cannot have the outcome"):
        change(pair(season, publish=False)[0], question=CHOICE)


def test_the_deciding_draft_is_not_deleted_alone(season):
    with refused("as its condition"):
        delete_drafts(season.tournament, pair(season, publish=False)[:1])


def test_bandit_mode_has_no_conditional_events(start):
    with refused("Bandit mode has no groups"):
        pair(start(rule="fpl-elf-eps", planned_events=5))


def test_it_counts_if_its_condition_is_met(season):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, "yes")
    assert season.resolve(conditional, "no").status == "resolved"


@pytest.mark.parametrize("decision", [{"outcome": "no"}, {"action": "annul"}])
def test_it_is_annulled_by_itself_otherwise(season, decision):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, **decision)
    assert fresh(conditional).status == "annulled"
    finalise(season.tournament)
    work()
    season.verify()


@pytest.mark.parametrize("opens", [0, 5])
def test_it_is_annulled_while_open_or_scheduled_too(season, opens):
    deciding, conditional = pair(season, hours=9, opens_at=later(hours=opens))
    season.close(deciding)
    season.resolve(deciding, "no")
    assert fresh(conditional).status == "annulled"
    season.verify()


def test_a_sweep_annuls_one_that_was_still_taking_forecasts(season):
    deciding, conditional = pair(season, hours=9)
    season.close(deciding)
    with writing(season.tournament, deciding) as ledger:
        settle_events(ledger, [(deciding, Decision("resolve", "no"))])
    work("conditions")
    assert fresh(conditional).status == "annulled"


def test_a_correction_of_the_condition_annuls_a_result(season):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, "yes")
    season.resolve(conditional, "yes")
    season.resolve(deciding, "no")
    assert fresh(conditional).status == "annulled"


def test_a_correction_of_the_condition_revives_it(season):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, "no")
    season.resolve(deciding, "yes")
    assert fresh(conditional).status == "closed"
    season.verify()


def test_a_correction_does_not_revive_what_the_organiser_annulled(season):
    deciding, conditional = closed_pair(season)
    season.resolve(conditional, action="annul")
    season.resolve(deciding, "no")
    season.resolve(deciding, "yes")
    assert fresh(conditional).status == "annulled"


@pytest.mark.parametrize("decision", [{"outcome": "yes"}, {"action": "take_back"}])
def test_the_organiser_cannot_overrule_a_failed_condition(season, decision):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, "no")
    with refused("condition was not met"):
        season.resolve(conditional, **decision)


def test_a_batch_may_name_an_outcome_that_its_condition_overrules(season):
    closed_pair(season)
    for _ in range(2):
        both = [{"event": 1, "outcome": "no"}, {"event": 2, "outcome": "yes"}]
        settled = send("post", "events/resolutions/", both)
        assert [it["status"] for it in settled] == ["resolved", "annulled"]
    season.verify()


def test_the_page_adds_a_conditional_event_to_a_draft(season):
    season.event(CHOICE, publish=False)
    OpenForm("/t/cup/e/1/conditional/").send(title="Then?", kind="binary", condition="1:b")
    assert send("get", "events/2/")["condition"] == {"event": 1, "outcome": "b"}


def test_the_next_conditional_event_starts_with_the_outcome_that_has_none(season):
    pair(season, publish=False)
    form = OpenForm("/t/cup/e/1/conditional/")
    page = text_of(form.page)
    assert page.index("Counts only if") < page.index('name="title"')
    form.send(title="Otherwise?", kind="binary", condition=form.fields["condition"][0])
    assert send("get", "events/3/")["condition"] == {"event": 1, "outcome": "no"}


def test_no_conditional_event_is_offered_once_the_group_has_a_result(season):
    _, conditional = pair(season)
    assert "e/1/conditional/" in text_of(browser_of("organiser").get("/t/cup/e/1/"))
    season.resolve(conditional, action="annul")
    assert "e/1/conditional/" not in text_of(browser_of("organiser").get("/t/cup/e/1/"))


def test_the_briefing_names_an_event_s_condition(season):
    pair(season)
    page = text_of(browser_of().get("/t/cup/briefing/"))
    assert page.count("Counts only if “Will it launch?” is “Yes”. Closes") == 1


def test_the_preview_says_what_the_outcome_annuls(season):
    closed_pair(season)
    page = OpenForm("/t/cup/e/1/resolve/").send(outcome="no")
    assert "“Will it sell?”, is annulled" in text_of(page)


def test_the_pair_is_shown_side_by_side(season):
    pair(season)
    for number in (1, 2):
        page = text_of(browser_of().get(f"/t/cup/e/{number}/"))
        assert all(it in page for it in ("Will it launch?", "If “Yes”, then", "Will it sell?"))


def test_a_condition_that_opened_meanwhile_is_refused_and_not_dropped(start):
    deciding = start(**MONEY).event(publish=False)
    form = OpenForm("/t/cup/e/1/conditional/")
    change(deciding, publish=True)
    page = form.send(title="Then?", kind="binary", condition="1:yes")
    assert "Event 1 or its group has opened" in text_of(page)


def test_annulling_one_whose_condition_failed_changes_nothing(season):
    deciding, conditional = closed_pair(season)
    season.resolve(deciding, "no")
    season.resolve(conditional, action="annul")
    assert conditional.settlements.count() == 1


def test_the_page_does_not_call_an_overruled_event_resolved(season):
    closed_pair(season)
    form = OpenForm("/t/cup/manage/events/resolve/?all")
    done = form.client.get(form.send(**{"1-outcome": "no", "2-outcome": "yes"}).url)
    assert "Resolved event 1. Annulled event 2." in text_of(done)
