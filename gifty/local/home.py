"""GIFTY_HOME: the folder with the local stack's data, generated secrets and logs."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gifty.local import StackError


def find_home() -> Path:
    if chosen := os.environ.get("GIFTY_HOME", "").strip():
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "gifty"


def private_folder(path: Path) -> Path:
    """Make sure of a writable folder. A new one is closed to other users."""
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        problem = None if os.access(path, os.W_OK | os.X_OK) else "Permission denied"
    except FileExistsError:
        problem = "it is a file"
    except OSError as error:
        problem = error.strerror
    if problem:
        raise StackError(f"Cannot use {path} ({problem}). Set GIFTY_HOME to a folder that you can write to.")
    return path


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, readable by its owner alone."""
    _draft(path, text).replace(path)


def remembered(path: Path, make: Callable[[], str]) -> str:
    """The value kept in a file, made on first use. Processes that race all get the winner's."""
    if not path.exists():
        draft = _draft(path, make())
        with suppress(FileExistsError):
            path.hardlink_to(draft)
        draft.unlink()
    return path.read_text().strip()


def remembered_secret(path: Path, size: int = 24) -> str:
    return remembered(path, lambda: secrets.token_hex(size))


def _draft(path: Path, text: str) -> Path:
    with tempfile.NamedTemporaryFile("w", dir=private_folder(path.parent), delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    return Path(file.name)
