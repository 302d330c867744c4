"""A form that comes after its sign-in or its close is kept, and given back to the same account."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from tournament.pages.forecasts.forms import CardEdit, edits_in

_SESSION_KEY = "forecast_draft"
_OWNER = "the account that a forecast form was made for"


def owner_mark(request: HttpRequest) -> str:
    return signing.Signer(salt=_OWNER).sign(str(request.user.pk))


def browser_key(request: HttpRequest) -> str:
    """Encrypts the draft in the browser, which the next person at that computer could open."""
    return salted_hmac(
        "drafts in the browser", str(request.user.pk), algorithm="sha256"
    ).hexdigest()


def _owner(request: HttpRequest) -> int | None:
    try:
        return int(signing.Signer(salt=_OWNER).unsign(request.POST.get("owner", "")))
    except signing.BadSignature:
        return None


def wants_json(request: HttpRequest) -> bool:
    return request.META.get("HTTP_ACCEPT") == "application/json"


def page_behind(request: HttpRequest) -> str:
    """The page that a form was on: the Forecast page, or an event's."""
    match = request.resolver_match
    is_one = match is not None and "number" in match.kwargs
    return request.path.removesuffix("forecast/") if is_one else request.get_full_path()


@csrf_protect
def _check_csrf(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


def keeps_drafts(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Makes the CSRF check itself, so as to keep what a stale form holds. It saves none of it."""

    @csrf_exempt
    @wraps(view)
    def checked(request: HttpRequest, slug: str, **path: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, slug, **path)
        csrf, owner, user = _check_csrf(request), _owner(request), request.user
        refusal = None if csrf.status_code == HTTPStatus.OK else csrf
        if refusal is None and user.is_authenticated and owner in (None, user.pk):
            return view(request, slug, **path)
        if wants_json(request):
            return JsonResponse(
                {"sign_in": redirect_to_login(page_behind(request)).url}, status=403
            )
        if owner is None or "csrfmiddlewaretoken" not in request.POST:
            return refusal or redirect_to_login(page_behind(request))
        return _keep_stale_form(request, slug, owner)

    return checked


def keep(request: HttpRequest, slug: str, owner: int | None, edits: dict[int, CardEdit]) -> None:
    changes = {number: asdict(typed) for number, typed in edits.items()}
    request.session[_SESSION_KEY] = {"owner": owner, "slug": slug, "changes": changes}


def _keep_stale_form(request: HttpRequest, slug: str, owner: int) -> HttpResponse:
    edits = edits_in(request.POST.dict())
    if request.user.pk not in (None, owner):
        messages.error(request, gettext("Nothing was saved: that page belongs to another account."))
        return redirect(page_behind(request))
    keep(request, slug, owner, edits)
    if request.user.is_authenticated:
        return redirect(page_behind(request))
    messages.error(
        request, gettext("Your forecasts are not saved yet. Sign in, and you get them back.")
    )
    return redirect_to_login(page_behind(request))


def take_draft(request: HttpRequest, slug: str, only: int | None = None) -> dict[int, CardEdit]:
    """Once. An event's page takes `only` a draft of its own event."""
    draft = request.session.get(_SESSION_KEY)
    if not draft or (draft["owner"], draft["slug"]) != (request.user.pk, slug):
        return {}
    if "Truecast-Refresh" in request.headers:  # a script is asking, and would not show it
        return {}
    problem = gettext("Your sign-in had ended. Check this, and save it again.")
    changes = {
        int(number): CardEdit(**typed | {"problem": typed["problem"] or problem})
        for number, typed in draft["changes"].items()
    }
    if only is not None and changes.keys() != {only}:
        return {}
    del request.session[_SESSION_KEY]
    return changes
