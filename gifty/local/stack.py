"""Which servers a command uses: those the environment names, a running `gifty up`'s, or private ones."""

import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from gifty.local import StackError, locks
from gifty.local.home import find_home, private_folder, remembered_secret, write_private
from gifty.local.servers import SERVER_SETTINGS, PrivateServers

LOCK_FILE = "up.lock"
STATE_FILE = "up.json"


@dataclass(frozen=True)
class RunningStack:
    """What `gifty up` tells the other commands of its home."""

    url: str
    demo: bool
    environment: dict[str, str]
    started_with: dict[str, str]

    def serves(self, named: dict[str, str]) -> bool:
        """False for a command that names other servers than the stack's."""
        return named == self.started_with or named.items() <= self.environment.items()

    def publish(self, home: Path) -> None:
        write_private(home / STATE_FILE, json.dumps(asdict(self)))


def named_servers() -> dict[str, str]:
    return {name: url for name in SERVER_SETTINGS if (url := os.environ.get(name, "").strip())}


def secret_key() -> str:
    chosen = os.environ.get("GIFTY_SECRET_KEY", "").strip()
    return chosen or remembered_secret(private_folder(find_home()) / "secrets" / "secret-key", size=32)


def running_stack() -> RunningStack | None:
    """The `gifty up` that this command should use, waiting for one that is still starting."""
    home = find_home()
    while os.access(home, os.W_OK) and locks.is_held(home / LOCK_FILE):
        with suppress(FileNotFoundError):
            stack = RunningStack(**json.loads((home / STATE_FILE).read_text()))
            return stack if stack.serves(named_servers()) else None
        time.sleep(0.1)
    return None


@contextmanager
def claim_home(home: Path) -> Iterator[None]:
    """Be the home's only `gifty up`."""
    lock = _lock_unless_taken(home)
    try:
        (home / STATE_FILE).unlink(missing_ok=True)
        yield
    finally:
        (home / STATE_FILE).unlink(missing_ok=True)
        os.close(lock)


@contextmanager
def own_servers(folder: Path) -> Iterator[bool]:
    """Put private servers in the environment for those it does not name. True if the database is one."""
    missing = [name for name in SERVER_SETTINGS if name not in named_servers()]
    os.environ["GIFTY_SECRET_KEY"] = secret_key()
    if not missing:
        yield False
        return
    with PrivateServers(folder, missing).running() as urls:
        os.environ.update(urls)
        yield "DATABASE_URL" in missing


@contextmanager
def servers_for_command() -> Iterator[bool]:
    """Put the servers in the environment. True if the database is this command's to migrate."""
    if stack := running_stack():
        if stack.demo and sys.stderr.isatty():
            print("Using the running demo's data.", file=sys.stderr)
        os.environ.update(stack.environment)
        yield False
    else:
        with own_servers(find_home()) as private:
            yield private


def _lock_unless_taken(home: Path) -> int:
    # Other commands hold the lock for an instant to see whether it is free.
    for _ in range(10):
        with suppress(BlockingIOError):
            return locks.acquire(home / LOCK_FILE, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.05)
    where = ""
    with suppress(FileNotFoundError):
        where = f" at {json.loads((home / STATE_FILE).read_text())['url']}"
    raise StackError(
        f"Gifty is already running{where} from {home}. Stop it, or set GIFTY_HOME to another folder."
    )
