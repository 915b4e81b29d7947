"""A background process that any later Gifty command can find and stop."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gifty.local import locks
from gifty.local.home import private_folder

MAX_LOG_BYTES = 20 * 2**20


class Daemon:
    """The process inherits a lock on its pid file, so a reused pid or a zombie never passes for it."""

    def __init__(self, folder: Path, name: str) -> None:
        self.pid_file = folder / "run" / f"{name}.pid"
        self.log = folder / "logs" / f"{name}.log"
        self.child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        with suppress(FileNotFoundError, ValueError):
            return int(self.pid_file.read_text())
        return None

    def start(self, command: Sequence[str | Path], *, pass_fds: Sequence[int] = (), **options: Any) -> None:
        private_folder(self.pid_file.parent)
        private_folder(self.log.parent)
        options.setdefault("stdin", subprocess.DEVNULL)
        lock = locks.acquire(self.pid_file)
        try:
            with self.log.open("ab") as log:
                # Its own session keeps Ctrl-C away from it: the parts must stop in order.
                self.child = subprocess.Popen(
                    command,
                    stdout=log,
                    stderr=log,
                    pass_fds=[lock, *pass_fds],
                    start_new_session=True,
                    **options,
                )
            self.pid_file.write_text(str(self.child.pid))
        finally:
            os.close(lock)

    def is_running(self) -> bool:
        if self.child and self.child.poll() is not None:
            child, self.child = self.child, None
            if child.stdin:
                child.stdin.close()
            # Its forks would keep the port and the lock.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        return self.child is not None or locks.is_held(self.pid_file)

    def ask_to_stop(self, stop_signal: int = signal.SIGTERM) -> None:
        if self.is_running() and self.pid:
            with suppress(ProcessLookupError):
                os.kill(self.pid, stop_signal)

    def kill(self) -> None:
        if self.is_running() and self.pid:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        self.wait(5)

    def wait(self, seconds: float) -> bool:
        """Whether it ended in time."""
        deadline = time.monotonic() + seconds
        while self.is_running():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def last_words(self) -> str:
        """The line of the log most likely to say why it ended."""
        lines = [line.strip() for line in self.log.read_text(errors="replace").splitlines() if line.strip()]
        fatal = [line for line in lines[-6:] if "FATAL" in line or "PANIC" in line]
        return (fatal or lines or ["it wrote nothing"])[-1].rstrip(".")

    def trim_log(self) -> None:
        """Keep one earlier file. The process appends, so the log can be emptied under it."""
        with suppress(FileNotFoundError):
            if self.log.stat().st_size > MAX_LOG_BYTES:
                self.log.with_suffix(".log.1").write_bytes(self.log.read_bytes())
                os.truncate(self.log, 0)
