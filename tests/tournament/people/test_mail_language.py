import pytest
from django.utils.translation import get_language

from tests.tournament.notices.mailbox import subjects
from tests.tournament.season import account
from tournament.entries import applicants, invites
from tournament.experts.models import Expert


@pytest.fixture
def cup(mailing, start, monkeypatch):
    for module in (applicants, invites):
        monkeypatch.setattr(module, "gettext", lambda text: f"{get_language()} {text}")
    cup = start(profile={"admission": "approval"}).tournament
    account("di")
    Expert.objects.filter(name__in=["Ann", "Di"]).update(language="de")
    Expert.objects.filter(name="Organiser").update(language="es")
    return cup


def languages(*names):
    return [subject.split()[0] for name in names for subject in subjects(name)]


def test_an_answer_is_in_its_applicant_s_language(cup):
    applicants.answer_requests(cup, [it.pk for it in cup.join_requests.all()], approve=True)
    assert languages("ann", "bo") == ["de", "en"]


def test_an_invite_is_in_its_account_s_language_or_else_the_organiser_s(cup):
    invites.invite(cup, ["di@example.org", "eve@example.org"])
    assert languages("di", "eve") == ["de", "es"]
