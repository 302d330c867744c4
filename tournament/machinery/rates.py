"""What each caller may use in a minute.

Each web process counts in its own memory: a shared count would add a write to every read.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any, TypeVar, cast

from django.conf import settings
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext
from rest_framework.throttling import BaseThrottle

from tournament.machinery.errors import TooOften

View = TypeVar("View", bound=Callable[..., Any])
_REQUESTS_TO_A_SECOND = 120
_DEPOSIT_SECONDS = 1.0
"""Held until heavy work ends, so that many requests at once cannot all find the budget unspent."""


class MinuteTally:
    """Amounts by caller, forgotten when the minute turns."""

    def __init__(self) -> None:
        self._lock, self._minute = threading.Lock(), 0
        self._amounts: dict[object, float] = defaultdict(float)

    def add(self, caller: object, amount: float) -> float:
        """Returns the caller's total."""
        minute = int(time.time() // 60)
        with self._lock:
            if minute != self._minute:
                self._minute = minute
                self._amounts.clear()
            self._amounts[caller] = max(0, self._amounts[caller] + amount)
            return self._amounts[caller]

    @staticmethod
    def seconds_left() -> float:
        return 60 - time.time() % 60


_processor_seconds = MinuteTally()


def caller_of(request: HttpRequest) -> object:
    """The account, or else the address."""
    return request.user.pk or BaseThrottle().get_ident(request)  # type: ignore[arg-type]


def charge(request: HttpRequest, seconds: float) -> None:
    """Books processor time to the caller, or refuses if theirs is spent."""
    caller = caller_of(request)
    if _processor_seconds.add(caller, 0) >= settings.API_RATE / _REQUESTS_TO_A_SECOND:
        raise TooOften(
            gettext(
                "You have asked for a lot of downloads or calculations. Try again in a minute."
            ),
            MinuteTally.seconds_left(),
        )
    _processor_seconds.add(caller, seconds)


def heavy(view: View) -> View:
    """Limits a view by the processor time that it takes, so that small tournaments never notice.

    The view's first argument is a request, or has one.
    """

    @wraps(view)
    def metered(first: Any, *args: Any, **kwargs: Any) -> Any:
        request = getattr(first, "request", first)
        charge(request, _DEPOSIT_SECONDS)
        caller, started = caller_of(request), time.thread_time()
        try:
            response = view(first, *args, **kwargs)
        finally:
            _processor_seconds.add(caller, time.thread_time() - started - _DEPOSIT_SECONDS)
        if isinstance(response, StreamingHttpResponse):
            _processor_seconds.add(caller, _DEPOSIT_SECONDS)
            chunks = cast(Iterable[bytes], response.streaming_content)
            response.streaming_content = _metered_chunks(caller, chunks)
        return response

    return cast(View, metered)


def _metered_chunks(caller: object, chunks: Iterable[bytes]) -> Iterator[bytes]:
    try:
        started = time.thread_time()
        for chunk in chunks:
            _processor_seconds.add(caller, time.thread_time() - started)
            yield chunk
            started = time.thread_time()
    finally:
        _processor_seconds.add(caller, -_DEPOSIT_SECONDS)
