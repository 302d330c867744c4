"""Probes for load balancers. They come by address and over plain HTTP, so they skip the rest."""

from collections.abc import Callable

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from tournament.draws.backlog import overdue_draws


def answer_probes(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return JsonResponse({"status": "ok"})
        if request.path == "/readyz":
            return _readiness()
        return get_response(request)

    return middleware


def _readiness() -> HttpResponse:
    try:
        # Overdue draws are reported but do not fail the probe: forecasts must still come in.
        return JsonResponse({"status": "ok", "overdue_draws": overdue_draws().count()})
    except DatabaseError:
        return JsonResponse({"status": "the database cannot be reached"}, status=503)
