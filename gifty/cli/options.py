"""Command-line options that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from django.core.management import CommandError

from gifty import environment
from gifty.local.ports import LOOPBACK

HIGHEST_PORT = 65535


def add_address(parser: ArgumentParser, *, port: int) -> None:
    parser.add_argument("--host", default=LOOPBACK, help="address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=_port, default=port, help="port to listen on (default: %(default)s)")


def count(text: str) -> int:
    try:
        return environment.count(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from error


def read_input(file: str) -> bytes:
    """The content of a FILE argument, where - is standard input."""
    try:
        return sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from None


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= HIGHEST_PORT:
        raise ArgumentTypeError(f"{text!r} is not a port from 1 to {HIGHEST_PORT}")
    return int(text)
