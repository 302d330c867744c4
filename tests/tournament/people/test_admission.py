import pytest

from forecasting import limits
from forecasting.errors import InvalidInput, NotAllowed
from tests.tournament.season import CUP, Api, account, browser_of, text_of
from tournament.activity.models import Action
from tournament.draws.finalising import finalise
from tournament.entries.admission import join, replace_join_link
from tournament.entries.entering import exclude
from tournament.tournaments.models import Tournament


@pytest.mark.parametrize("admission", ["open", "link", "approval", "invite"])
@pytest.mark.parametrize("visibility", ["public", "unlisted", "private"])
@pytest.mark.parametrize("code", ["none", "wrong", "right"])
def test_each_kind_of_admission_lets_in_only_whom_it_names(start, admission, visibility, code):
    season = start(experts=[], profile={"admission": admission, "visibility": visibility})
    given = {"none": "", "wrong": "x" * 24, "right": season.tournament.join_code}[code]
    may_knock = code == "right" or (admission != "link" and visibility != "private")
    if may_knock and admission != "invite":
        join(season.tournament, account("ann"), given)
    else:
        with pytest.raises(NotAllowed, match="by invitation"):
            join(season.tournament, account("ann"), given)
    found = season.tournament.entries.admitted().count(), season.tournament.join_requests.count()
    assert found == (
        may_knock and admission in ("open", "link"),
        may_knock and admission == "approval",
    )


def test_neither_the_page_nor_the_api_admits_without_the_link(start):
    season = start(experts=[], profile={"admission": "link"})
    page = browser_of("ann").post(f"{season.url}join/")
    assert page.status_code == 403
    assert "for the invite link" in text_of(page)
    refusal = Api("ann")("post", CUP + "entries/", {"code": "guess"}, 403)
    assert "for the invite link" in refusal["error"]["message"]
    assert not season.tournament.entries.exists()


def test_another_tournament_s_link_admits_nobody(start):
    start(experts=[], profile={"admission": "link"})
    theirs = {"code": start("club", []).tournament.join_code}
    refusal = Api("ann")("post", CUP + "entries/", theirs, 403)
    assert "for the invite link" in refusal["error"]["message"]


def test_a_replaced_link_no_longer_works(start):
    season = start(experts=[], profile={"admission": "link"})
    old = season.tournament.join_code
    replace_join_link(season.tournament)
    assert browser_of("ann").post(f"/join/{old}/").status_code == 404
    assert browser_of("ann").post(f"/join/{season.tournament.join_code}/").status_code == 302


def test_the_shared_link_shows_nothing_where_only_invites_admit(start):
    season = start(experts=[], profile={"admission": "invite", "visibility": "private"})
    link = f"/join/{season.tournament.join_code}/"
    assert browser_of().get(link).status_code == 404
    Tournament.objects.update(admission="link")
    assert browser_of().get(link).status_code == 200


def test_joining_twice_gives_one_entry(season):
    assert Api("ann")("post", CUP + "entries/", {}) == {"entry": 1}
    assert season.tournament.entry_count == 3


def test_nobody_joins_a_tournament_that_is_over(season):
    season.play()
    finalise(season.tournament)
    with pytest.raises(InvalidInput, match="over"):
        join(season.tournament, account("di"))


def test_joining_logs_who_did_it(season):
    browser_of("di").post(f"{season.url}join/")
    assert Action.objects.filter(actor=account("di")).get().what == "Joined"


@pytest.mark.parametrize(
    ("name", "traits", "code"),
    [("organiser", {}, "organiser"), ("robot", {"is_bot": True}, "bot"), ("di", {}, None)],
)
def test_the_ledger_gives_the_product_s_reason_as_a_code(season, name, traits, code):
    join(season.tournament, account(name, **traits))
    last = season.tournament.ledger.order_by("seq").last().record.body
    assert (getattr(last, "code", None), getattr(last, "reason", "")) == (code, "")


def test_a_bot_is_in_the_draws_where_bots_can_win(start):
    season = start(profile={"bots_can_win": True})
    assert join(season.tournament, account("robot", is_bot=True)).excluded_at is None


def test_a_latecomer_to_a_bandit_tournament_cannot_win(start):
    season = start(rule="fpl-elf-eps", planned_events=10, others_forecast=True)
    season.event()
    assert join(season.tournament, account("di")).exclusion_code == "after_roster"


def test_a_fixed_line_up_takes_nobody_else(start):
    season = start(rule="fpl-elf-eps", planned_events=10)
    season.event()
    assert "line-up was fixed" in text_of(browser_of("di").get(f"{season.url}join/"))
    refusal = Api("di")("post", CUP + "entries/", {}, 400)
    assert "line-up was fixed" in refusal["error"]["message"]


def test_excluding_twice_keeps_the_first_reason_and_says_so(season):
    exclude(season.tournament, 1, "Two accounts.")
    exclude(season.tournament, 1, "Two accounts.")
    with pytest.raises(InvalidInput, match="already excluded: Two accounts"):
        exclude(season.tournament, 1, "Rude.")


def test_an_exclusion_s_reason_is_public(season):
    browser_of("organiser").post(f"{season.url}manage/people/1/exclude/", {"reason": "Two."})
    assert Api()("get", CUP + "entries/")["results"][0]["exclusion_reason"] == "Two."


@pytest.mark.parametrize(
    ("admission", "words", "has_button"),
    [
        ("open", "Join as Di", True),
        ("approval", "Ask to join as Di", True),
        ("link", "Ask its organiser for the invite link", False),
        ("invite", "Ask its organiser to invite you", False),
    ],
)
def test_the_join_page_shows_a_button_only_where_it_will_work(start, admission, words, has_button):
    season = start(experts=[], profile={"admission": admission})
    client = browser_of("di")
    page = text_of(client.get(f"{season.url}join/"))
    assert (words in page, "<button" in page) == (True, has_button)
    reply = client.post(f"{season.url}join/")
    assert (reply.status_code, words in text_of(reply)) == (
        (302, False) if has_button else (403, True)
    )


def test_the_people_page_finds_a_name_without_its_accents(season):
    browser_of("ann").post("/me/", {"name": "José Müller"})
    page = browser_of("organiser").get(f"{season.url}manage/people/", {"q": "jose muller"})
    assert [entry.number for entry in page.context["page"]] == [1]


def test_an_organiser_needs_no_invite(start):
    season = start(experts=[], profile={"admission": "invite"})
    assert join(season.tournament, account("organiser")).number == 1


def test_a_full_tournament_takes_nobody_else(season, monkeypatch):
    monkeypatch.setattr(limits, "EXPERTS", 3)
    with pytest.raises(InvalidInput, match="at most 3 experts"):
        join(season.tournament, account("di"))


@pytest.mark.parametrize(
    ("step", "reason", "words"),
    [
        ("exclusion", " ", "The reason is missing"),
        ("exclusion", "x" * 1001, "1,001 characters in the reason"),
        ("removal", "x" * 1001, "1,001 characters in the reason"),
    ],
)
def test_a_reason_is_checked(season, step, reason, words):
    refusal = Api("organiser")("post", f"{CUP}entries/1/{step}/", {"reason": reason}, 400)
    assert words in refusal["error"]["message"]


def test_the_join_page_leads_a_stranger_to_sign_up(season):
    assert "Create an account" in text_of(browser_of().get(f"{season.url}join/"))


@pytest.mark.parametrize("is_open", [True, False])
def test_joining_says_when_forecasts_are_shown(start, is_open):
    market = start(live_market=True, scoring="average", open_forecasts=is_open)
    page = text_of(browser_of("newcomer").get(f"{market.url}join/"))
    assert ("as soon as you save them" in page) == is_open
    assert ("once each event has closed" in page) != is_open
