"""Each kind of request has threads of its own, so that a crowd of one kind delays no other."""

import asyncio
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from django.db import connection, connections

Result = TypeVar("Result")
_Job: TypeAlias = tuple[Callable[[], Any], "asyncio.Future[Any]"]
_TRUSTED_SECONDS = 0.05
"""After a longer wait, the database may have restarted meanwhile."""
_IDLE_SECONDS = 5
"""After this, a thread gives up its database connection."""
_LONG_QUEUE = 20
_GIVE_WAY_SECONDS = 0.02


class Lane:
    """First come, first served. Threads start as they are needed."""

    def __init__(self, threads: int, gives_way_to: "Lane | None" = None) -> None:
        self.length = 0
        """Jobs that wait or run."""
        self._most_threads, self._threads, self._gives_way_to = threads, 0, gives_way_to
        self._jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()

    async def run(self, work: Callable[[], Result]) -> Result:
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.length += 1
        if self._threads < min(self.length, self._most_threads):
            self._threads += 1
            threading.Thread(target=self._serve, daemon=True).start()
        self._jobs.put((work, done))
        try:
            return await done
        finally:
            self.length -= 1

    def _serve(self) -> None:
        while True:
            self._do(*self._next_job())

    def _next_job(self) -> _Job:
        if self._gives_way_to and self._gives_way_to.length > _LONG_QUEUE:
            time.sleep(_GIVE_WAY_SECONDS)
        with suppress(queue.Empty):
            return self._jobs.get(timeout=_TRUSTED_SECONDS)
        try:
            job = self._jobs.get(timeout=_IDLE_SECONDS)
        except queue.Empty:
            connections.close_all()
            return self._jobs.get()
        if connection.connection and not connection.is_usable():
            connection.close()
        return job

    @staticmethod
    def _do(work: Callable[[], Result], done: "asyncio.Future[Result]") -> None:
        tell = done.get_loop().call_soon_threadsafe
        try:
            result = work()
        except Exception as error:
            tell(done.set_exception, error)
        else:
            tell(done.set_result, result)
