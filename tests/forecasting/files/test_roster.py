import shlex
from pathlib import Path

import pytest

from forecasting.errors import InvalidInput
from forecasting.files.people import Person
from forecasting.files.reading import BadFile
from forecasting.files.roster import read_pasted_roster, read_roster
from tests.forecasting.files.samples import layout_of, upload, workbook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (51),Current Score,Current Grade
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,(read only),(read only)
"Reed, Ada",71,00123,areed,Stats A,7.50,75.00,C
"Lind, Bo",72,00456,blind,Stats B,EX,,
"Student, Test",99,,3f9c1d,Stats A and Stats B,,,
"""


def people_in(content, settings=""):
    return read_roster(upload(content), layout_of(settings))[0]


def with_first_answer(content, question):
    with pytest.raises(BadFile) as refusal:
        people_in(content)
    [doubt] = refusal.value.readings[0].doubts
    assert question in doubt.text
    settings = (f"{option}={value}" for option, value in doubt.answers[0].settings)
    return people_in(content, shlex.join(settings))


@pytest.mark.parametrize(
    "text",
    [
        "ada@example.org\nBo@Example.org",
        "ada@example.org, bo@example.org; ada@example.org",
        "ada@example.org bo@example.org",
        '"Reed, Ada" <ada@example.org>, Bo <bo@example.org>',
        '"ada@example.org" <ada@example.org>; <bo@example.org>',
        "Email\nada@example.org\nbo@example.org\n",
        "Name,E-mail\nAda,ada@example.org\nBo,bo@example.org",
        "Ada Reed\tada@example.org\nBo\tbo@example.org",
        "Who\tContact\nAda Reed\tada@example.org\nBo\tbo@example.org",
    ],
)
def test_a_pasted_roster_gives_its_addresses(text):
    assert [each.address for each in read_pasted_roster(text)] == [
        "ada@example.org",
        "bo@example.org",
    ]


@pytest.mark.parametrize(
    "form",
    [
        "{first} {last} {address}\n",
        "{first} {last} ({address})\n",
        "{first} {last} - {address}\n",
        "1. {first} {last}: {address}\n",
        "{first} {last},{address}\n",
    ],
)
def test_a_name_may_stand_before_its_address(form):
    ada = form.format(first="Ada", last="Reed", address="ada-r@example.org")
    bo = form.format(first="Bo", last="Ek-Lind", address="bo@example.org")
    assert read_pasted_roster(ada + bo) == [
        Person("Ada Reed", "ada-r@example.org"),
        Person("Bo Ek-Lind", "bo@example.org"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Reed, Ada\nLind, Bo",
        "Reed, Ada <ada@example.org>; Lind, Bo <bo@example.org>",
        "Reed, Ada <ada@example.org>\nLind, Bo <bo@example.org>",
        "Reed, Ada\tada@example.org\nLind, Bo\t",
        "Statistics 101\n\nName\tID\nReed, Ada\t1\nLind, Bo\t2",
    ],
)
def test_a_class_list_gives_each_whole_name(text):
    assert [each.name for each in read_pasted_roster(text)] == ["Reed, Ada", "Lind, Bo"]


@pytest.mark.parametrize("header", ["First,Last", "Vorname,Nachname", "Nombre,Apellido(s)"])
def test_the_parts_of_a_name_have_other_headers(header):
    assert people_in(f"{header},Mail\nAda,Reed,ada@example.org\n")[0].name == "Ada Reed"


def test_a_pasted_list_that_raises_a_doubt_says_where_to_answer_it():
    with pytest.raises(InvalidInput, match=r"needs no grades.*\n.*upload it as a file"):
        read_pasted_roster(CANVAS)


@pytest.mark.parametrize(
    "text",
    [
        "ada",
        "ada\nbo@example.org",
        "Email\nada\nbo@example.org",
        "ada bo@example.org cy@example.org",
    ],
)
def test_a_line_that_is_no_address_is_named(text):
    with pytest.raises(InvalidInput, match="“ada” is not an email address"):
        read_pasted_roster(text)


def test_further_columns_are_fields_unless_left_out():
    roster = upload("First name;Last name;Email;Section;Born\nAda;Reed;ada@example.org;B;1990\n")
    people, _ = read_roster(roster, layout_of("ignore=Born"))
    assert people == [Person("Ada Reed", "ada@example.org", {"Section": "B"})]


def test_two_columns_of_addresses_are_asked_about():
    with pytest.raises(InvalidInput, match="Which one holds the email address"):
        read_roster(upload("Pupil,Parent\nada@example.org,reed@example.org\n"))


def test_someone_with_neither_name_nor_address_is_asked_about():
    with pytest.raises(InvalidInput, match="“Email” is blank in row 3"):
        read_roster(upload("Name,Email,Team\nAda,ada@example.org,A\n,,B\n"))


def test_canvas_s_gradebook_is_a_roster_with_no_addresses():
    ada, bo = with_first_answer(CANVAS, "needs no grades")
    fields = {"ID": "71", "SIS User ID": "00123", "SIS Login ID": "areed", "Section": "Stats A"}
    assert ada == Person("Reed, Ada", "", fields)
    assert bo.name == "Lind, Bo"


def test_a_login_that_is_an_address_is_both():
    ada, bo = with_first_answer(CANVAS.replace("areed", "Ada@example.org"), "needs no grades")
    assert (ada.address, ada.fields["SIS Login ID"]) == ("ada@example.org", "Ada@example.org")
    assert (bo.address, bo.fields["SIS Login ID"]) == ("", "blind")


def test_moodle_s_grades_are_left_out_by_one_answer():
    roster = Path(__file__).parent / "misread/roster-gradebook/roster.csv"
    assert with_first_answer(roster.read_text(), "needs no grades") == [
        Person("Ada Marsh", "ada@example.org", {"ID number": "00123"}),
        Person("Bo Lind", "bo@example.org", {"ID number": "00456"}),
    ]


def test_moodle_s_participants_need_no_addresses():
    roster = '"First name","Last name",Groups\nAda,Reed,NA\n'
    assert people_in(roster) == [Person("Ada Reed", "", {"Groups": "NA"})]


def test_the_first_of_a_list_of_names_is_not_lost_as_its_header():
    names = "Ada Reed\nBo Lind\n"
    with pytest.raises(BadFile, match="It has no header: --row header=0"):
        people_in(names)
    people = people_in(names, "row=header=0")
    assert [each.name for each in people] == ["Ada Reed", "Bo Lind"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Student\tName\tEmail\n0012\tAda Reed\tada@example.org", {"Student": "0012"}),
        ("0012\tAda Reed\tada@example.org\tB", {"column A": "0012", "column D": "B"}),
    ],
)
def test_a_paste_keeps_every_column(text, fields):
    assert read_pasted_roster(text) == [Person("Ada Reed", "ada@example.org", fields)]


def test_a_number_keeps_the_zeros_that_its_format_shows():
    def pad(book):
        book.active["B2"].number_format = "00000000"

    book = workbook([["Name", "Number"], ["Ada", 100221]], edit=pad)
    assert people_in(book)[0].fields == {"Number": "00100221"}


def test_a_repeated_address_is_asked_about():
    with pytest.raises(InvalidInput, match="Row 3 has the same address as row 2"):
        read_pasted_roster("Email,Section\nada@example.org,A\nada@example.org,B")


def test_namesakes_with_nothing_to_tell_them_apart_can_be_kept():
    assert len(with_first_answer("Name\nWei\nWei\n", "Row 3 is the same as row 2")) == 1
    assert len(people_in("Name\nWei\nWei\n", "row=keep=3")) == 2


def test_with_no_header_what_follows_the_address_is_not_taken_for_the_name():
    assert read_pasted_roster("a@example.org\tRed") == [
        Person("", "a@example.org", {"column B": "Red"})
    ]


def test_a_header_alone_is_refused():
    with pytest.raises(InvalidInput, match="has no roster below its header"):
        people_in("Name,Email\n")


def test_a_whole_number_with_a_point_is_no_grade():
    assert people_in("Name,ID\nAda,71.0\n")[0].fields == {"ID": "71.0"}
