"""Every form of the role table is a `ChangeForm`, or is shown here not to overwrite anything."""

from dataclasses import replace

import pytest
from django.urls import resolve
from django.utils.http import urlsafe_base64_encode

from tests.tournament.roles import LIMITED
from tests.tournament.season import text_of
from tests.tournament.test_roles import (
    CALLS,
    TABLES,
    AnyValue,
    client_for,
    send,
    stored,
    undone,
    world,  # noqa: F401
)
from tournament.activity.models import Action
from tournament.tournaments.models import Tournament
from tournament.tournaments.remembering import forget_all
from tournament.tournaments.settings import settings_of

pytestmark = pytest.mark.django_db

ONLY_ADDS = """
    accounts comment conditional-event curve destinations duplicate-event entrant-fields import
    invite-again invite-people join join-link new-event new-panel new-tournament next-season
    resend-invites setup suggestions tokens upload-forecasts viewers
""".split()
"""By the route's name. Every row that was there stays as it was."""

ONE_STEP = """
    accept-suggestion add-organiser answer-requests approve-declined beacon briefing-mail
    close-panel consent decline-suggestion delete-account delete-comment exclude hide-comment inbox
    invite join-panel match-roster pass_prize remove-destination remove-entry remove-organiser
    remove-viewer revoke-invite revoke-token student test-destination unsubscribe
""".split()
"""Its button names the state that it leads to, so whoever sends it second changes nothing."""

OWN_CHECK = {
    "finalise": "It sends back a digest of who would be paid.",
    "forecast": "Each card sends back the forecast that it showed, and forecasts are only added.",
    "forecast-one": "As the Forecast page.",
    "resolve-events": "It only gives first results, and names any event that has one by then.",
    "review-import": "It goes back to its preview if it would correct a result not shown there.",
}

STALE = urlsafe_base64_encode(b'{"fields": {}, "facts": {"A fact": ["An old value"]}}')
BOOKKEEPING = {model._meta.db_table for model in (Action, Tournament)}


def name_of(call):
    return resolve(call.path.format_map(AnyValue()).partition("?")[0]).url_name


FORMS = [
    call
    for call in CALLS
    if call.method == "POST" and call.allowed and not call.path.startswith("/api/")
]


def contents():
    """Any change counts up a tournament's row, so there only its settings matter."""
    tables = zip(TABLES, stored(), strict=True)
    found = {(name, repr(row)) for name, rows in tables if name not in BOOKKEEPING for row in rows}
    return found | {(it.join_code, repr(settings_of(it))) for it in Tournament.objects.all()}


def test_the_lists_name_only_forms_that_exist():
    assert {*ONLY_ADDS, *ONE_STEP, *OWN_CHECK} - set(map(name_of, FORMS)) == set()


@pytest.mark.parametrize(
    "call", [it for it in FORMS if name_of(it) not in OWN_CHECK], ids=lambda call: call.path
)
def test_no_form_overwrites_unasked(world, call):  # noqa: F811
    with undone():
        forget_all()
        values = world.values | ((call.given and call.given(world)) or {})
        client = client_for(world, min(call.allowed - {LIMITED}), call)
        body = (call.body(values, client) if callable(call.body) else call.body) or {}
        call, before = replace(call, body=body), contents()
        if name_of(call) in ONLY_ADDS:
            send(call, client, values)
            assert before - contents() == set()
        elif name_of(call) in ONE_STEP:
            send(call, client, values)
            once = contents()
            send(call, client, values)
            assert contents() ^ once == set()
        else:
            page, _ = send(replace(call, body=body | {"shown": STALE}), client, values)
            assert "An old value" in text_of(page), "Make it a ChangeForm, or list it above."
            assert contents() == before
