"""A worker's threads share one core. Side by side they mostly fight over the GIL, so heavy steps queue."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from scraping.response import Response
from sources.sql import release_connection

# Larger documents do not queue, and a place is lost after this long, so one shop cannot hold up the others.
ORDINARY_BYTES = 1_000_000
LONGEST_TURN_SECONDS = 2.0


class Step:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._lock = threading.Lock()
        self._line: deque[threading.Condition] = deque()
        self._entered_at: dict[threading.Condition, float] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        """First come, first served. Nobody gives up waiting, or under load all would run at once."""
        release_connection()
        with (turn := threading.Condition(self._lock)):
            self._line.append(turn)
            turn.wait_for(lambda: self._line[0] is turn)
            while wait := self._seconds_until_room():
                turn.wait(wait)
            self._entered_at[self._line.popleft()] = time.monotonic()
            self._call_next()
        try:
            yield
        finally:
            with self._lock:
                del self._entered_at[turn]
                self._call_next()

    def has_room(self) -> bool:
        with self._lock:
            return not (self._line or self._seconds_until_room())

    def _call_next(self) -> None:
        if self._line:
            self._line[0].notify()

    def _seconds_until_room(self) -> float:
        latest = list(self._entered_at.values())[-self._at_once :]
        if len(latest) < self._at_once:
            return 0
        return max(latest[0] + LONGEST_TURN_SECONDS - time.monotonic(), 0)


# One at a time also keeps one tree in memory, not 100.
_parsing = Step(1)
# One can run while the other waits for PostgreSQL.
committing = Step(2)


def parsing(response: Response) -> AbstractContextManager[None]:
    is_ordinary = not response.spool and len(response.body) < ORDINARY_BYTES
    return _parsing.entered() if is_ordinary else nullcontext()
