"""Long work on SQLite, which has one writer at a time and keeps no queue."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

_TURN_SECONDS = 0.7
_PAUSE_SECONDS = 0.11
"""A writer that waits looks every 0.1 s, and could miss each shorter gap."""
_FOR_LONG_WORK = {"cache_size": -32 * 1024, "wal_autocheckpoint": 0, "synchronous": 1}
"""32 MB holds all that a step changes. The log is flushed and copied in the pauses.

A power cut may then lose the last steps. The commit that shows the work flushes them all.
"""


@contextmanager
def taking_turns() -> Iterator[Callable[[], None]]:
    """Gives a function to call between transactions, which lets other writers in."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield lambda: None
        return
    resumed = time.monotonic()

    def give_way() -> None:
        nonlocal resumed
        if (paused := time.monotonic()) - resumed > _TURN_SECONDS:
            _pragma("wal_checkpoint(PASSIVE)")
            time.sleep(max(0, paused + _PAUSE_SECONDS - time.monotonic()))
            resumed = time.monotonic()

    usual = {name: _pragma(name) for name in _FOR_LONG_WORK}
    try:
        _set(_FOR_LONG_WORK)
        yield give_way
    finally:
        _set(usual)


def _set(settings: dict[str, int]) -> None:
    for name, value in settings.items():
        _pragma(f"{name} = {value}")


def _pragma(text: str) -> int:
    with connection.cursor() as cursor:
        row = cursor.execute(f"PRAGMA {text}").fetchone()
    return row[0] if row else 0
