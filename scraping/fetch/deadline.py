"""The one clock of a logical fetch."""

import time


class Deadline:
    __slots__ = ("_end", "seconds")

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def __str__(self) -> str:
        return f"{round(self.seconds, 1):g} s"
