"""What the private PostgreSQL and Redis have in common: a loopback port and a generated password."""

import os
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gifty.local import StackError, ports
from gifty.local.daemon import Daemon
from gifty.local.home import remembered_secret, write_private

START_SECONDS = 120
STOP_SECONDS = 30


class Server(ABC):
    name: str
    setting: str
    stop_signal = signal.SIGTERM

    def __init__(self, folder: Path) -> None:
        key = self.name.lower()
        self.folder = folder
        self.daemon = Daemon(folder, key)
        self._port_file = folder / "run" / f"{key}.port"
        self._program_file = folder / "run" / f"{key}.program"
        self._password_file = folder / "secrets" / f"{key}-password"

    @property
    def port(self) -> int:
        return ports.remembered_port(self._port_file)

    @property
    def password(self) -> str:
        return remembered_secret(self._password_file)

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def launch(self) -> None: ...

    @abstractmethod
    def answers(self) -> bool: ...

    def kept_program(self, find: Callable[[], Path]) -> Path:
        """The same one while it stays installed: data needs its version, and finding may download."""
        with suppress(FileNotFoundError):
            if os.access(program := self._program_file.read_text(), os.X_OK):
                return Path(program)
        found = find()
        write_private(self._program_file, str(found))
        return found

    def start(self, *, keep_port: bool = False) -> None:
        """Return once it answers, starting it unless it runs already."""
        deadline = time.monotonic() + START_SECONDS
        launched = False
        while time.monotonic() < deadline:
            if self.daemon.is_running():
                if self.answers():
                    return
            elif launched:
                raise StackError(
                    f"{self.name} did not start: {self.daemon.last_words()}. See {self.daemon.log}."
                )
            else:
                if not keep_port:
                    ports.reclaim_port(self._port_file)
                self.launch()
                launched = True
            time.sleep(0.03)
        raise StackError(f"{self.name} did not answer within {START_SECONDS} s. See {self.daemon.log}.")

    def stop(self) -> None:
        self.daemon.ask_to_stop(self.stop_signal)
        if not self.daemon.wait(STOP_SECONDS):
            self.daemon.kill()
