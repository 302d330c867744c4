"""First starts, restarts and restores, as real processes."""

import os
import resource
import signal
import subprocess
from pathlib import Path

from redis import Redis as RedisClient

from benchmarks.measuring import descendants, web_processes
from tests.support.services import wait_for
from tests.support.site import Site
from tournament.commands.worker import QUEUE_LENGTH

# Dies with a migration's tables made, and the migration not yet noted as applied.
_KILLED_WHILE_MIGRATING = """
import os
from django.db.migrations.recorder import MigrationRecorder
from tournament.machinery.schema import migrate
note = MigrationRecorder.record_applied
MigrationRecorder.record_applied = lambda self, app, name: os._exit(9) if app == "experts" else note(self, app, name)
migrate()
"""


def test_two_first_starts_at_once_both_work_even_after_a_kill_in_mid_migration(new_site):
    new_site.run("shell", "-v0", "-c", _KILLED_WHILE_MIGRATING, check=False)
    starts = [new_site.start("backup", name) for name in ("one.gz", "two.gz")]
    assert [start.popen.wait() for start in starts] == [0, 0], new_site.log.read_text()


def test_a_restore_that_runs_out_of_space_does_not_blame_the_file(site, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    backup = tmp_path / "site.gz"
    site.run("backup", backup)
    with Site(tmp_path / "small") as small:
        command = [*small.program, "restore", backup]
        failed = subprocess.run(
            command, env=small.environment, preexec_fn=limit_file_size, capture_output=True
        )
    assert failed.stderr.startswith(b"The database failed: disk")


def test_nothing_outlives_a_killed_server(site):
    web = site.serve()
    children = descendants(web.popen.pid)
    web.popen.kill()

    def has_ended(pid):
        status = Path(f"/proc/{pid}/status")
        return not status.exists() or "zombie" in status.read_text()

    wait_for(lambda: all(map(has_ended, children)), "its processes to end")


def test_background_work_that_dies_is_started_again(site):
    web = site.serve()
    site.found_cup()
    for pid in set(descendants(web.popen.pid)) - set(web_processes(web.popen.pid)):
        if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes():
            os.kill(pid, signal.SIGKILL)
    site.api(
        "organiser", "POST", f"tournaments/cup/events/{site.add_event()}/close/", {"reason": "Now."}
    )
    wait_for(lambda: site.api(None, "GET", "tournaments/cup/draws/")["count"], "the draw")
    assert "restarting" in site.log.read_text()


def test_a_server_that_is_stopped_leaves_no_close_waiting_for_it(site):
    web = site.serve()
    web.popen.terminate()
    assert web.popen.wait() == 0
    assert site.run("shell", "-v0", "-c", "print(WebProcess.objects.count())").strip() == "0"


def test_redis_does_not_grow_while_the_workers_are_down(production, redis):
    with RedisClient.from_url(redis.url) as client:
        client.lpush("slow", *["stale"] * 2 * QUEUE_LENGTH)
        production.start("beat")
        wait_for(lambda: client.llen("slow") == QUEUE_LENGTH, "the queue to be cut")
