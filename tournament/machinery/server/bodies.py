"""Requests' bodies, read on the event loop, where a slow client holds no thread."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from tempfile import SpooledTemporaryFile
from typing import IO, Any, ClassVar, TypeAlias

from django.utils.translation import gettext_lazy

from tournament.machinery import sizes
from tournament.machinery.errors import TryLater
from tournament.machinery.server.wsgi import Environ

Receive: TypeAlias = Callable[[], Awaitable[Mapping[str, Any]]]
STALL_SECONDS = 60
"""A client that sends or takes nothing for this long is given up."""
_SKIPPING_SECONDS = 1
_MEMORY_BYTES = 64 * 2**10
_DISK_BYTES = 2**30
"""For all the large bodies that a process holds at once."""


class ClientGone(Exception):
    """It left, or stalled, before its request was whole."""


class Body:
    _bytes_on_disk: ClassVar[int] = 0

    def __init__(self, receive: Receive) -> None:
        self.file: IO[bytes] = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._receive, self._has_more, self._booked = receive, True, 0

    async def read(self, environ: Environ) -> None:
        content_type = environ.get("CONTENT_TYPE", "").partition(";")[0]
        has_files = content_type.strip().lower() == "multipart/form-data"
        limit = sizes.BODY_BYTES_WITH_FILES if has_files else sizes.BODY_BYTES
        stated, length = int(environ.get("CONTENT_LENGTH") or -1), 0
        sizes.check_length(stated, limit)
        while self._has_more and length != stated:  # not waiting for the end dates it sooner
            chunk = await self._next_chunk()
            length += len(chunk)
            sizes.check_length(length, limit)
            self._store(chunk, length)
        self.file.seek(0)
        environ["CONTENT_LENGTH"] = str(length)  # a chunked request states none

    async def skip_rest(self) -> None:
        """Browsers read no answer until they have sent everything."""
        self.close()
        with contextlib.suppress(ClientGone, TimeoutError):
            async with asyncio.timeout(STALL_SECONDS):
                while self._has_more:
                    await self._next_chunk(_SKIPPING_SECONDS)

    def close(self) -> None:
        Body._bytes_on_disk -= self._booked
        self._booked = 0
        with contextlib.suppress(OSError):  # on a full disk, its last flush fails too
            self.file.close()

    async def _next_chunk(self, patience: float = STALL_SECONDS) -> bytes:
        try:
            async with asyncio.timeout(patience):
                message = await self._receive()
        except TimeoutError:
            raise ClientGone from None
        if message["type"] == "http.disconnect":
            raise ClientGone
        self._has_more = message.get("more_body", False)
        return bytes(message.get("body", b""))

    def _store(self, chunk: bytes, length: int) -> None:
        if length > sizes.SIGNED_OUT_BYTES:
            Body._bytes_on_disk += len(chunk)
            self._booked += len(chunk)
            if Body._bytes_on_disk > _DISK_BYTES:
                busy = gettext_lazy("The server is taking too many large uploads. Try again soon.")
                raise TryLater(busy, 60)
        try:
            self.file.write(chunk)
        except OSError as error:
            raise TryLater(f"The server cannot store the request: {error.strerror}.", 60) from None
