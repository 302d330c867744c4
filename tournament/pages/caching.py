"""Pages that each web process keeps for readers who are not signed in."""

from collections.abc import Callable
from functools import wraps

from django.contrib.messages import get_messages
from django.core.cache import caches
from django.http import HttpResponse

from forecasting.receipts.canonical import sha256
from tournament.pages.access import Visit


def same_for_strangers(view: Callable[[Visit], HttpResponse]) -> Callable[[Visit], HttpResponse]:
    """For a page that follows from its address and the tournament's edition: no times, no forms."""

    @wraps(view)
    def remember(visit: Visit) -> HttpResponse:
        if visit.viewer.is_authenticated or get_messages(visit.request):
            return view(visit)
        key = sha256(f"{visit.tournament.edition} {visit.request.build_absolute_uri()}".encode())
        return HttpResponse(caches["pages"].get_or_set(key, lambda: view(visit).content))

    return remember
