"""The saves that a web process has taken and not yet answered."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy

from tournament.machinery.arrivals import LONGEST_WAIT
from tournament.machinery.errors import TryLater

BACKLOG = 5000
"""Requests of one kind that may wait in one web process."""
RETRY_SECONDS = 5


class PendingSaves:
    """The event loop adds to it, and the reporter's thread reads it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arrivals: dict[object, datetime] = {}
        self.turned_away = 0
        """Since the process started."""

    @contextmanager
    def admit(self) -> Iterator[datetime]:
        """Gives the time of arrival. A save that no close would wait for is refused at once."""
        ticket = object()
        with self._lock:
            now = timezone.now()
            oldest = next(iter(self._arrivals.values()), now)
            if len(self._arrivals) >= BACKLOG or now - oldest > LONGEST_WAIT / 2:
                self.turned_away += 1
                raise TryLater(
                    gettext_lazy(
                        "The server has too many forecasts waiting, so this was not saved. "
                        "Send it again in a few seconds."
                    ),
                    RETRY_SECONDS,
                )
            self._arrivals[ticket] = now
        try:
            yield now
        finally:
            with self._lock:
                del self._arrivals[ticket]

    def answered_until(self) -> datetime:
        """Every save that arrived before this has been answered."""
        with self._lock:
            return min(self._arrivals.values(), default=timezone.now())
