"""The content security policy. It is fixed, so its header is written once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

View = Callable[..., HttpResponse]
_HEADER = "Content-Security-Policy"
_SOURCES = {
    "default-src": "'self'",
    "img-src": "'self' data:",
    "object-src": "'none'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}


def allowing(sources: dict[str, str]) -> Callable[[View], View]:
    """For a view that needs other sources for some directives."""
    policy = "; ".join(map(" ".join, (_SOURCES | sources).items()))

    def decorate(view: View) -> View:
        @wraps(view)
        def with_policy(request: HttpRequest, **arguments: Any) -> HttpResponse:
            response = view(request, **arguments)
            response.headers.setdefault(_HEADER, policy)
            return response

        return with_policy

    return decorate


middleware = allowing({})
