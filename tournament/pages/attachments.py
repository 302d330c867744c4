"""Replies that a browser saves as files."""

from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment_headers(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def streamed_attachment(
    name: str, content_type: str, chunks: Iterable[bytes]
) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chunks, content_type=content_type, headers=attachment_headers(name)
    )
