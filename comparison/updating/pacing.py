"""Matching shares its worker's one core with crawls, and gives way to them."""

import time

from comparison.updating import update_once

# Then the next task goes on, so that a stopping worker never waits long.
SECONDS_A_TASK = 10
SHARE_OF_A_BUSY_WORKER = 0.1

_rests_until = 0.0


def update_for_a_while() -> None:
    """Works until nothing is left, another worker is at it, or crawls turn out to want the core."""
    global _rests_until
    deadline = time.monotonic() + SECONDS_A_TASK
    while _rests_until <= time.monotonic() < deadline:
        own_before, all_before = time.thread_time(), time.process_time()
        if not update_once(wait=False):
            return
        own = time.thread_time() - own_before
        if time.process_time() - all_before > 1.5 * own:
            _rests_until = time.monotonic() + own / SHARE_OF_A_BUSY_WORKER
