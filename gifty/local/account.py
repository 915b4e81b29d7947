"""PostgreSQL refuses to run as root, so under root it runs as an unprivileged account."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

OWN_DESCRIPTORS = Path("/proc/self/fd")


@contextmanager
def unprivileged_access(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The path by which a child reaches `folder`, and the Popen options to start that child with."""
    if os.geteuid() != 0:
        yield folder, {}
        return
    account = _account()
    _hand_over(folder, account)
    options = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    if not OWN_DESCRIPTORS.is_dir():
        yield folder, options
        return
    # The account may not pass through /root or any other 0700 parent, but it may follow an open descriptor.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield OWN_DESCRIPTORS / str(descriptor), {**options, "pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _account() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _hand_over(folder: Path, account: pwd.struct_passwd) -> None:
    if all(path.lstat().st_uid == account.pw_uid for path in (folder, *folder.iterdir())):
        return
    for path in (*folder.rglob("*"), folder):
        os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
