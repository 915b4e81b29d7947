"""A worker's threads share one core for parsing anyway. Taking turns keeps two trees in memory, not 100."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from scraping.response import Response

# Larger documents take no turn and nobody waits for long, so that one shop cannot hold up the others.
ORDINARY_BYTES = 1_000_000
PATIENCE_SECONDS = 5

_turns = threading.Semaphore(2)


@contextmanager
def turn_to_parse(response: Response) -> Iterator[None]:
    is_ordinary = not response.spool and len(response.body) < ORDINARY_BYTES
    has_turn = is_ordinary and _turns.acquire(timeout=PATIENCE_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turns.release()
