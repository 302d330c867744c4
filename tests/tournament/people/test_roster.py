import csv

import pytest

from forecasting.errors import InvalidInput, NotAllowed
from forecasting.files.people import Person
from tests.tournament.notices.mailbox import subjects
from tests.tournament.people.cast import PEOPLE, PRIVATE, unconfirmed
from tests.tournament.season import CUP, Api, account, browser_of, text_of
from tournament.entries.admission import join
from tournament.entries.entering import exclude, remove
from tournament.entries.invites import add_to_roster, invite, invite_again
from tournament.entries.roster import roll_of


@pytest.fixture
def season(start):
    return start(profile=PRIVATE)


def paste(text):
    page = browser_of("organiser").post(PEOPLE + "invite/", {"emails": text}, follow=True)
    return text_of(page)


def roll(season):
    return [(it.name, it.status) for it in roll_of(season.tournament)]


def rows(season):
    return list(season.tournament.invites.order_by("pk").values_list("name", "email", "answers"))


def test_the_roll_has_everyone_under_the_roster_s_name(season):
    paste("Name,Email\nDi Fox,di@example.org\nAnn Lee,ann@example.org\nBo Ek,bo@example.org\nEd,")
    invite(season.tournament, ["organiser@example.org"])
    exclude(season.tournament, 2, "Copied.")
    assert roll(season) == [
        ("Di Fox", "not joined"),
        ("Ann Lee", "joined"),
        ("Bo Ek", "excluded"),
        ("Ed", "not joined"),
        ("organiser@example.org", "organiser"),
        ("Cy", "joined"),
    ]


def test_a_row_with_no_address_has_a_link_for_any_one_account(season):
    paste('Student,ID\n"Fox, Di",007')
    code = season.tournament.invites.get().code
    page = text_of(browser_of().get(f"/invite/{code}/"))
    assert ("Fox, Di" in page, "Create an account" in page) == (True, True)
    entry = join(season.tournament, unconfirmed("di"), code)
    assert roll_of(season.tournament)[0][:4] == ("Fox, Di", "di@example.org", {"ID": "007"}, entry)
    with pytest.raises(NotAllowed, match="already been used"):
        join(season.tournament, account("ed"), code)


def test_a_second_list_finds_its_people_by_name_and_number(season):
    paste("Name,ID,Section\nWei Li,1,A\nWei Li,2,A")
    paste('Name,ID,Section\n"Li, Wei",2,B\nWei Li,3,B')
    assert [(it["ID"], it["Section"]) for *_, it in rows(season)] == [
        *zip("123", "ABB", strict=True)
    ]


def test_a_second_list_brings_the_addresses(mailing, season):
    paste("Name,ID\nDi Fox,1")
    paste("Name,Email\nDi Fox,di@example.org")
    paste("Name,Email\nDi Fox,fox@example.org")
    assert rows(season) == [
        ("Di Fox", "di@example.org", {"ID": "1"}),
        ("Di Fox", "fox@example.org", {}),
    ]
    assert len(subjects("di")) == 1


CLASS = "Name,Email,ID,Section\nDi Fox,{},1,{}\nEd Gil,ed@example.org,2,A"


def test_a_corrected_address_takes_over_its_row_with_a_new_link(mailing, season):
    paste(CLASS.format("id@example.org", "A"))
    old = season.tournament.invites.get(name="Di Fox")
    assert "Made 1 new invite." in paste(CLASS.format("di@example.org", "A"))
    assert [address for _, address, _ in rows(season)] == ["di@example.org", "ed@example.org"]
    assert not season.tournament.invites.filter(code=old.code).exists()
    assert len(subjects("di")) == 1


@pytest.mark.parametrize(("first", "section"), [("id@example.org", "B"), ("ann@example.org", "A")])
def test_a_row_that_differs_or_has_joined_keeps_its_address(season, first, section):
    paste(CLASS.format(first, section))
    paste(CLASS.format("di@example.org", "A"))
    assert [it[1] for it in rows(season)] == [first, "ed@example.org", "di@example.org"]


@pytest.mark.parametrize("was_on_roster", [False, True])
def test_a_roster_does_not_invite_someone_removed(mailing, season, was_on_roster):
    if was_on_roster:
        paste("ann@example.org")
    remove(season.tournament, 1)
    assert "Made 0 new invites. Removed, so not invited: 1." in paste("ann@example.org")
    assert (subjects("ann"), roll(season)[0]) == ([], ("Ann", "removed"))
    with pytest.raises(NotAllowed, match="removed you"):
        join(season.tournament, account("ann"))


def test_only_someone_who_is_out_can_be_invited_again(season):
    with pytest.raises(InvalidInput, match="was not removed"):
        invite_again(season.tournament, 1)
    remove(season.tournament, 1)
    invite_again(season.tournament, 1)
    with pytest.raises(InvalidInput, match="already back in, or invited"):
        invite_again(season.tournament, 1)


@pytest.mark.parametrize("site_url", ["", "https://class.example"])
def test_the_links_download_as_one_file(season, settings, site_url):
    settings.SITE_URL = site_url
    paste("Name,Email,ID\nAnn,ann@example.org,1\n=Di,,2\nO,organiser@example.org,3")
    lines = text_of(browser_of("organiser").get(PEOPLE + "invites.csv")).splitlines()
    path = season.tournament.invites.get(email="").get_absolute_url()
    link = (site_url or "http://testserver") + path
    assert list(csv.reader(lines))[1:] == [["'=Di", "", link, "2"]]


def test_the_api_takes_names(season):
    people = [{"name": "Ann Lee", "email": "ann@example.org"}, {"name": "Di"}]
    assert Api("organiser")("post", CUP + "invites/", {"people": people}, 201)["new"] == 1
    shown = Api("organiser")("get", CUP + "invites/")["results"]
    assert [(it["name"], it["entry"]) for it in shown] == [("Ann Lee", 1), ("Di", None)]


@pytest.mark.parametrize(
    ("people", "reason"),
    [
        ([Person(" ")], "needs a name or an address"),
        ([Person("A", "a@example.org"), Person("B", "A@example.org")], "on the roster twice"),
        ([Person("A" * 201)], "200"),
    ],
)
def test_a_bad_row_is_refused(season, people, reason):
    with pytest.raises(InvalidInput, match=reason):
        add_to_roster(season.tournament, people)
