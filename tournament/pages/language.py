"""The language of a page: the one that its reader chose, or else their browser's."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.views import i18n

from tournament.experts.models import Expert
from tournament.machinery.sent_twice import repeatable

_SAME_IN_EVERY_LANGUAGE = (".csv", ".json", ".jsonl")


def follow_reader(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/api/") or request.path.endswith(_SAME_IN_EVERY_LANGUAGE):
            return get_response(request)
        with translation.override(_language_of(request)):
            response = get_response(request)
            response["Content-Language"] = str(translation.get_language())
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware


def _language_of(request: HttpRequest) -> str:
    reader = request.user
    if isinstance(reader, Expert) and reader.has_chosen_language:
        return reader.language
    language = translation.get_language_from_request(request)
    is_from_a_browser = "Accept-Language" in request.headers
    if isinstance(reader, Expert) and is_from_a_browser and language != reader.language:
        reader.language = language  # for their mail
        reader.save(update_fields=["language"])
    return language


def answer_in_english() -> None:
    """For the rest of this request. Organisers' and admins' pages are not translated."""
    translation.activate(settings.LANGUAGE_CODE)


@login_not_required
@repeatable
def choose(request: HttpRequest) -> HttpResponse:
    """The choice is kept in a cookie, and in the account of someone who is signed in."""
    if request.method != "POST":
        return render(request, "site/language.html", {"languages": settings.LANGUAGES})
    language = request.POST.get("language")
    if isinstance(reader := request.user, Expert) and language in dict(settings.LANGUAGES):
        reader.language, reader.has_chosen_language = language, True
        reader.save(update_fields=["language", "has_chosen_language"])
    return i18n.set_language(request)
