"""A form that comes after its sign-in has ended is kept, and offered again after the next one.

It is kept only if the browser says that it came from this site, and it is sent again only by a
press of a button. So another site cannot use this to get round the check for forgery.
"""

import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext

from tournament.machinery.ciphers import UNSENT_FORM, decrypt, encrypt

_SESSION_KEY = "unsent_form"
_TOKEN = "csrfmiddlewaretoken"
_KEPT_FOR = timedelta(hours=1)


def is_from_a_page(request: HttpRequest) -> bool:
    """Not allauth's forms, which sign people in, nor forecasts, which have drafts of their own."""
    match = request.resolver_match
    own_origins = request.build_absolute_uri("/").rstrip("/"), *settings.CSRF_TRUSTED_ORIGINS
    return (
        request.method == "POST"
        and match is not None
        and not getattr(match.func, "csrf_exempt", False)
        and not request.path.startswith("/accounts/")
        and request.headers.get("Origin") in own_origins
        and "text/html" in request.headers.get("Accept", "")
        and _TOKEN in request.POST
        and settings.CSRF_COOKIE_NAME in request.COOKIES
    )


def _page_behind(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/"


def keep(request: HttpRequest) -> HttpResponse:
    """Never a password, and there is no room for a file. Their forms are filled in afresh."""
    if request.FILES or any("password" in name for name in request.POST):
        messages.error(request, gettext("Your sign-in had ended, so that form was not sent."))
        then = _page_behind(request)
    else:
        fields = [(name, it) for name, values in request.POST.lists() for it in values]
        request.session[_SESSION_KEY] = {
            "action": request.get_full_path(),
            "page": _page_behind(request),
            "until": (timezone.now() + _KEPT_FOR).timestamp(),
            "fields": encrypt(UNSENT_FORM, json.dumps(fields)),  # one may be a chat's address
        }
        then = reverse("unsent-form")
        if not request.user.is_authenticated:
            messages.error(request, gettext("That was not sent yet. Sign in, and you get it back."))
    return redirect(then) if request.user.is_authenticated else redirect_to_login(then)


def keep_unsent_forms(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not is_from_a_page(request):
            return response
        if not request.user.is_authenticated:
            return keep(request) if _needs_sign_in(request, response) else response
        kept = request.session.get(_SESSION_KEY, {})
        was_kept_again = response.get("Location") == reverse("unsent-form")
        if kept.get("action") == request.get_full_path() and not was_kept_again:
            del request.session[_SESSION_KEY]
        return response

    return middleware


def _needs_sign_in(request: HttpRequest, response: HttpResponse) -> bool:
    """A private tournament is not found, and so a page that is not there is treated alike."""
    asks = response.get("Location") == redirect_to_login(request.get_full_path()).url
    return asks or response.status_code in (403, 404)


def _kept(request: HttpRequest) -> dict[str, Any] | None:
    kept = request.session.get(_SESSION_KEY)
    if not kept or kept["until"] < timezone.now().timestamp():
        return None
    fields = json.loads(decrypt(UNSENT_FORM, kept["fields"]))
    return {**kept, "fields": [(name, value) for name, value in fields if name != _TOKEN]}


@login_required
def offer(request: HttpRequest) -> HttpResponse:
    if (kept := _kept(request)) is None:
        messages.info(request, gettext("No form is waiting to be sent."))
        return redirect("home")
    typed = [value for _, value in kept["fields"] if " " in value or "\n" in value]
    response = render(request, "site/unsent_form.html", {"kept": kept, "typed": typed})
    response["Cache-Control"] = "private, no-store"
    return response
