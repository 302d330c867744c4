"""Answers to requests that no view will see."""

from django.http import HttpRequest, HttpResponse, JsonResponse, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext

from tournament.machinery.errors import TooLarge, TryLater
from tournament.machinery.server.wsgi import Environ


def language_of(environ: Environ) -> str:
    """The browser's, since the reader's account is in the database."""
    if environ["PATH_INFO"].startswith("/api/"):
        return "en"
    request = HttpRequest()
    request.META, request.COOKIES = environ, parse_cookie(environ.get("HTTP_COOKIE", ""))
    return translation.get_language_from_request(request)


def refusal(environ: Environ, error: TryLater | TooLarge) -> HttpResponse:
    """It asks nothing of the database, which may be what is busy."""
    headers = {"Cache-Control": "no-store"} | error.headers
    if environ["PATH_INFO"].startswith("/api/") or environ.get("HTTP_ACCEPT") == "application/json":
        problem = {"code": error.code, "message": str(error), "details": []}
        return JsonResponse({"error": problem}, status=error.status, headers=headers)
    was_sent = environ["REQUEST_METHOD"] == "POST"
    heading = gettext("Not saved") if was_sent else gettext("Try again in a moment")
    context = {"heading": heading, "message": error, "was_sent": was_sent}
    page = render_to_string("machinery/refusal.html", context)
    return HttpResponse(page, status=error.status, headers=headers)
