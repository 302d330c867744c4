import pytest

from tests.tournament.events.steps import OpenForm, refused, send
from tests.tournament.season import CUP, Api, account, browser_of, text_of
from tournament.events.models import Event
from tournament.events.suggestions import MOST_WAITING, suggest
from tournament.tournaments.models import Tournament

CLOSE = {"closes_at": "2027-06-01T00:00:00Z"}


@pytest.fixture
def suggestion(start):
    season = start(profile={"takes_suggestions": True})
    return suggest(season.tournament, account("ann"), title="Snow?", criteria="The gauge.")


def page_of(name):
    return text_of(browser_of(name).get("/t/cup/suggestions/"))


def test_a_tournament_takes_no_suggestions_by_default(season):
    refusal = Api("ann")("post", f"{CUP}suggestions/", {"title": "Snow?"}, 403)
    assert "that takes suggestions" in refusal["error"]["message"]


def test_only_its_author_and_the_organisers_see_a_suggestion(suggestion):
    assert ["Snow?" in page_of(it) for it in ("ann", "organiser", "bo")] == [True, True, False]
    assert Api("bo")("get", f"{CUP}suggestions/")["count"] == 0


def test_manage_says_that_one_waits(suggestion):
    assert "1 suggested event waits" in text_of(browser_of("organiser").get("/t/cup/manage/"))


def test_accepting_starts_an_event_from_the_suggestion(suggestion):
    form = OpenForm(f"/t/cup/suggestions/{suggestion.pk}/accept/")
    form.send(kind="binary", closes_at="2027-06-01T00:00", due_at="2027-06-01T00:00")
    assert Event.objects.values_list("title", "criteria").get() == ("Snow?", "The gauge.")
    assert "Accepted" in page_of("ann")


def test_its_author_does_not_see_the_draft_that_it_became(suggestion):
    send("post", f"suggestions/{suggestion.pk}/accept/", CLOSE | {"publish": False})
    assert Api("ann")("get", f"{CUP}suggestions/")["results"][0]["event"] is None


def test_its_author_reads_why_it_was_declined(suggestion):
    send("post", f"suggestions/{suggestion.pk}/decline/", {"reply": "Too vague."})
    assert "Too vague." in page_of("ann")


@pytest.mark.parametrize(("answer", "body"), [("accept", CLOSE), ("decline", {})])
def test_a_suggestion_is_answered_once(suggestion, answer, body):
    send("post", f"suggestions/{suggestion.pk}/accept/", CLOSE)
    assert "already been" in send("post", f"suggestions/{suggestion.pk}/{answer}/", body, 400)


def test_one_expert_cannot_flood_the_organisers(suggestion):
    with refused("still wait"):
        for _ in range(MOST_WAITING):
            suggest(suggestion.tournament, suggestion.author, title="Hail?", criteria="")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"title": " "}, "The title is missing"),
        ({"title": "Hail?", "criteria": "x" * 5001}, "5,001 characters"),
    ],
)
def test_a_suggestion_s_texts_are_checked(suggestion, body, words):
    refusal = Api("bo")("post", f"{CUP}suggestions/", body, 400)
    assert words in refusal["error"]["message"]


def test_a_reply_has_a_limit(suggestion):
    reply = {"reply": "x" * 1001}
    assert "1,001 characters in the reply" in send(
        "post", f"suggestions/{suggestion.pk}/decline/", reply, 400
    )


def test_a_finalised_tournament_does_not_ask_for_an_answer(suggestion):
    Tournament.objects.update(finalised_at=suggestion.suggested_at)
    assert "Accept" not in page_of("organiser")
    assert "Not answered before the end" in page_of("ann")
    page = browser_of("organiser").get(f"/t/cup/suggestions/{suggestion.pk}/accept/", follow=True)
    assert "takes no more events" in text_of(page)
