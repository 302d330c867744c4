from tests.tournament.roles import ADMINS, ANYONE, ORGANISERS, Call
from tests.tournament.season import account
from tournament.notices.destinations import add_destination
from tournament.outbox.subscriptions import MailKind, unsubscribe_path

PAGE = "/t/cup/manage/notices/"
API = "/api/v1/tournaments/cup/destinations/"
HOOK = {"service": "webhook", "url": "http://127.0.0.1:9/", "topics": ["event.closed"]}


def with_admin_organising(world):
    """The other organiser, who is no admin, must be refused."""
    world.tournament.organisers.add(account("admin"))
    return {"id": add_destination(account("admin"), world.tournament, **HOOK).pk}


def with_link(world):
    path = unsubscribe_path(MailKind.RESULTS.subscription_of(account("ann").pk))
    return {"code": path.split("/")[2]}


CALLS = [
    Call("POST /people/", ADMINS),
    Call("GET /unsubscribe/{code}/", ANYONE, given=with_link),
    Call("POST /unsubscribe/{code}/", ANYONE, given=with_link),
    Call("POST /unsubscribe/mail_results.1.guess/", frozenset()),
    Call(f"GET {PAGE}", ORGANISERS),
    Call(f"POST {PAGE}", frozenset(), HOOK),
    Call(f"POST {PAGE}", ADMINS, HOOK, with_admin_organising, opens_private=True),
    Call(f"POST {PAGE}{{id}}/test/", ADMINS, given=with_admin_organising, opens_private=True),
    Call(f"GET {PAGE}{{id}}/remove/", ADMINS, given=with_admin_organising, opens_private=True),
    Call(f"POST {PAGE}{{id}}/remove/", ADMINS, given=with_admin_organising, opens_private=True),
    Call(f"GET {API}", ORGANISERS),
    Call(f"POST {API}", frozenset(), HOOK),
    Call(f"POST {API}", ADMINS, HOOK, with_admin_organising, opens_private=True),
    Call(f"POST {API}{{id}}/test/", ADMINS, given=with_admin_organising, opens_private=True),
    Call(f"DELETE {API}{{id}}/", ADMINS, given=with_admin_organising, opens_private=True),
]
