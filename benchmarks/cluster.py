"""Throwaway servers and real Gifty processes, for measurements and for chaos."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from gifty.local import lifeline
from gifty.local.postgres import Postgres
from gifty.local.redis import Redis


class Cluster:
    def __init__(self, folder: Path, *, durable: bool) -> None:
        self.folder = folder
        self.postgres, self.redis = Postgres(folder, durable=durable), Redis(folder)
        self.processes: list[subprocess.Popen[bytes]] = []

    def settings(self, database: str = "gifty") -> dict[str, str]:
        """The variables that put Gifty on these servers and keep it on loopback."""
        return {
            "DJANGO_SETTINGS_MODULE": "gifty.settings",
            "DATABASE_URL": self.postgres.url_of(database),
            "REDIS_URL": self.redis.url,
            "GIFTY_HOME": str(self.folder / "home"),
            "GIFTY_SECRET_KEY": os.urandom(32).hex(),
            "GIFTY_ALLOW_NETWORKS": "127.0.0.0/8",
            "GIFTY_ECB_RATES_URL": "off",
            "GIFTY_CBR_RATES_URL": "off",
        }

    def start(self, role: str, *arguments: str) -> subprocess.Popen[bytes]:
        with (self.folder / f"{role}.log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "gifty", role, *arguments],
                env={**os.environ, lifeline.VARIABLE: "1"},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def start_worker(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Returns once the worker has sent its first heartbeat."""
        from crawling.models import Process

        worker = self.start("worker", *arguments)
        wait_until(Process.objects.filter(name__startswith=f"worker-{worker.pid}@").exists, 120)
        return worker

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        process.terminate()
        process.wait(60)
        self.processes.remove(process)

    def log(self, role: str) -> str:
        return (self.folder / f"{role}.log").read_text(errors="replace")

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.wait()
        self.redis.stop()
        self.postgres.stop()


@contextmanager
def empty_cluster(*, durable: bool = True) -> Iterator[Cluster]:
    """Running servers with nothing in them."""
    # As Ctrl-C does, so that the servers do not outlive a benchmark that is told to end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="gifty-cluster-") as folder:
        cluster = Cluster(Path(folder), durable=durable)
        try:
            cluster.postgres.start()
            cluster.redis.start()
            yield cluster
        finally:
            cluster.close()


@contextmanager
def running_cluster(**environment: str) -> Iterator[Cluster]:
    """Migrated servers, with Django set up on them in this process too. One to a process."""
    with empty_cluster() as cluster:
        os.environ.update(cluster.settings(), **environment)
        if cluster.start("migrate").wait():
            raise RuntimeError(cluster.log("migrate"))
        django.setup()
        yield cluster


def wait_until(condition: Callable[[], object], seconds: float, *, pause: float = 0.2) -> None:
    give_up_at = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"Still waiting after {seconds:g} s.")
        time.sleep(pause)
