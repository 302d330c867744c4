from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext

from forecasting.errors import NotAllowed, TruecastError
from tournament.machinery.errors import TryLater
from tournament.pages import unsent_forms


def _error_page(request: HttpRequest, status: int, heading: str, message: str) -> HttpResponse:
    return render(
        request, "site/error.html", {"heading": heading, "message": message}, status=status
    )


def refusal(request: HttpRequest, error: TruecastError) -> HttpResponse:
    if isinstance(error, TryLater):
        response = _error_page(request, error.status, gettext("Try again in a moment"), str(error))
        response["Retry-After"] = error.seconds
        return response
    if isinstance(error, NotAllowed):
        return _error_page(request, 403, gettext("Not allowed"), str(error))
    return _error_page(request, 400, gettext("That cannot be done"), str(error))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse(
            {"error": {"code": "not_found", "message": "Not found.", "details": []}}, status=404
        )
    message = gettext("There is no such page. If it is private, you may need to sign in.")
    return _error_page(request, 404, gettext("Not found"), message)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Each sign-in makes a new token, so a page from before it has a stale one."""
    if unsent_forms.is_from_a_page(request):
        return unsent_forms.keep(request)
    message = gettext(
        "The form was too old, or cookies are off. Go back, reload the page and send it again."
    )
    return _error_page(request, 403, gettext("Not saved"), message)
