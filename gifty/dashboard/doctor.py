"""The checks behind `gifty doctor`. Each says what it found and, when that is bad, the fix."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, InterfaceError, connection

from crawling.monitoring.cluster import Cluster, redis_error, redis_fault
from gifty.dashboard import database
from scraping.fetch.browser.executable import find_chromium
from scraping.fetch.proxies import redact
from sources.models import Provider

INSTALL_BROWSER = "Run `playwright install chromium`, or set GIFTY_CHROMIUM, then restart the workers."


@dataclass(frozen=True)
class Result:
    part: str
    verdict: Literal["ok", "warn", "fail", "skip"]
    found: str
    fix: str = ""


def examine() -> Iterator[Result]:
    yield from _settings()
    yield (data := _database())
    yield _redis()
    if data.verdict == "ok":
        cluster = Cluster.read()
        yield from _processes(cluster)
        yield _browser(cluster)
    else:
        for part in ("workers", "beat"):
            yield Result(part, "skip", "Heartbeats cannot be read without the database.")
        yield _local_browser(needed=False)


def _settings() -> Iterator[Result]:
    complaints = [message for message in checks.run_checks() if message.level >= checks.WARNING]
    for message in complaints:
        fix = message.hint or "Correct it in the environment and restart."
        yield Result("settings", "fail" if message.is_serious() else "warn", str(message.msg), fix)
    if not complaints:
        yield Result("settings", "ok", "All are valid.")


def _database() -> Result:
    try:
        # A connection of its own says why it failed; the pool only says that it waited.
        with connection.wrap_database_errors:
            parameters = connection.get_connection_params() | {"connect_timeout": database.PATIENCE_SECONDS}
            connection.Database.connect(**parameters).close()  # type: ignore[attr-defined]
        if database.migrations_pending():
            return Result("database", "fail", "Migrations are pending.", "Run `gifty migrate`.")
    except (DatabaseError, InterfaceError) as error:
        cause = redact(str(error)).partition("\n")[0]
        fix = "Start the stack with `gifty up`. With a server of your own, start it or correct DATABASE_URL."
        return Result("database", "fail", f"PostgreSQL does not answer: {cause}", fix)
    return Result("database", "ok", "PostgreSQL answers and is migrated.")


def _redis() -> Result:
    if error := redis_error():
        fault = redis_fault(error)
        return Result("redis", "fail", fault.problem, fault.fix)
    return Result("redis", "ok", "Redis answers.")


def _processes(cluster: Cluster) -> Iterator[Result]:
    if cluster.workers:
        yield Result(
            "workers", "ok", f"{len(cluster.workers)} running, {cluster.busy} of {cluster.slots} slots busy."
        )
    for fault in cluster.faults():
        if fault.part != "redis":
            yield Result(fault.part, "fail", fault.problem, fault.fix)
    if cluster.beats:
        yield Result("beat", "ok", "It is running.")


def _browser(cluster: Cluster) -> Result:
    equipped = sum(worker.has_browser for worker in cluster.workers)
    if equipped:
        return Result("browser", "ok", f"{equipped} of {len(cluster.workers)} workers have Chromium.")
    needed = any(
        provider.uses_browser for provider in Provider.objects.filter(paused=False).select_related("state")
    )
    if cluster.workers:
        return Result("browser", "fail" if needed else "warn", "No worker has Chromium.", INSTALL_BROWSER)
    return _local_browser(needed)


def _local_browser(needed: bool) -> Result:
    if path := find_chromium(settings.CHROMIUM):
        return Result("browser", "ok", f"Chromium is at {path}.")
    found = "Chromium is not installed here, so shops that need JavaScript cannot be read."
    return Result("browser", "fail" if needed else "warn", found, INSTALL_BROWSER)
