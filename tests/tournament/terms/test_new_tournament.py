import pytest

from forecasting.terms import TERMS
from tests.support.browser_forms import BrowserForm
from tests.tournament.season import browser_of, text_of
from tests.tournament.terms.form import opened, sent_back
from tournament.pages.terms.forms import NOT_ASKED
from tournament.pages.terms.kinds import KINDS
from tournament.tournaments.models import Tournament

pytestmark = pytest.mark.usefixtures("clock")

PURSE = {"prizes": "500", "unit": "EUR"}


def created(kind="sealed", **typed):
    response = sent_back(opened(f"/new/?kind={kind}"), **{"title": "Cup"} | typed)
    assert response.status_code == 302, response.context["terms_form"].errors
    return Tournament.objects.latest("pk")


def refusal(**typed):
    response = sent_back(opened("/new/"), title="Cup", **typed)
    assert not Tournament.objects.exists()
    return {name: errors[0] for name, errors in response.context["terms_form"].errors.items()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_title_is_all_that_a_kind_needs(kind):
    tournament = created(kind)
    profile = KINDS[kind].profile
    assert tournament.terms == KINDS[kind].terms
    for name in ("visibility", "open_discussion", "shown_places"):
        assert getattr(tournament, name) == getattr(profile, name)


@pytest.mark.parametrize("kind", ["sealed", "bandit"])
def test_the_form_has_one_field_for_every_term(kind):
    page = text_of(opened(f"/new/?kind={kind}"))
    assert {
        page.count(f'name="{name}"') for name in TERMS.keys() - {*NOT_ASKED, "live_market"}
    } == {1}


def test_the_form_warns_that_related_events_need_a_group():
    assert "Put related events in a group" in text_of(opened("/new/"))


def test_one_amount_is_shared_by_bankroll_with_nothing_drawn():
    terms = created(prizes="2,000", unit="EUR").terms
    assert (terms.pays_by_bankroll, terms.draws_money, terms.prizes) == (True, False, (2000_00,))
    assert terms.required_share == 0


def test_a_truthful_draw_is_a_ranked_knockout():
    terms = created(prizes="500", unit="EUR", who_is_paid="other").terms
    assert (terms.rule, terms.final_rule, terms.prize_kind) == ("fpl-elf", "knockout", "ranked")


def test_another_rule_can_decide_the_final():
    assert created(who_is_paid="other", final_rule="elf").terms.final_rule == "elf"


@pytest.mark.parametrize(
    "typed",
    [
        {"who_is_paid": "other"},
        {"who_is_paid": "by_draw"},
        {"who_is_paid": "lots", "least_prize": "20"},
    ],
)
def test_where_a_draw_decides_the_prize_half_the_events_are_required(typed):
    assert created(**{"prizes": "500", "unit": "EUR"} | typed).terms.required_share == 50


def test_an_organiser_may_require_no_share():
    terms = created(prizes="500", unit="EUR", who_is_paid="other", required_share=0).terms
    assert terms.required_share == 0


def test_a_bandit_prize_requires_no_share():
    assert created("bandit", prizes="500", unit="EUR").terms.required_share == 0


@pytest.mark.parametrize(
    ("typed", "prizes"),
    [
        ("300\r\n200\r\n100", (300_00, 200_00, 100_00)),
        ("300, 200, 100", (300_00, 200_00, 100_00)),
        ("100 50 25", (100_00, 50_00, 25_00)),
        ("1.500,50", (1500_50,)),
    ],
)
def test_prizes_are_read_as_people_type_them(typed, prizes):
    assert created(prizes=typed, unit="EUR", who_is_paid="in_order").terms.prizes == prizes


@pytest.mark.parametrize("typed", ["300 200 100", "300,200,100", "1.500"])
def test_prizes_that_could_mean_two_things_are_refused(typed):
    assert "could be" in refusal(prizes=typed, unit="EUR")["prizes"]


@pytest.mark.parametrize("name", ["round_fee", "least_prize"])
def test_any_other_amount_that_could_mean_two_things_is_refused(name):
    assert "could be" in refusal(prizes="5000", unit="EUR", **{name: "1.500"})[name]


def test_more_prizes_than_the_limit_are_refused():
    assert "at most 1,000" in refusal(prizes="1\n" * 1001, unit="EUR")["prizes"]


def test_a_stake_may_have_a_decimal_comma():
    assert created(stake="0,25").terms.parameters == {"stake": 250_000}


def test_a_bad_stake_is_refused_beside_its_field():
    assert "at most 0.9, not 1.5" in refusal(stake="1.5")["stake"]


@pytest.mark.parametrize(("choice", "beacon"), [("", True), ("off", False)])
def test_a_published_site_uses_the_beacon_unless_it_is_turned_off(settings, choice, beacon):
    settings.SITE_URL = "https://example.org"
    assert created(round_fee="5", unit="EUR", beacon=choice).terms.beacon is beacon


def test_a_cyrillic_title_gets_an_address():
    assert created(title="Прогнозы 2027").slug == "prognozy-2027"


def test_a_title_that_is_taken_gets_an_address_of_its_own():
    assert [created(description=each).slug for each in "ab"] == ["cup", "cup-2"]


@pytest.mark.parametrize(("typed", "admission"), [({}, "link"), (PURSE, "approval")])
def test_a_class_with_a_prize_asks_for_approval(typed, admission):
    assert created("class", **typed).admission == admission


@pytest.mark.parametrize(
    ("typed", "share"),
    [
        ({}, 0),
        (PURSE, 50),
        ({"round_fee": "5", "unit": "EUR"}, 50),
        (PURSE | {"blind_share": 0}, 0),
        (PURSE | {"blind_share": 30, "live_market": ""}, 0),
    ],
)
def test_a_live_market_with_money_at_stake_is_half_blind_unless_told_otherwise(typed, share):
    assert created("live", **typed).terms.blind_share == share


@pytest.mark.parametrize("kind", ["live", "sealed"])
@pytest.mark.parametrize("answer", ["price", "open"])
def test_the_form_asks_which_kind_of_live_market_it_is(kind, answer):
    terms = created(kind, live_market=answer).terms
    assert (terms.live_market, terms.scoring) == (True, "average")
    assert terms.open_forecasts is (answer == "open")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("everyone", ("market", "split", 0, 0, 0)),
        ("lots", ("market", "split", 20_00, 0, 50)),
        ("places", ("market", "split", 0, 4, 0)),
        ("in_order", ("top-score", "ranked", 0, 0, 0)),
        ("by_draw", ("market", "ranked", 0, 0, 50)),
    ],
)
def test_each_answer_to_who_is_paid_takes_only_its_own_terms(answer, expected):
    it = created(**PURSE, who_is_paid=answer, least_prize="20", paid_places=4).terms
    assert (
        it.final_rule,
        it.prize_kind,
        it.least_prize,
        it.paid_places,
        it.required_share,
    ) == expected


@pytest.mark.parametrize(
    ("typed", "field", "reason"),
    [
        ({"prizes": "300\n200"}, "who_is_paid", "choose between the best in order and a draw"),
        ({"who_is_paid": "lots"}, "least_prize", "needs the least prize"),
        ({"who_is_paid": "places"}, "paid_places", "needs the paid places"),
        ({"who_is_paid": "by_draw", "prizes": ""}, "prizes", "Give the amount"),
    ],
)
def test_an_answer_that_is_not_whole_is_refused(typed, field, reason):
    assert reason in refusal(**PURSE | typed)[field]


def test_the_figures_are_for_what_was_typed_and_asking_for_them_creates_nothing():
    typed = {"prizes": "500\n300\n200", "unit": "EUR", "entrants": 400, "planned_events": 80}
    page = sent_back(opened("/new/"), title="Cup", compare="", paid_places=7, **typed)
    figures = page.context["terms_form"].comparison["figures"]
    assert "for 400 entrants, 80 events and 1,000 EUR in prizes" in text_of(page)
    assert [figures[it]["paid"] for it in ("places", "in_order", "by_draw")] == [7, 3, 3]
    assert "<dd>1 to 3</dd>" in text_of(page)
    assert not Tournament.objects.exists()


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"prizes": "1\n2"}, "Prizes must never rise"),
        ({"entrants": 1}, "Expected entrants: Ensure"),
    ],
)
def test_bad_input_gets_a_reason_in_place_of_the_figures(typed, reason):
    page = sent_back(opened("/new/"), compare="", **typed)
    assert f"No figures yet. {reason}" in text_of(page)
    assert not page.context["profile"].errors


def test_the_link_of_a_class_with_a_prize_only_lets_a_student_ask():
    tournament = created("class", **PURSE)
    browser_of("ann").post(f"/join/{tournament.join_code}/")
    assert tournament.join_requests.waiting().count() == 1
    assert not tournament.entries.exists()


def test_choosing_another_kind_keeps_what_was_typed_and_changes_the_rest(db):
    form = BrowserForm(opened("/new/").client, "/new/")
    page = form.send(title="Cup", description="A\r\nB", prizes="300", unit="EUR", other_kind="live")
    assert 'action="?kind=live"' in text_of(page)
    assert "300 EUR in prizes" in text_of(page)
    form.url = "/new/?kind=live"
    form.send(other_kind="class")
    assert not Tournament.objects.exists()
    form.url = "/new/?kind=class"
    form.send()
    made = Tournament.objects.get()
    assert (made.title, made.description, made.terms.prizes) == ("Cup", "A\nB", (300_00,))
    assert (made.visibility, made.terms.live_market, made.open_discussion) == (
        "private",
        False,
        False,
    )


def test_a_mistyped_prize_is_kept_for_another_kind_too(db):
    form = BrowserForm(opened("/new/").client, "/new/")
    form.send(prizes="a lot", entrants="x", other_kind="live")
    assert form.fields["prizes"] == ["a lot"]
