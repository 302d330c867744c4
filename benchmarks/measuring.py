"""Clocks, gauges, load on loopback, and tables."""

import itertools
import json
import os
import re
import selectors
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

CLIENTS = 4
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of the repeats."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command_cost(
    command: Sequence[object], environment: Mapping[str, str] = os.environ, folder: Path = Path()
) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    started, words = time.perf_counter(), list(map(str, command))
    # A child's peak starts at its parent's size, so a small Python stands between the two.
    peak = subprocess.check_output(
        [sys.executable, "-c", _PEAK, *words], env=environment, cwd=folder
    )
    return time.perf_counter() - started, int(peak) / 1024


def megabytes(pid: int) -> float:
    """Resident memory, from Linux's /proc."""
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def processor_seconds(pids: Iterable[int]) -> float:
    """What the processes have used so far, with all their threads."""
    stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def web_processes(pid: int) -> list[int]:
    """Of `truecast serve`: those that run the server's own threads."""

    def is_web(child: int) -> bool:
        names = Path(f"/proc/{child}/task").glob("*/comm")
        return any(name.read_text().startswith("tokio") for name in names)

    return list(filter(is_web, descendants(pid)))


def descendants(pid: int) -> list[int]:
    listings = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for listing in listings for child in listing.read_text().split()]
    return children + [each for child in children for each in descendants(child)]


def http_request(path: str, body: object = None, token: str = "", session: str = "") -> bytes:
    sent = "" if body is None else json.dumps(body)
    lines = [f"{'POST' if sent else 'GET'} {path} HTTP/1.1", "Host: 127.0.0.1", "Connection: close"]
    lines += [f"Authorization: Token {token}"] if token else []
    lines += [f"Cookie: sessionid={session}"] if session else []
    lines += ["Content-Type: application/json", f"Content-Length: {len(sent)}"] if sent else []
    return "\r\n".join([*lines, "", sent]).encode()


def rate(port: int, requests: Iterable[bytes], duration: float = 2) -> float:
    """Replies a second, with four clients. Bare sockets leave the processors to the server."""
    upcoming, done = itertools.cycle(requests), 0
    with selectors.DefaultSelector() as clients:

        def send() -> None:
            client = socket.create_connection(("127.0.0.1", port))
            client.sendall(next(upcoming))
            clients.register(client, selectors.EVENT_READ, (client, []))

        started = time.perf_counter()
        for _ in range(CLIENTS):
            send()
        while clients.get_map():
            if not (ready := clients.select(60)):
                raise TimeoutError("The server stopped answering.")
            for key, _ in ready:
                client, chunks = key.data
                chunks.append(client.recv(2**20))
                if chunks[-1]:
                    continue
                clients.unregister(client)
                client.close()
                if not chunks[0].startswith(b"HTTP/1.1 2"):
                    raise RuntimeError(b"".join(chunks)[:1000])
                done += 1
                if time.perf_counter() - started < duration:
                    send()
    return done / (time.perf_counter() - started)


def log_slope(xs: ArrayLike, ys: ArrayLike) -> float:
    """Of the best straight line on log axes."""
    return np.polyfit(np.log(xs), np.log(ys), 1)[0]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, as docs/ holds it."""

    def text(cell: object) -> str:
        if not isinstance(cell, float):
            return str(cell)
        return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"

    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(text, row))} |", flush=True)


def print_columns(heading: str, columns: Mapping[str, Mapping[str, object]]) -> None:
    names = dict.fromkeys(name for column in columns.values() for name in column)
    rows = ([name, *(column.get(name, "") for column in columns.values())] for name in names)
    print_table([heading, *columns], rows)
