import argparse
import os
import socket
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from forecasting.errors import InvalidInput
from tournament.commands.site import migrate
from tournament.environment import BOUND_HOST, read_environment

THREADS = 4
"""For each web process. Each thread holds a database connection."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--demo", action="store_true", help="a simulated tournament, in a data folder of its own"
    )
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--port", type=int, default=8000)


def run(options: argparse.Namespace) -> None:
    address = _free_address(options.host, options.port)
    os.environ[BOUND_HOST] = options.host
    # glibc would keep a heap for each thread of a web process, and Python runs one at a time.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    if options.demo:
        os.environ["TRUECAST_DATA_DIR"] = str(Path(read_environment().data_dir, "demo"))
        for name in ("DATABASE_URL", "REDIS_URL", "TRUECAST_SMTP_URL"):
            os.environ.pop(name, None)
    django.setup()
    migrate()
    shown_host = f"[{options.host}]" if ":" in options.host else options.host
    url = settings.SITE_URL or f"http://{shown_host}:{options.port}"
    import_module("tournament.commands.welcome").welcome(url, is_demo=options.demo)
    connections.close_all()  # the web processes must not inherit them
    Granian(
        "tournament.wsgi:application",
        address=address,
        port=options.port,
        interface=Interfaces.WSGI,
        workers=settings.ENV.workers,
        blocking_threads=THREADS,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
    ).serve()


def _free_address(host: str, port: int) -> str:
    """Granian would share a port with another Truecast, and each would get half the requests."""
    try:
        family, *_, where = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InvalidInput(
            f"Cannot listen on {host}, port {port}: {error}. Choose another with --port."
        ) from None
    return str(where[0])
