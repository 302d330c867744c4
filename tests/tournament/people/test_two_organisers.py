"""A form is open while someone else acts."""

import pytest
from django.utils.html import strip_tags

from tests.support.browser_forms import BrowserForm
from tests.tournament.people.cast import PEOPLE, unconfirmed
from tests.tournament.season import account, browser_of, text_of
from tournament.branding.identity import branding
from tournament.branding.models import Identity
from tournament.entries.admission import replace_join_link
from tournament.entries.entering import remove
from tournament.entries.fields import answers_of, define_field, delete_field, edit_answers
from tournament.entries.invites import invite
from tournament.entries.pairs import match, unmatch
from tournament.experts.addresses import confirmed_address
from tournament.experts.models import Expert


@pytest.fixture
def organiser(season):
    return browser_of("organiser")


@pytest.fixture
def admin(db):
    account("admin", is_admin=True, may_organise=True)
    return browser_of("admin")


@pytest.fixture
def team(season):
    return define_field(season.tournament, "Team")


@pytest.fixture
def ann(season):
    return season.tournament.entries.get(number=1)


def test_an_entry_s_form_saves_only_the_field_that_was_changed(season, organiser, team, ann):
    room = define_field(season.tournament, "Room")
    form = BrowserForm(organiser, PEOPLE + "1/", f"field_{team.pk}")
    edit_answers(ann, {"Team": "Red"})
    form.send(**{f"field_{room.pk}": "4"})
    assert answers_of([ann])[1] == {"Team": "Red", "Room": "4"}


def test_a_value_changed_by_both_is_asked_about(organiser, team, ann):
    form = BrowserForm(organiser, PEOPLE + "1/", f"field_{team.pk}")
    edit_answers(ann, {"Team": "Red"})
    assert "Keep what is saved now: Red" in strip_tags(
        text_of(form.send(**{f"field_{team.pk}": "Blue"}))
    )
    assert team.by_entry() == {1: "Red"}


def test_an_entry_removed_meanwhile_gets_no_fields(season, organiser, team):
    form = BrowserForm(organiser, PEOPLE + "1/", f"field_{team.pk}")
    remove(season.tournament, 1, "A mistake.")
    assert "already removed" in text_of(form.send(**{f"field_{team.pk}": "Blue"}))
    assert team.by_entry() == {}


def test_a_field_made_private_meanwhile_stays_private(season, organiser):
    field = define_field(season.tournament, "Team", is_public=True)
    form = BrowserForm(organiser, f"{PEOPLE}fields/{field.pk}/")
    define_field(season.tournament, "Team")
    form.send(choices="Red")
    field.refresh_from_db()
    assert (field.is_public, field.choices) == (False, ["Red"])


def test_deleting_a_field_that_was_filled_meanwhile_asks_again(organiser, team, ann):
    url = f"{PEOPLE}fields/{team.pk}/"
    shown = organiser.get(url).context["deletion"].shown
    edit_answers(ann, {"Team": "Red"})
    assert "Now: 1" in strip_tags(text_of(organiser.post(url, {"delete": "", "shown": shown})))
    assert team.by_entry() == {1: "Red"}


def test_saving_a_field_that_was_deleted_says_so(organiser, team):
    url = f"{PEOPLE}fields/{team.pk}/"
    delete_field(team)
    assert "That field has been deleted." in text_of(organiser.post(url, follow=True))


def test_a_link_that_was_just_replaced_is_not_replaced_unasked(season, organiser):
    shown = organiser.get(PEOPLE).context["link_form"].shown
    replace_join_link(season.tournament)
    code = season.tournament.join_code
    assert "changed while" in text_of(organiser.post(PEOPLE + "link/", {"shown": shown}))
    season.tournament.refresh_from_db()
    assert season.tournament.join_code == code


def test_a_merge_asks_again_if_it_would_move_more_events(season, organiser):
    event = season.event()
    season.forecast(event, bo=0.9)
    form = BrowserForm(organiser, PEOPLE + "2/merge/?into=1")
    season.close(event)
    assert "Now: 1" in strip_tags(text_of(form.send(reason="One person.")))
    assert form.send(reason="One person.").status_code == 302
    assert "bo@example.org lost its access" in text_of(organiser.get(PEOPLE))


def test_adding_an_organiser_first_says_that_their_entry_cannot_win(season, organiser, ann):
    address = {"email": "ann@example.org"}
    page = organiser.post(PEOPLE + "organisers/", address | {"review": ""})
    assert "number 1, leaves the draws" in text_of(page)
    assert not season.tournament.is_organised_by(account("ann"))
    page = organiser.post(PEOPLE + "organisers/", address, follow=True)
    assert "number 1, can no longer win" in text_of(page)


def test_a_role_taken_away_meanwhile_is_not_given_back(admin):
    bo = account("bo", is_admin=True, may_organise=False)
    form = BrowserForm(admin, f"/people/{bo.pk}/")
    Expert.objects.filter(pk=bo.pk).update(is_admin=False)
    form.send(action="role", may_organise="on")
    bo.refresh_from_db()
    assert (bo.is_admin, bo.may_organise) == (False, True)


def test_an_admin_confirms_only_the_address_that_they_saw(admin):
    bo = unconfirmed("bo")
    url = f"/people/{bo.pk}/"
    shown = admin.get(url).context["vouching"].shown
    bo.email = "boss@example.org"
    bo.save()
    page = admin.post(url, {"action": "confirm", "shown": shown})
    assert "Now: boss@example.org" in strip_tags(text_of(page))
    assert not confirmed_address(bo)


def test_the_site_s_name_is_not_put_back_from_a_form_or_a_cache(admin):
    form = BrowserForm(admin, "/site/")
    Identity.objects.create(pk=1, name="Oracle")
    form.send(welcome="Hello")
    assert branding()[:2] == ("Oracle", "Hello")


def test_an_entry_is_not_taken_off_a_row_that_the_page_did_not_show(season, organiser):
    invite(season.tournament, ["ann@example.org", "a.n@example.org"])
    shown = organiser.get(PEOPLE + "1/").context["row_form"].shown
    unmatch(season.tournament, 1)
    match(season.tournament, [(season.tournament.invites.get(email="a.n@example.org").pk, 1)])
    assert "changed while" in text_of(organiser.post(PEOPLE + "1/unmatch/", {"shown": shown}))
    assert season.tournament.invites.get(entry__number=1).email == "a.n@example.org"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (PEOPLE + "organisers/999/", "no longer an organiser"),
        (PEOPLE + "viewers/999/", "already removed"),
        (PEOPLE + "invites/999/", "already used or revoked"),
        ("/t/cup/manage/notices/999/remove/", "has been removed"),
    ],
)
def test_removing_what_is_gone_says_so_on_the_list(organiser, path, words):
    page = organiser.post(path, follow=True)
    assert (page.status_code, words in text_of(page)) == (200, True)
