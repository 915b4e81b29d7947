"""A supervised role ends when its supervisor does, even when that was killed outright."""

import os
import signal
import threading

VARIABLE = "GIFTY_SUPERVISED"


def follow_parent() -> None:
    """The supervisor holds the other end of standard input, which the kernel closes when it dies."""
    if os.environ.pop(VARIABLE, None):
        threading.Thread(target=_stop_at_end_of_input, name="lifeline", daemon=True).start()


def _stop_at_end_of_input() -> None:
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
