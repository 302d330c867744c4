"""A form that is sent twice, by a double click or after Back, is done once.

Django masks the CSRF token afresh for each page that it renders. So the same token with the same
fields is the same form, and no template needs a field for this.
"""

import hashlib
import time
from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from tournament.machinery.models import SentForm

View = TypeVar("View", bound=Callable[..., Any])
_WAITS, _WAIT_SECONDS = 30, 0.1


def repeatable(view: View) -> View:
    """For a view that is safe to repeat by itself, or that stores nothing."""
    view.is_repeatable = True  # type: ignore[attr-defined]
    return view


class OnceOnly:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if sent := getattr(request, "sent_form", None):
            row = SentForm.objects.filter(pk=sent.pk)
            if led_to := _destination(request, response):
                row.update(led_to=led_to)
            else:  # refused or only previewed, so it may be sent again
                row.delete()
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if not _is_guarded(request, view):
            return None
        sent, is_first = SentForm.objects.get_or_create(digest=_digest(request))
        if is_first:
            request.sent_form = sent  # type: ignore[attr-defined]
            return None
        led_to = _await_first(sent)
        if led_to is None:
            return self.process_view(request, view)
        if led_to:
            messages.info(request, gettext("That form was sent twice. It was done once."))
        else:
            messages.info(
                request, gettext("That form was sent before. Check whether it has taken effect.")
            )
        return HttpResponseRedirect(led_to or "/")


def _is_guarded(request: HttpRequest, view: Any) -> bool:
    """allauth's forms set the session, which a repeat has to set again."""
    return (
        request.method == "POST"
        and not request.path.startswith(("/api/", "/accounts/"))
        and not getattr(view, "is_repeatable", False)
        and "csrfmiddlewaretoken" in request.POST
        and request.user.is_authenticated
    )


def _digest(request: HttpRequest) -> str:
    """Keyed, so that it tells nothing about what was typed."""
    parts: list[object] = [request.user.pk, request.path, sorted(request.POST.lists())]
    for name, file in sorted(request.FILES.items()):
        parts.append((name, hashlib.file_digest(file.file, "sha256").digest()))  # type: ignore[union-attr,arg-type]
        file.seek(0)  # type: ignore[union-attr]
    return salted_hmac("sent form", repr(parts), algorithm="sha256").hexdigest()


def _destination(request: HttpRequest, response: HttpResponse) -> str:
    if response.status_code == 201:
        return request.path
    is_done = response.status_code == 302 and not response["Location"].startswith("/accounts/")
    return response["Location"] if is_done else ""


def _await_first(sent: SentForm) -> str | None:
    """Where the first sending led. Empty if it has not ended, and None if it was refused."""
    led_to: str | None = sent.led_to
    for _ in range(_WAITS):
        if led_to != "":
            break
        time.sleep(_WAIT_SECONDS)
        led_to = SentForm.objects.filter(pk=sent.pk).values_list("led_to", flat=True).first()
    return led_to
