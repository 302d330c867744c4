"""PostgreSQL and Redis, started on loopback in folders of their own."""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, psycopg.OperationalError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"Waited {seconds} s for {what}.")


class Process:
    """A command in a process group of its own, so that killing it takes its children too."""

    def __init__(self, command, log, **options):
        self.command = [str(each) for each in command]
        self.log = log
        self.options = options
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.popen = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.options
            )

    def kill(self):
        if self.popen.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()


def postgres_programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].resolve().parent if found else None


class Postgres:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="truecast-postgres-"))
        self.port = free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=truecast", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "-o", options, "-l", self.folder / "log")

    @property
    def pid(self):
        return int((self.folder / "data/postmaster.pid").read_text().split()[0])

    def crash(self):
        """With no checkpoint: the next start has to replay the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        url = f"postgres://truecast@127.0.0.1:{self.port}"
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"

    def __exit__(self, *error):
        self.crash()
        shutil.rmtree(self.folder)


class Redis:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.process = Process(command, self.folder / "redis.log", cwd=self.folder)
        wait_for(
            lambda: socket.create_connection(("127.0.0.1", self.port)).close() is None, "Redis"
        )
        return self

    def __exit__(self, *error):
        self.process.kill()
