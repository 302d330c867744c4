from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from tournament.activity.log import acting_as


def note_actor(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with acting_as(lambda: request.user.pk):
            return get_response(request)

    return middleware
