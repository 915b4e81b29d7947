"""What processes use: CPU time and memory."""

import threading
from collections.abc import Collection
from contextlib import suppress
from typing import Self

import psutil

MB = 1e6
SAMPLE_SECONDS = 0.05


def cpu_seconds(pid: int, *, apart_from: Collection[int] = ()) -> float:
    """Of a process and all below it. A child that has exited, such as a backend, counts in its parent."""
    root, total = psutil.Process(pid), 0.0
    for process in [*root.children(recursive=True), root]:
        with suppress(psutil.NoSuchProcess):
            total += 0 if process.pid in apart_from else sum(process.cpu_times()[:4])
    return total


def children_megabytes(pid: int) -> float:
    """Chromium's processes share most of their pages, which are counted once where the system can tell."""
    total = 0
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            memory = child.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total / MB


class PeakMemory:
    """The largest resident size of a process within a `with` block."""

    def __init__(self, pid: int) -> None:
        self.megabytes = 0.0
        self._process = psutil.Process(pid)
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._sample, daemon=True)

    def __enter__(self) -> Self:
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._sampler.join()

    def _sample(self) -> None:
        with suppress(psutil.NoSuchProcess):
            while not self._done.wait(SAMPLE_SECONDS):
                self.megabytes = max(self.megabytes, self._process.memory_info().rss / MB)
