"""A forecast's time is when its whole request reached the server, before any queue or lock."""

import re
from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone

LONGEST_WAIT = timedelta(minutes=5)
"""How long after its close an event's count waits for saves that arrived in time."""
ARRIVAL = "truecast.arrival"
"""Where the server puts the time, in `request.META`."""
_SAVES = re.compile(r"/(forecasts?|forecasts/upload|comments|comments/create)/$")


def is_save(method: str | None, path: str) -> bool:
    """Whether the request may carry forecasts or rationales, so that counts must wait for it."""
    return method == "POST" and bool(_SAVES.search(path))


def arrival_of(request: HttpRequest) -> datetime:
    if not is_save(request.method, request.path):
        raise LookupError(f"No count waits for {request.path}: add it to is_save.")
    return request.META.get(ARRIVAL) or timezone.now()
