"""Choosing ports."""

import errno
import secrets
import socket
from pathlib import Path

from gifty.local import StackError
from gifty.local.home import remembered, write_private

LOOPBACK = "127.0.0.1"
# Below the kernel's range for outgoing connections, so none takes a server's port while it restarts.
PRIVATE_PORTS = range(12000, 32000)


def is_free(port: int) -> bool:
    return _bind_error(LOOPBACK, port) is None


def free_port() -> int:
    while True:
        port = secrets.choice(PRIVATE_PORTS)
        if is_free(port):
            return port


def remembered_port(path: Path) -> int:
    return int(remembered(path, lambda: str(free_port())))


def reclaim_port(path: Path) -> int:
    """The port used last time, or a new one if something else has taken it."""
    if not is_free(remembered_port(path)):
        write_private(path, str(free_port()))
    return remembered_port(path)


def require_free(host: str, port: int) -> None:
    error = _bind_error(host, port)
    if error is None:
        return
    if error.errno == errno.EADDRINUSE:
        raise StackError(f"Port {port} is already in use. Stop what uses it, or choose another with --port.")
    raise StackError(f"Cannot listen on {host} port {port} ({error.strerror}). Check --host and --port.")


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _bind_error(host: str, port: int) -> OSError | None:
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        return error
    return None
