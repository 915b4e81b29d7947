"""A worker for the duration of one command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from gifty.local.home import find_home, private_folder
from gifty.local.roles import Role, supervised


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
