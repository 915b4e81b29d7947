"""Sharing a folder's private servers: the first command in starts them and the last one out stops them."""

import fcntl
import os
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from gifty.local import StackError, locks
from gifty.local.home import private_folder
from gifty.local.postgres import Postgres
from gifty.local.redis import Redis

SERVER_SETTINGS = (Postgres.setting, Redis.setting)
WATCH_SECONDS = 0.5
RETRY_SECONDS = 5


class PrivateServers:
    def __init__(self, folder: Path, settings: Collection[str] = SERVER_SETTINGS) -> None:
        """`settings` names the servers wanted, by the setting that each one stands in for."""
        self._all = [Postgres(folder), Redis(folder)]
        self._wanted = [server for server in self._all if server.setting in settings]
        run = private_folder(private_folder(folder) / "run")
        self._turn = run / "servers.lock"
        self._users = run / "users.lock"

    def urls(self) -> dict[str, str]:
        return {server.setting: server.url for server in self._wanted}

    @contextmanager
    def running(self) -> Iterator[dict[str, str]]:
        """Keep the servers up for the duration, and give their addresses by setting."""
        owner = os.getpid()
        try:
            with locks.locked(self._users, fcntl.LOCK_SH):
                with locks.locked(self._turn):
                    for server in self._wanted:
                        server.start()
                done = threading.Event()
                watcher = threading.Thread(target=self._watch, args=(done,), name="servers", daemon=True)
                watcher.start()
                try:
                    yield self.urls()
                finally:
                    if os.getpid() == owner:
                        done.set()
                        watcher.join()
        finally:
            # Gunicorn's forks leave through here too.
            if os.getpid() == owner:
                self.stop_if_unused()

    def stop_if_unused(self) -> None:
        with locks.locked(self._turn):
            if not locks.is_held(self._users, against=fcntl.LOCK_EX):
                for server in reversed(self._all):
                    server.stop()

    def _watch(self, done: threading.Event) -> None:
        while not done.wait(WATCH_SECONDS):
            for server in self._wanted:
                try:
                    server.daemon.trim_log()
                    if not server.daemon.is_running():
                        print(f"{server.name} stopped; starting it again.", file=sys.stderr)
                        with locks.locked(self._turn):
                            server.start(keep_port=True)
                except (StackError, OSError) as error:
                    print(error, file=sys.stderr)
                    done.wait(RETRY_SECONDS)
