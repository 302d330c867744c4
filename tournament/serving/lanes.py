"""Each kind of request has threads of its own, so that a crowd of one kind delays no other."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connections

Result = TypeVar("Result")
_IDLE_SECONDS = 5


class _Thread:
    """It gives up its database connection when it has been idle for a while."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)
        self._release: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        if self._release:
            self._release.cancel()
        try:
            return await loop.run_in_executor(self._executor, work)
        finally:
            self._release = loop.call_later(
                _IDLE_SECONDS, self._executor.submit, connections.close_all
            )


class Lane:
    """First come, first served."""

    _LONG_QUEUE = 20
    _PAUSE_SECONDS = 0.02

    def __init__(self, name: str, threads: int, gives_way_to: "Lane | None" = None) -> None:
        self.length = 0
        """Jobs that wait or run."""
        self._turn, self._gives_way_to = asyncio.Semaphore(threads), gives_way_to
        # A stack, so that a quiet site keeps using one thread, and so one connection.
        self._idle = [_Thread(name) for _ in range(threads)]

    async def run(self, work: Callable[[], Result]) -> Result:
        self.length += 1
        try:
            async with self._turn:
                if self._gives_way_to and self._gives_way_to.length > self._LONG_QUEUE:
                    await asyncio.sleep(self._PAUSE_SECONDS)
                thread = self._idle.pop()
                try:
                    return await thread.run(work)
                finally:
                    self._idle.append(thread)
        finally:
            self.length -= 1
