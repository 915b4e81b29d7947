"""Matching shares its worker's one core with crawls, and gives way to them."""

import time

from comparison.updating import update_once

# Then the next task goes on, so that a stopping worker never waits long.
SECONDS_A_TASK = 10
SHARE_OF_A_BUSY_WORKER = 0.1
PAUSE_SECONDS = 0.1
# Of a core. One crawl at full speed leaves nearly half of it, waiting for PostgreSQL.
BUSY_CRAWLS = 0.3

_rests_until = 0.0


def update_for_a_while() -> None:
    """Works until nothing is left, another worker is at it, or crawls turn out to want the core."""
    global _rests_until
    deadline = time.monotonic() + SECONDS_A_TASK
    while _rests_until <= time.monotonic() < deadline:
        before = time.thread_time()
        if not update_once(wait=False):
            return
        if _crawls_want_the_core():
            _rests_until = time.monotonic() + (time.thread_time() - before) / SHARE_OF_A_BUSY_WORKER


def _crawls_want_the_core() -> bool:
    """Seen in a pause, because beside matching a crawl mostly waits for the GIL and looks idle."""
    before = time.process_time()
    time.sleep(PAUSE_SECONDS)
    return time.process_time() - before > BUSY_CRAWLS * PAUSE_SECONDS
