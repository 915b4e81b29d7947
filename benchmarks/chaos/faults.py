"""The things that go wrong."""

import random
import signal
import threading
from collections.abc import Callable, Iterator

import redis

from benchmarks.cluster import Cluster

WORKERS = 2


class Faults:
    def __init__(self, cluster: Cluster, chance: random.Random, lease_seconds: float) -> None:
        self._cluster, self._chance, self._lease_seconds = cluster, chance, lease_seconds
        self._workers = [cluster.start("worker") for _ in range(WORKERS)]
        self._beat = cluster.start("beat")

    def __iter__(self) -> Iterator[Callable[[], None]]:
        """Every kind once, in a new order each time round."""
        kinds = [
            self.kill_worker,
            self.kill_beat,
            self.freeze_worker,
            self.empty_redis,
            self.restart_redis,
            self.restart_postgres,
            self.stop_worker,
        ]
        while True:
            yield from self._chance.sample(kinds, len(kinds))

    def kill_worker(self) -> None:
        self._replace_worker(signal.SIGKILL)

    def stop_worker(self) -> None:
        self._replace_worker(signal.SIGTERM)

    def kill_beat(self) -> None:
        self._beat.kill()
        self._beat.wait()
        self._beat = self._cluster.start("beat")

    def freeze_worker(self) -> None:
        """For longer than its leases last, so that it wakes with work that has gone to another."""
        worker = self._chance.choice(self._workers)
        worker.send_signal(signal.SIGSTOP)
        waking = threading.Timer(self._lease_seconds + 3, worker.send_signal, [signal.SIGCONT])
        waking.daemon = True
        waking.start()

    def empty_redis(self) -> None:
        with redis.Redis.from_url(self._cluster.redis.url) as client:
            client.flushall()

    def restart_redis(self) -> None:
        self._cluster.redis.daemon.kill()
        self._cluster.redis.start(keep_port=True)

    def restart_postgres(self) -> None:
        """As a crash: SIGQUIT makes it stop without a checkpoint, and recover at the next start."""
        postgres = self._cluster.postgres
        postgres.daemon.ask_to_stop(signal.SIGQUIT)
        postgres.daemon.wait(30)
        postgres.start(keep_port=True)

    def revive(self) -> list[str]:
        """Restarts, as a supervisor would, what has stopped by itself, and names it."""
        stopped = []
        for index, worker in enumerate(self._workers):
            if worker.poll() is not None:
                self._workers[index] = self._cluster.start("worker")
                stopped.append("worker")
        if self._beat.poll() is not None:
            self._beat = self._cluster.start("beat")
            stopped.append("beat")
        return stopped

    def _replace_worker(self, ending: int) -> None:
        index = self._chance.randrange(WORKERS)
        self._workers[index].send_signal(ending)
        self._workers[index] = self._cluster.start("worker")
