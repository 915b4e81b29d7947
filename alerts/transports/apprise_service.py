"""Every other service, through Apprise, which runs confined in a process of its own."""

import json
import os
import re
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from django.conf import settings

from alerts import wording
from alerts.transports.base import HIDDEN, Attachment, BadChannel, Message, SendFailure, Transport

# Loading Apprise's plugins takes a second or two, and far longer on a busy machine.
START_SECONDS = 20
_COMMAND = [sys.executable, "-m", "alerts.apprise_process"]
_ROOT = Path(__file__).parents[2]
# Nothing else is passed on: no password of Gifty's, and no proxy that would hide an address from the guard.
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "TZ")
_SCHEME = re.compile(r"[a-z0-9]{1,20}://", re.IGNORECASE)
# Only in the address that the channel's form writes is it sure that the recipients hold no password.
_GUIDED_MAIL = re.compile(r"mailtos?://[^?]+\?smtp=[\w.-]+&mode=\w+&from=[^&@]+&to=(?P<to>[^&@]+)")
# What chat services would read as a mention: @everyone, <@123>, <!channel>.
_MENTION = re.compile(r"[@<]")


class AppriseService(Transport):
    kind = "apprise"
    places = 6
    pause = 1

    def __init__(self, address: str, secret: str = "") -> None:
        super().__init__(address, secret)
        self.timeout += START_SECONDS
        self._scheme = found[0].lower() if (found := _SCHEME.match(address)) else ""
        # Services keep their tokens anywhere, even in the host's place.
        self.redacted = self._scheme + HIDDEN
        self.label = "E-mail" if self._scheme.startswith("mailto") else self._scheme[:-3].capitalize()

    @property
    def description(self) -> str:
        mail = _GUIDED_MAIL.fullmatch(self.address)
        return f"E-mail to {unquote(mail['to']).replace(',', ', ')}" if mail else self.redacted

    def check(self) -> None:
        if not self._scheme:
            raise BadChannel(
                "Give https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID for Telegram, or an Apprise URL."
            )
        try:
            self._run(message=None)
        except SendFailure as failure:
            raise BadChannel(str(failure)) from None

    def messages(self, payload: wording.Payload, attachment: Attachment | None = None) -> list[Message]:
        """One message, in drafts from the fullest to the shortest. The first that fits is sent."""
        paragraphs = wording.paragraphs(payload)
        drafts = [
            [*map(_block, paragraphs[:listed]), wording.closing(payload, listed)]
            for listed in range(len(paragraphs), 0, -1) or [0]
        ]
        # An SMS has room for little more than the price and the link.
        for first in paragraphs[:1]:
            brief = first._replace(subject=wording.shortened(first.subject, 40), lines=first.lines[:1])
            drafts.append([_block(brief), wording.closing(payload, 1)])
        title = _without_mentions(wording.title(payload))
        bodies = ["\n\n".join(filter(None, draft)) for draft in drafts]
        # Last of all without a title, since the heading says the same.
        titled = [*((title, body) for body in bodies), ("", bodies[-1])]
        return [Message(json.dumps(titled), attachment)]

    def send(self, message: Message, delivery_id: str) -> None:
        file = message.attachment and (
            message.attachment.name,
            b64encode(message.attachment.content).decode(),
        )
        self._run({"drafts": json.loads(message.text), "file": file, "reached": self.reached})

    def _run(self, message: dict[str, Any] | None) -> None:
        allowed = [settings.ALLOW_NETWORKS, settings.ALLOW_ENDPOINTS]
        try:
            # On standard input, because anyone on the machine can read a command line.
            process = subprocess.run(
                _COMMAND,
                input=json.dumps({"address": self.address, "message": message, "allowed": allowed}).encode(),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=_ROOT,
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                timeout=self.timeout,
                check=True,
            )
        except subprocess.TimeoutExpired as error:
            self._read(error.stdout or b"")
            raise SendFailure(f"Apprise did not finish within {self.timeout:g} seconds.") from None
        except (subprocess.CalledProcessError, OSError) as error:
            self._read(getattr(error, "stdout", b""))
            raise SendFailure(f"Apprise could not run: {error}") from None
        if failure := self._read(process.stdout)[-1]:
            raise SendFailure(**failure)

    def _read(self, output: bytes) -> list[Any]:
        lines = [json.loads(line) for line in output.splitlines()]
        self.reached = [*self.reached, *(line for line in lines if isinstance(line, str))]
        return lines


def _block(paragraph: wording.Paragraph) -> str:
    first = f"{paragraph.heading}: {paragraph.subject}" if paragraph.subject else paragraph.heading
    text = _without_mentions("\n".join([first, *paragraph.lines]))
    return f"{text}\n{paragraph.link.replace('@', '%40')}".rstrip()


def _without_mentions(text: str) -> str:
    return _MENTION.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)
