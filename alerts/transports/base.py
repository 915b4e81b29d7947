"""What every kind of channel can do, and how it fails."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from django.conf import settings

from alerts.wording import Payload

HIDDEN = "***"


class BadChannel(ValueError):
    """The message says what is wrong, and never quotes the address."""


class SendFailure(Exception):
    """The message is fit to store and to show: it holds no secret."""

    def __init__(self, detail: str, *, retryable: bool = True, retry_after: float | None = None) -> None:
        super().__init__(detail)
        self.retryable = retryable
        self.retry_after = retry_after


class Attachment(NamedTuple):
    name: str
    content: bytes


class Message(NamedTuple):
    text: str
    attachment: Attachment | None = None


class Transport(ABC):
    """Parses its address once, so that the address it shows is the one that it sends to."""

    kind: ClassVar[str]
    # How many channels of this kind are sent to at once.
    places: ClassVar[int] = 32
    # A program reads it, so it needs every event and a signature.
    automated: ClassVar[bool] = False

    # The address without its secrets, and a short name for it. Safe for any address, valid or not.
    redacted: str
    label: str
    # Seconds between two messages.
    pause: float = 0

    def __init__(self, address: str, secret: str = "") -> None:
        # Sending changes it when the service says that the chat has moved.
        self.address = address
        # Those of several recipients who have the message already. Sending skips them, and adds to them.
        self.reached: list[str] = []
        self._secret = secret
        self.timeout: float = settings.ALERT_TIMEOUT

    @property
    def description(self) -> str:
        """Where it leads, for a person to read."""
        return self.redacted

    @property
    def destination(self) -> str:
        """Channels with the same destination, such as one chat, get one message at a time between them."""
        return self.address

    @abstractmethod
    def check(self) -> None:
        """Raises BadChannel. Sends nothing."""

    @abstractmethod
    def messages(self, payload: Payload, attachment: Attachment | None = None) -> Sequence[Message]:
        """The same payload always gives the same messages."""

    @abstractmethod
    def send(self, message: Message, delivery_id: str) -> None:
        """Raises SendFailure."""
