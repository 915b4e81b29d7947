"""File locks. The kernel drops one when its holder dies, so none is ever stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def acquire(path: Path, mode: int = fcntl.LOCK_EX) -> int:
    """The descriptor that holds the lock until it is closed, here and in any child that inherits it."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, mode)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


@contextmanager
def locked(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = acquire(path, mode)
    try:
        yield
    finally:
        os.close(descriptor)


def is_held(path: Path, *, against: int = fcntl.LOCK_SH) -> bool:
    """Whether someone holds the lock exclusively or, with `against=LOCK_EX`, at all."""
    if not path.exists():
        return False
    try:
        with locked(path, against | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True
