"""The gradebook's page, its filters and its three downloads."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.tournament.grades.course import enrol, page, play, refusal, table
from tests.tournament.season import Api, text_of
from tournament.entries.entering import exclude, remove
from tournament.entries.fields import edit_answers
from tournament.grades import full_table
from tournament.grades.excusing import excuse
from tournament.tournaments.models import Tournament


@pytest.fixture
def course(season):
    """From a Moodle list, which has the teacher on it. Di never comes."""
    enrol(
        season,
        ("Ann Lée", "ann@example.org", {"ID number": "001", "Groups": "A"}),
        ("Bo Ek", "bo@example.org", {"ID number": "002", "Groups": "B"}),
        ("Cy Ray", "cy@example.org", {"ID number": "003", "Groups": "b"}),
        ("Di Fox", "di@example.org", {"ID number": "004", "Groups": "B"}),
        ("The Teacher", "organiser@example.org"),
    )
    play(season, plan={"tags": ("Week one",)}, ann=0.9, bo=0.3)
    season.wait(days=1)
    play(season, plan={"tags": ("Week two",)}, ann=0.7, bo=0.9, cy=0.8)
    return season


def column(name, query=""):
    header, *rows = table(f"gradebook.csv{query}")
    return [row[header.index(name)] for row in rows]


@pytest.mark.parametrize("at_once", [2, 1000])
def test_the_released_columns_come_first(course, monkeypatch, at_once):
    monkeypatch.setattr(full_table, "_LOSSES_AT_ONCE", at_once)
    header, *rows = table("gradebook.csv")
    assert header[:14] == [
        *("entry", "expert", "address", "ID number", "Groups", "rank", "mean_loss", "bankroll"),
        *("answered", "answered_loss", "crowd_score", "coverage"),
        *("event 1: Will it rain?", "event 2: Will it rain?"),
    ]
    assert rows[2][:6] == ["3", "Cy", "cy@example.org", "003", "b", "2"]
    losses = [["0.01", "0.09"], ["0.49", "0.01"], ["0.25", "0.04"], ["", ""], ["", ""]]
    assert [row[12:14] for row in rows] == losses
    assert {len(row) for row in rows} == {len(header)}


def test_everyone_on_the_roster_has_a_row_with_its_name_and_a_status(course):
    exclude(course.tournament, 2, "Copied.")
    assert column("roster_name") == ["Ann Lée", "Bo Ek", "Cy Ray", "Di Fox", "The Teacher"]
    assert column("roster_status") == ["joined", "excluded", "joined", "not joined", "organiser"]
    assert column("points") == ["95.0", "75.0", "48.0", "0.0", ""]
    assert "Excluded from prizes, but with their grade:</strong> Bo Ek." in page()
    assert "Left out for Canvas and Moodle:</strong> The Teacher." in page()


@pytest.mark.parametrize(
    ("query", "points"),
    [
        ("tag=week two&total=10", ["9.1", "9.9", "9.6", "0.0", ""]),
        ("until=2027-01-04", ["99.0", "51.0", "0.0", "0.0", ""]),
        ("since=2027-01-05&field=groups&value=B", ["99.0", "96.0", "0.0"]),
        ("who=bots", []),
    ],
)
def test_it_takes_the_leaderboard_s_filters(course, query, points):
    assert column("points", f"?{query}") == points


def test_a_filter_also_picks_the_losses_and_their_figures(course):
    header = table("gradebook.csv?tag=week two")[0]
    assert [name for name in header if name.startswith("event")] == ["event 2: Will it rain?"]
    assert column("mean_loss", "?tag=week two")[:3] == ["0.09", "0.01", "0.04"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("tag=week 2", "No event has the tag “week 2”."),
        ("tags=week two", "no parameter “tags”."),
        ("field=Groups&value=C", "Nobody has “C” as their “Groups”."),
        ("field=Groups", "Say which value of “Groups”"),
        ("value=A", "Say which field should have the value “A”."),
        ("who=students", "is neither “bots” nor “people”."),
        ("total=ten", "The total “ten” is not a number"),
        ("total=nan", "The total must be from 0.01"),
        ("total=0", "The total must be from 0.01"),
    ],
)
def test_a_choice_that_cannot_be_meant_is_refused(course, query, reason):
    for path in ("manage/gradebook/", "gradebook.csv", "gradebook-canvas.csv"):
        assert reason in refusal(f"{path}?{query}")


@pytest.mark.parametrize(("search", "found"), [("lee ann", "001"), ("004", "004"), ("bo@", "002")])
def test_names_and_numbers_can_be_searched(course, search, found):
    text = page(f"?q={search}")
    assert text.count("<span>ID number: ") == 1
    assert f"<span>ID number: {found}" in text


def test_the_downloads_keep_the_page_s_choice(course):
    assert 'gradebook-canvas.csv?tag=week+two&amp;total=20"' in page("?tag=week two&total=20&q=an")


def test_canvas_s_file_has_its_columns_and_the_points_possible(course):
    excuse(course.entries["cy"], [2])
    assert table("gradebook-canvas.csv?tag=Week two&total=20") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "The cup, week two: points"],
        ["Points Possible", "", "", "", "", "20"],
        ["Ann Lée", "", "001", "ann@example.org", "A", "18.20"],
        ["Bo Ek", "", "002", "bo@example.org", "B", "19.80"],
        ["Cy Ray", "", "003", "cy@example.org", "b", "EX"],
        ["Di Fox", "", "004", "di@example.org", "B", "0.00"],
    ]


def test_only_an_id_that_came_from_canvas_goes_back_to_it(season):
    from_canvas = {"ID": "71", "SIS Login ID": "alee", "Section": "One"}
    enrol(
        season, ("Lee, Ann", "ann@example.org", from_canvas), ("Bo", "bo@example.org", {"ID": "9"})
    )
    play(season, ann=0.9)
    ann, bo = table("gradebook-canvas.csv")[2:4]
    assert ann == ["Lee, Ann", "71", "", "alee", "One", "99.00"]
    assert bo[:4] == ["Bo", "", "", "bo@example.org"]


def test_the_heading_is_none_that_canvas_ignores_or_reads_as_an_id(course):
    Tournament.objects.update(title="Final Grade (2027)")
    assert table("gradebook-canvas.csv")[0][-1] == "Final grade (2027): points"
    heading = table("gradebook-canvas.csv?since=2027-01-04&until=2027-01-05")[0][-1]
    assert heading.endswith(", from 2027-01-04, until 2027-01-05: points")


def test_moodle_s_file_has_a_blank_for_no_grade_and_nobody_who_was_removed(course):
    excuse(course.entries["cy"], [1, 2])
    remove(course.tournament, 2)
    assert table("gradebook-moodle.csv") == [
        ["Name", "Email address", "ID number", "The cup: points"],
        ["Ann Lée", "ann@example.org", "001", "95.00"],
        ["Cy Ray", "cy@example.org", "003", ""],
        ["Di Fox", "di@example.org", "004", "0.00"],
    ]


def test_moodle_gets_no_key_with_a_blank_in_it(course):
    enrol(course, ("Ed Gil", "", {"ID number": "005"}))
    assert table("gradebook-moodle.csv")[0] == ["Name", "ID number", "The cup: points"]
    enrol(course, ("Flo Hay", "flo@example.org"))
    assert "“Email address” is missing for Ed Gil." in refusal("gradebook-moodle.csv")
    assert "No file for Moodle." in page()


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_two_rows_for_one_student_are_refused(course, system):
    edit_answers(course.entries["ann"], {"ID number": "004"})
    assert "“004”: Ann Lée and Di Fox." in refusal(f"gradebook-{system}.csv")


def test_namesakes_whom_canvas_could_not_tell_apart_are_refused(course):
    enrol(course, ("Ed Gil", "", {"Groups": "A"}), ("Ed Gil", "", {"Groups": "B"}))
    assert "have the same name, “Ed Gil”" in refusal("gradebook-canvas.csv")


def test_a_namesake_who_is_not_on_the_roster_is_refused_for_canvas(season):
    enrol(season, ("Ann", "ann@school.example.org"))
    play(season, ann=0.9)
    assert "have the same name, “Ann”" in refusal("gradebook-canvas.csv")
    assert "Not on the roster, but in the files:</strong> Ann, Bo and Cy." in page()


def test_nothing_is_handed_in_without_a_result_or_a_student(season):
    assert "there are no grades" in refusal("gradebook-canvas.csv")
    play(season, ann=0.9)
    assert "no students to hand in" in refusal("gradebook-moodle.csv?who=bots")


def test_only_a_token_with_full_scope_gets_the_marks(course):
    address = "/t/cup/gradebook-canvas.csv"
    assert "95.00" in text_of(Api("organiser").client.get(address))
    refused = Api("organiser", "forecast").client.get(address)
    assert "organisers can download this table" in text_of(refused)


def test_the_page_s_queries_do_not_grow_with_the_class(course):
    def queries():
        page()
        with CaptureQueriesContext(connection) as made:
            page()
        return len(made)

    few = queries()
    enrol(course, *((f"Student {n}", f"s{n}@example.org") for n in range(10)))
    for _ in range(3):
        play(course, ann=0.6)
    assert queries() == few
