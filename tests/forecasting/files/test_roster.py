import pytest

from forecasting.errors import InvalidInput
from forecasting.files.people import Person
from forecasting.files.roster import read_pasted_roster, read_roster
from tests.forecasting.files.samples import layout_of, upload


@pytest.mark.parametrize(
    "text",
    [
        "ada@example.org\nBo@Example.org",
        "ada@example.org, bo@example.org; ada@example.org",
        "ada@example.org bo@example.org",
        '"Reed, Ada" <ada@example.org>, Bo <bo@example.org>',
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


@pytest.mark.parametrize("text", ["ada\nbo@example.org", "Email\nada\nbo@example.org"])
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


def test_someone_with_no_address_is_asked_about():
    with pytest.raises(InvalidInput, match="“Email” is blank in row 3"):
        read_roster(upload("Name,Email\nAda,ada@example.org\nBo,\n"))
