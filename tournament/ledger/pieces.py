"""JSON that may be too large for memory."""

from collections.abc import Iterator
from itertools import chain

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

_WHOLE_BYTES = 2**17


def response_of(pieces: Iterator[bytes], headers: dict[str, str] | None = None) -> HttpResponseBase:
    """Most are small, and go out at once. A large one takes turns with other downloads."""
    start = bytearray()
    for piece in pieces:
        start += piece
        if len(start) > _WHOLE_BYTES:
            return StreamingHttpResponse(
                chain([bytes(start)], pieces), content_type="application/json", headers=headers
            )
    return HttpResponse(bytes(start), content_type="application/json", headers=headers)
