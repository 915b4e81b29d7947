"""Whether Gifty's own parts are running. Whether shops answer is a separate matter: see `providers`."""

from dataclasses import dataclass
from datetime import timedelta

import redis
from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from crawling.models import Process
from scraping.fetch.proxies import redact
from sources.models import CrawlRun, Provider

REDIS_PATIENCE_SECONDS = 1
# A process that stopped longer ago than this is no longer news.
REMEMBER_STOPPED = timedelta(minutes=10)


@dataclass(frozen=True)
class Fault:
    part: str
    problem: str
    fix: str


@dataclass(frozen=True)
class Cluster:
    workers: list[Process]
    beats: list[Process]
    stopped: list[Process]
    redis_error: str

    @classmethod
    def read(cls) -> "Cluster":
        alive = list(Process.objects.alive().order_by("name"))
        silent = Process.objects.exclude(pk__in=[process.pk for process in alive])
        return cls(
            workers=[process for process in alive if process.role == Process.Role.WORKER],
            beats=[process for process in alive if process.role == Process.Role.BEAT],
            stopped=list(silent.filter(seen_at__gt=Now() - REMEMBER_STOPPED).order_by("-seen_at")[:5]),
            redis_error=redis_error(),
        )

    @property
    def slots(self) -> int:
        return sum(worker.slots for worker in self.workers)

    @property
    def busy(self) -> int:
        return sum(worker.busy for worker in self.workers)

    @property
    def dispatches(self) -> bool:
        return bool(self.beats) and not self.redis_error

    def queue_fault(self, provider: Provider) -> Fault | None:
        """Why no worker could take this provider's runs, if none could."""
        willing = [worker for worker in self.workers if worker.serves(provider.key)]
        if not willing:
            fix = "Start a worker that is not limited to other shops: gifty worker."
            return Fault("queue", f"No worker serves the queue {provider.queue}.", fix)
        if provider.uses_browser and not any(worker.has_browser for worker in willing):
            fix = "Install Chromium on a worker's machine and restart that worker."
            return Fault("queue", f"No worker with a browser serves the queue {provider.queue}.", fix)
        return None

    def part_faults(self) -> list[Fault]:
        faults = [redis_fault(self.redis_error)] if self.redis_error else []
        if not self.beats:
            faults.append(Fault("beat", "Beat has stopped, so no run starts.", "Start it: gifty beat."))
        if not self.workers:
            problem = "No worker is running, so no queue is served."
            faults.append(Fault("workers", problem, "Start one: gifty worker."))
        return faults

    def faults(self) -> list[Fault]:
        """The parts that are down, and the queues with work that no running worker takes."""
        unserved = filter(None, map(self.queue_fault, _with_work())) if self.workers else []
        return [*self.part_faults(), *unserved]


def redis_error() -> str:
    """Why Redis does not answer; empty when it does."""
    patience = {"socket_timeout": REDIS_PATIENCE_SECONDS, "socket_connect_timeout": REDIS_PATIENCE_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **patience) as client:
            client.ping()
    except (redis.RedisError, OSError, ValueError) as error:
        return f"{redact(str(error)).rstrip('.')}."
    return ""


def redis_fault(error: str) -> Fault:
    fix = "Start Redis, or correct REDIS_URL. Nothing is lost meanwhile."
    return Fault("redis", f"Redis is down, so nothing is crawled. {error}", fix)


def _with_work() -> QuerySet[Provider]:
    runs = CrawlRun.objects.unfinished().filter(provider=OuterRef("pk"), external=False)
    return Provider.objects.filter(Exists(runs), paused=False).select_related("state")
