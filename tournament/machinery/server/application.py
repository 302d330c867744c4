"""The path of a request: read it whole, note the time, queue it in its lane, send the answer."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any

from django.db import connection
from django.http import FileResponse, HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy

from tournament.machinery.arrivals import ARRIVAL, is_save
from tournament.machinery.errors import TooLarge, TryLater
from tournament.machinery.server import wsgi
from tournament.machinery.server.bodies import Body, ClientGone, Receive
from tournament.machinery.server.lanes import Lane
from tournament.machinery.server.refusals import language_of, refusal
from tournament.machinery.server.reporter import Reporter
from tournament.machinery.server.responses import Send, send_head, send_part, send_stream
from tournament.machinery.server.saves import BACKLOG, RETRY_SECONDS

_READING = ("GET", "HEAD")


class Application:
    """Django's own ASGI handler starts a thread for every request, and so cannot queue them."""

    def __init__(self, django: wsgi.WsgiApplication, reporter: Reporter) -> None:
        self._django, self.reporter = django, reporter
        self.reads = Lane(2)
        self.saves = Lane(1 if connection.vendor == "sqlite" else 2)  # SQLite takes one writer
        self.forms = Lane(2)
        self.accounts = Lane(2)
        self.downloads = Lane(1)

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        with closing(Body(receive)) as body:
            environ = wsgi.environ_of(scope, body.file)
            try:
                if environ["REQUEST_METHOD"] not in _READING:
                    await body.read(environ)
                answer = await self._answer(environ)
            except ClientGone:
                answer = wsgi.Answer(408, [], b"")
            except (TooLarge, TryLater) as error:
                with translation.override(language_of(environ)):
                    response = refusal(environ, error)
                await self._refuse(send, body, response)
                return
            await self._send(send, receive, environ, answer)

    async def _answer(self, environ: wsgi.Environ) -> wsgi.Answer:
        respond = partial(wsgi.call, self._django, environ)
        lane = self._lane_for(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        if lane in (self.saves, self.forms) and self.reporter.clock_doubt:
            raise TryLater(self.reporter.clock_doubt, 600)
        if lane is self.saves:
            with self.reporter.saves.admit() as environ[ARRIVAL]:
                return await lane.run(respond)
        if lane.length >= BACKLOG:
            raise TryLater(gettext_lazy("The server is too busy to take this now."), RETRY_SECONDS)
        return await lane.run(respond)

    def _lane_for(self, method: str, path: str) -> Lane:
        if is_save(method, path):
            return self.saves
        # These hash passwords, and wait for the OpenID provider.
        if path.startswith("/accounts/"):
            return self.accounts
        return self.reads if method in _READING else self.forms

    async def _send(
        self, send: Send, receive: Receive, environ: wsgi.Environ, answer: wsgi.Answer
    ) -> None:
        await send_head(send, answer.status, answer.headers)
        if isinstance(answer.body, bytes):
            await send_part(send, answer.body)
            return
        lane = self.reads if isinstance(answer.body, FileResponse) else self.downloads
        try:
            chunks = iter(() if environ["REQUEST_METHOD"] == "HEAD" else answer.body)
            await send_stream(send, receive, chunks, lane)
        finally:
            await lane.run(answer.body.close)

    async def _refuse(self, send: Send, body: Body, response: HttpResponse) -> None:
        """The answer starts at once. Ending it would reset a client that is still sending."""
        await send_head(send, response.status_code, response.items())
        await send_part(send, response.content, has_more=True)
        await body.skip_rest()
        await send_part(send, b"")
