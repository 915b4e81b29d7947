"""Roles (web, worker, beat, ...) as child processes that are started again when they die."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gifty.local import lifeline
from gifty.local.daemon import Daemon
from gifty.local.home import find_home, private_folder

WATCH_SECONDS = 0.3
STOP_SECONDS = 25
# A role that dies sooner than this after starting waits longer and longer for its next turn.
STEADY_SECONDS = 10
LONGEST_PAUSE = 15


class Role:
    def __init__(self, folder: Path, name: str, arguments: Sequence[str] = (), module: str = "") -> None:
        """Runs `gifty NAME ARGUMENTS`, or `python -m MODULE ARGUMENTS`."""
        self.name = name
        self.daemon = Daemon(folder, name)
        self.deaths = 0
        self._command = [sys.executable, "-P", "-m", *([module] if module else ["gifty", name]), *arguments]
        self._started_at = 0.0
        self._restart_at: float | None = None
        self._pause = 0.0

    def start(self) -> None:
        environment = {**os.environ, lifeline.VARIABLE: "1", "PYTHONUNBUFFERED": "1"}
        self.daemon.start(self._command, env=environment, stdin=subprocess.PIPE)
        self._started_at, self._restart_at = time.monotonic(), None

    def revive(self) -> None:
        self.daemon.trim_log()
        if self.daemon.is_running():
            return
        now = time.monotonic()
        if self._restart_at is None:
            steady = now - self._started_at > STEADY_SECONDS
            self._pause = 0 if steady else min(self._pause * 2 or 0.5, LONGEST_PAUSE)
            self._restart_at = now + self._pause
            self.deaths += 1
            print(f"{self.name} stopped; starting it again. Its log is {self.daemon.log}", file=sys.stderr)
        if now >= self._restart_at:
            self.start()


@contextmanager
def supervised(roles: Sequence[Role]) -> Iterator[None]:
    done = threading.Event()
    watcher = threading.Thread(target=_watch, args=(roles, done), name="roles", daemon=True)
    try:
        for role in roles:
            role.start()
        watcher.start()
        yield
    finally:
        done.set()
        if watcher.is_alive():
            watcher.join()
        stop_all(role.daemon for role in roles)


@contextmanager
def temporary_worker(provider_key: str) -> Iterator[Role]:
    """It serves one provider, so that the command starts no other shop's crawl."""
    role = Role(private_folder(find_home()), "worker", ["--providers", provider_key])
    role.daemon.pid_file = role.daemon.pid_file.with_stem(f"worker-{os.getpid()}")
    try:
        with supervised([role]):
            yield role
    finally:
        role.daemon.pid_file.unlink(missing_ok=True)


def stop_all(daemons: Iterable[Daemon], seconds: float = STOP_SECONDS) -> None:
    """Ask first. What is still there at the deadline, or at a second Ctrl-C, is killed."""
    daemons = list(daemons)
    deadline = time.monotonic() + seconds
    try:
        for daemon in daemons:
            daemon.ask_to_stop()
        for daemon in daemons:
            daemon.wait(deadline - time.monotonic())
    finally:
        for daemon in daemons:
            daemon.kill()


def _watch(roles: Sequence[Role], done: threading.Event) -> None:
    while not done.wait(WATCH_SECONDS):
        for role in roles:
            try:
                role.revive()
            except OSError as error:
                print(f"Cannot start {role.name}: {error}", file=sys.stderr)
                done.wait(LONGEST_PAUSE)
