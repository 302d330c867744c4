"""In bandit mode the first opening ends all joining."""

import pytest
from django.template.loader import render_to_string

from forecasting.errors import InvalidInput
from tests.tournament.people.cast import PEOPLE
from tests.tournament.season import account, browser_of, text_of
from tournament.entries import invites
from tournament.entries.admission import join
from tournament.entries.entering import remove
from tournament.entries.pending import pending_for

BANDIT = {"rule": "fpl-elf-eps", "planned_events": 10}


@pytest.fixture
def season(mailing, start):
    """Di was invited, and had not joined when the first event opened."""
    season = start(**BANDIT)
    invites.invite(season.tournament, [account("di").email])
    season.event()
    season.tournament.refresh_from_db()
    return season


@pytest.mark.parametrize(
    ("others_forecast", "fate"), [(False, "shut out for good"), (True, "cannot win")]
)
def test_those_whom_the_start_leaves_out_are_named(start, others_forecast, fate):
    cup = start(
        experts=[], profile={"admission": "approval"}, others_forecast=others_forecast, **BANDIT
    ).tournament
    assert invites.not_yet_in(cup) == ""
    invites.invite(cup, ["di@example.org", "organiser@example.org"])
    join(cup, account("ann"))
    warning = render_to_string("people/not_yet_in.html", {"tournament": cup})
    assert "Invited, and not joined: di@example.org. Waiting for approval: Ann." in warning
    assert fate in " ".join(warning.split())


def test_nobody_new_is_invited(season):
    with pytest.raises(InvalidInput, match=r"So eve@example.org cannot be invited"):
        invites.invite(season.tournament, ["ann@example.org", "eve@example.org"])
    assert season.tournament.invites.count() == 1


def test_those_who_are_in_still_get_their_fields(season):
    invites.invite(season.tournament, [], {"ann@example.org": {"Team": "Red"}})
    assert season.tournament.entrant_fields.get().by_entry() == {1: "Red"}


def test_someone_removed_is_not_invited_back(season):
    remove(season.tournament, 1, "A mistake.")
    with pytest.raises(InvalidInput, match="line-up was fixed"):
        invites.invite_again(season.tournament, 1)


def test_a_link_that_cannot_work_is_not_passed_on(season):
    row = season.tournament.invites.get()
    page = browser_of("organiser").get(PEOPLE)
    assert "Can no longer join" in text_of(page)
    assert row.code not in page.content.decode()
    assert season.tournament.join_code not in page.content.decode()
    assert invites.link_table(season.tournament, "")[1:] == []
    assert pending_for(account("di")) == []
    with pytest.raises(InvalidInput, match="line-up was fixed"):
        invites.resend(season.tournament, row.pk)


def test_a_latecomer_is_told_before_joining_that_they_cannot_win(start):
    season = start(others_forecast=True, **BANDIT)
    assert "cannot win" not in text_of(browser_of("di").get(f"{season.url}join/"))
    season.event()
    assert "cannot win" in text_of(browser_of("di").get(f"{season.url}join/"))
