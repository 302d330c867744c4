import pytest

from forecasting.errors import InvalidInput
from tests.tournament.every_url import URLS
from tests.tournament.people.cast import PEOPLE
from tests.tournament.season import CUP, Api, account, browser_of, client_of, text_of, work
from tournament.entries.admission import join
from tournament.entries.applicants import answer_requests
from tournament.entries.fields import MOST_FIELDS, define_field, delete_field, edit_answers
from tournament.entries.invites import invite


def ask_for_team(season):
    return define_field(season.tournament, "Team", is_asked=True, choices=["Red", "Blue"])


def roster(season, name, **fields):
    invite(season.tournament, [], {f"{name}@example.org": fields})


def test_a_field_is_asked_on_joining(season):
    team = ask_for_team(season)
    browser_of("di").post(f"{season.url}join/", {f"field_{team.pk}": "Red"})
    assert team.by_entry() == {4: "Red"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "asks for “Team”"),
        ({"Team": "Green"}, "one of: Red, Blue"),
        ({"Team": "Red", "Grade": "A"}, "no field “Grade”"),
    ],
)
def test_joining_takes_just_the_answers_that_are_asked(season, fields, words):
    ask_for_team(season)
    define_field(season.tournament, "Grade")
    assert words in Api("di")("post", CUP + "entries/", {"fields": fields}, 400)["error"]["message"]
    assert season.tournament.entry_count == 3


def test_a_bot_is_not_asked(season):
    ask_for_team(season)
    assert join(season.tournament, account("robot", is_bot=True)).number == 4


def test_someone_on_the_roster_is_not_asked(season):
    team = ask_for_team(season)
    roster(season, "di", team="Blue")
    join(season.tournament, account("di"))
    assert team.by_entry() == {4: "Blue"}


def test_a_roster_fills_in_those_who_have_joined_and_invites_none_of_them(season):
    roster(season, "bo", Section="B")
    section = season.tournament.entrant_fields.get()
    assert (section.by_entry(), section.is_public) == ({2: "B"}, False)
    assert not season.tournament.invites.unused().exists()


def test_an_expert_can_answer_a_field_that_was_added_later(season):
    team = ask_for_team(season)
    browser_of("ann").post(f"{season.url}join/", {f"field_{team.pk}": "Red"})
    assert team.by_entry() == {1: "Red"}


def test_an_expert_cannot_overwrite_a_value(season):
    team = ask_for_team(season)
    edit_answers(season.entries["ann"], {"Team": "Blue"})
    refusal = Api("ann")("post", CUP + "entries/", {"fields": {"Team": "Red"}}, 400)
    assert "no field “Team” to fill in" in refusal["error"]["message"]
    assert team.by_entry() == {1: "Blue"}


def test_an_applicant_s_answers_are_shown_and_then_kept(start):
    season = start(experts=[], profile={"admission": "approval"})
    team = ask_for_team(season)
    join(season.tournament, account("di"), answers={"Team": "Red"})
    assert "Team: Red" in text_of(browser_of("organiser").get(PEOPLE))
    answer_requests(season.tournament, [season.tournament.join_requests.get().pk], approve=True)
    assert team.by_entry() == {1: "Red"}


@pytest.mark.parametrize(
    ("reader", "seen"), [(None, ["Team"]), ("bo", ["Team"]), ("organiser", ["Number", "Team"])]
)
def test_only_organisers_see_a_private_field(season, reader, seen):
    roster(season, "ann", Number="S-123", Team="Red")
    define_field(season.tournament, "Team", is_public=True)
    assert list(Api(reader)("get", CUP + "entries/")["results"][0]["fields"]) == seen
    assert [it["label"] for it in Api(reader)("get", CUP + "fields/")["results"]] == seen


def test_a_blank_deletes_one_value_and_leaves_the_others(season):
    roster(season, "ann", Number="S-123", Team="Red")
    changed = Api("organiser")("patch", CUP + "entries/1/fields/", {"fields": {"team": ""}})
    assert changed["fields"] == {"Number": "S-123"}


def test_a_mistyped_label_makes_no_field(season):
    ask_for_team(season)
    refusal = Api("organiser")("patch", CUP + "entries/1/fields/", {"fields": {"Taem": "Red"}}, 400)
    assert "no field “Taem”" in refusal["error"]["message"]
    assert season.tournament.entrant_fields.get().label == "Team"


def test_a_deleted_field_does_not_come_back_with_an_invite(season):
    roster(season, "di", Number="S-123")
    delete_field(season.tournament.entrant_fields.get())
    join(season.tournament, account("di"))
    assert not season.tournament.entrant_fields.exists()


def test_adding_a_field_never_changes_one_with_that_label(season):
    roster(season, "ann", Number="S-123")
    page = browser_of("organiser").post(PEOPLE + "fields/", {"label": "number", "is_public": "on"})
    assert "already a field with this label" in text_of(page)
    assert not season.tournament.entrant_fields.get().is_public


def test_fields_are_limited_in_number(season):
    with pytest.raises(InvalidInput, match="at most 20"):
        roster(season, "di", **{f"f{n}": "x" for n in range(MOST_FIELDS + 1)})


def test_a_value_is_limited_in_length(season):
    with pytest.raises(InvalidInput, match="200 characters"):
        roster(season, "di", Essay="x" * 201)


@pytest.mark.parametrize("query", [{}, {"field": "Number"}])
def test_no_address_shows_a_private_field_to_another_expert(season, query):
    """Most of the API refuses a parameter that it does not know, so ask without one too."""
    roster(season, "ann", Number="S-123")
    season.play()
    work()
    client = client_of("bo")
    assert [url for url in URLS if "S-123" in text_of(client.get(url, query))] == []


def test_a_field_without_choices_takes_any_answer(season):
    number = define_field(season.tournament, "Number", is_asked=True)
    join(season.tournament, account("di"), answers={"Number": "x" * 200})
    assert number.by_entry() == {4: "x" * 200}


@pytest.mark.parametrize(
    ("field", "words"),
    [
        ({"label": " "}, "The label is missing"),
        ({"label": "x" * 101}, "101 characters in the label"),
        ({"label": "Team", "choices": ["a"] * 201}, "at most 200 choices"),
    ],
)
def test_a_field_s_label_and_choices_are_checked(season, field, words):
    refusal = Api("organiser")("post", CUP + "fields/", field, 400)
    assert words in refusal["error"]["message"]


def test_a_fixed_line_up_does_not_stop_an_expert_from_answering(start):
    season = start(rule="fpl-elf-eps", planned_events=10)
    season.event()
    team = ask_for_team(season)
    join(season.tournament, account("ann"), answers={"Team": "Red"})
    assert team.by_entry() == {1: "Red"}
