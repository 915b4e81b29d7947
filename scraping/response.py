"""A page as it arrived, from the network or from a file."""

import io
from dataclasses import dataclass, field
from typing import IO

# Set by the browser on an endless list that it left before the end.
PARTIAL_HEADER = "x-gifty-partial"


@dataclass(slots=True)
class Response:
    url: str
    # The whole body, or only its beginning when the rest is in `spool`.
    body: bytes = b""
    status: int = 200
    # Names are lower case.
    headers: dict[str, str] = field(default_factory=dict)
    # A temporary file with the whole of a body that is too big for memory.
    spool: IO[bytes] | None = None

    def open(self) -> IO[bytes]:
        """The whole body, from its start."""
        if self.spool is None:
            return io.BytesIO(self.body)
        self.spool.seek(0)
        return self.spool

    def close(self) -> None:
        if self.spool is not None:
            self.spool.close()
