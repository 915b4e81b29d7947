"""The process in which Apprise checks an address or sends one message.

It reads JSON. It writes a line of JSON for each recipient that it reaches, and then a failure or null.

Apprise makes its own connections, follows redirects and reads files that a URL names. Python's audit
hook sees each of these as it happens, whichever plugin asks, but can never be taken off again.
"""

import base64
import hashlib
import io
import json
import logging
import mimetypes
import os
import re
import site
import socket
import sys
import sysconfig
import zoneinfo
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NoReturn

import apprise
from apprise.attachment.memory import AttachMemory
from apprise.conversion import convert_between

from scraping.fetch.guard import AddressGuard, is_address

_LOCAL_SCHEMES = ("blink1", "dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "syslog", "windows")
_CONNECTIONS = ("socket.connect", "socket.sendto", "socket.sendmsg")
_LOCAL_ACTS = ("subprocess.", "os.system", "os.exec", "os.posix_spawn", "os.fork", "syslog.")
# Not all of sys.path, which may hold a checkout with its .env file.
_FOLDERS = [
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    *(folder for folder in sys.path if Path(folder).name == "site-packages"),
    *zoneinfo.TZPATH,
]
_LIBRARIES = [Path(folder).resolve() for folder in _FOLDERS]

_SMTP_LOGIN_STATUSES = ("530", "534", "535")
_TEXT = apprise.NotifyFormat.TEXT
# Apprise waits between a channel's recipients. All its waits together stay well inside the timeout.
MOST_WAITING_SECONDS = 5

Failure = dict[str, Any]


class Confinement:
    """Connections only where the guard allows, no files but Python's own, and no other programs."""

    def __init__(self, guard: AddressGuard) -> None:
        self._guard = guard
        self.refusal = ""

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _CONNECTIONS and arguments[1] is not None:
            self._check_connection(*arguments)
        elif event == "open" and not _is_library(arguments[0]):
            self._refuse("A channel may not read or write local files.")
        elif event.startswith(_LOCAL_ACTS):
            self._refuse("A channel may not use this machine's programs or logs.")

    def _check_connection(self, connection: socket.socket, address: Any) -> None:
        # A name here would be resolved after the check, perhaps to something else.
        if connection.family not in (socket.AF_INET, socket.AF_INET6) or not is_address(address[0]):
            self._refuse("address_refused: This service connects in a way that the guard cannot check.")
        if not self._guard.allows(*address[:2]):
            self._refuse(
                f"address_refused: {address[0]} is not a public address. "
                "To reach it, add its network to GIFTY_ALLOW_NETWORKS."
            )

    def _refuse(self, why: str) -> NoReturn:
        self.refusal = why
        raise PermissionError(why)


class Progress:
    """Stands in for Apprise's own record of who has a message, which ends with the process."""

    def __init__(self, reached: list[str]) -> None:
        self._reached = set(reached)

    def is_delivered(self, key: object, per_message: bool = False) -> bool:
        return _digest(key) in self._reached

    def mark_delivered(self, key: object, per_message: bool = False) -> None:
        self._reached.add(_digest(key))
        # At once, since a timeout may yet kill this process.
        print(json.dumps(_digest(key)), file=sys.__stdout__, flush=True)


def serve(address: str, message: dict[str, Any] | None, allowed: list[str]) -> Failure | None:
    if address.partition(":")[0].lower() in _LOCAL_SCHEMES:
        return _final("This kind of channel would notify the server itself. Choose an online service.")
    # Keeps Apprise's HTTP library from reading passwords in the user's .netrc.
    os.environ["NETRC"] = ""
    # This reads the system's files, so it comes before the confinement.
    mimetypes.init()
    notifier = apprise.Apprise(asset=apprise.AppriseAsset(app_id="Gifty", app_desc="Gifty", async_mode=False))
    sys.addaudithook(confinement := Confinement(AddressGuard.from_text(*allowed)))
    if (service := apprise.Apprise.instantiate(address, asset=notifier.asset)) is None:
        return _final("Apprise cannot use this URL. Check its scheme and parts against Apprise's manual.")
    if message is None:
        return None
    # Loading all plugins may have been refused things that this one does not need.
    confinement.refusal = ""
    # If Apprise split a long digest, a retry would repeat the parts that had arrived.
    service.overflow_mode = apprise.OverflowMode.TRUNCATE
    # Apprise reports success even when an optional service fails.
    service.optional = False
    recipients = max(len(service), 1)
    service.request_rate_per_sec = min(service.request_rate_per_sec, MOST_WAITING_SECONDS / recipients)
    progress = Progress(message["reached"])
    vars(service).update(is_delivered=progress.is_delivered, mark_delivered=progress.mark_delivered)
    notifier.add(service)
    title, body = next(
        (draft for draft in message["drafts"] if _fits(service, *draft)), message["drafts"][-1]
    )
    attachment = None
    if message["file"] and service.attachment_support:
        name, content = message["file"]
        attachment = AttachMemory(base64.b64decode(content), name, mimetypes.guess_type(name)[0])
    logging.basicConfig(stream=(log := io.StringIO()), level=logging.DEBUG, force=True)
    if notifier.notify(body, title, body_format=_TEXT, attach=attachment):
        return None
    if confinement.refusal:
        return _final(confinement.refusal)
    return {"detail": f"{service.service_name} {_cause(log.getvalue())}."}


def _cause(log: str) -> str:
    """Apprise's log may quote the address, so only a status is taken from it."""
    if status := re.search(r"^WARNING:.*error=(\d{3})\b", log, re.MULTILINE):
        return f"answered HTTP {status[1]}"
    if status := re.search(r"^DEBUG:apprise:Socket Exception:.*\((\d{3}), b['\"]", log, re.MULTILINE):
        refused = "the login" if status[1] in _SMTP_LOGIN_STATUSES else "the message"
        return f"was not sent: the server refused {refused} (SMTP {status[1]})"
    return "could not be reached or refused the message"


def _digest(recipient: object) -> str:
    """A recipient may be a secret token, so only its hash is stored."""
    return hashlib.sha256(repr(recipient).encode()).hexdigest()[:16]


def _fits(service: apprise.NotifyBase, title: str, body: str) -> bool:
    if title and (service.title_maxlen <= 0 or service.overflow_amalgamate_title):
        body = f"{title}\r\n{body}"
    sent = convert_between(_TEXT, service.resolve_format(_TEXT), body)
    too_many_lines = 0 < service.body_max_line_count <= body.count("\n")
    return len(sent) <= service.body_maxlen - service.overflow_buffer and not too_many_lines


def _is_library(file: Any) -> bool:
    if isinstance(file, int):
        return True
    path = Path(os.fsdecode(file)).resolve()
    return any(path.is_relative_to(folder) for folder in _LIBRARIES)


def _final(detail: str) -> Failure:
    return {"detail": detail, "retryable": False}


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        outcome = serve(**json.load(sys.stdin))
    json.dump(outcome, sys.stdout)
