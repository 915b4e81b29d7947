"""A scheduler tick with 100,000 sources against 10,000, at ten sources a shop.

Every source has a finished run. No worker runs: a heartbeat stands in for one, so nothing is fetched.
"""

import random
import sys
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from statistics import median
from typing import Any

from django.db import connection
from django.utils import timezone

from benchmarks.cluster import running_cluster
from benchmarks.command import print_table, scaled, scaled_parser

SOURCES = 100_000
SOURCES_A_SHOP = 10
DUE = 10
SLOTS = 100
TICKS = 40


def main() -> None:
    size = scaled(SOURCES, scaled_parser(__doc__).parse_args().scale, least=10 * SLOTS)
    situations = {
        "No source is due": _with_none_due,
        f"{DUE} sources are due": _with_some_due,
        f"Every source is waiting and {DUE} threads come free": _with_all_waiting,
    }
    columns = []
    with running_cluster():
        for sources in (size // 10, size):
            _grow_to(sources)
            columns.append([measure() for measure in situations.values()])
    print_table(
        ["Tick, median", f"{size // 10:,} sources", f"{size:,} sources", "Ratio"],
        (
            [name, f"{small:.1f} ms", f"{large:.1f} ms", f"{large / small:.2f}"]
            for name, small, large in zip(situations, *columns, strict=True)
        ),
    )


def _with_none_due() -> float:
    return _median_tick(lambda: None, leases=0)


def _with_some_due() -> float:
    from sources.models import ParsingSource

    ids, chance = list(ParsingSource.objects.values_list("pk", flat=True)), random.Random(1)

    def make_due() -> None:
        _finish_runs()
        # One to a shop, since a shop has only two slots.
        due = chance.sample(ids[::SOURCES_A_SHOP], DUE)
        ParsingSource.objects.filter(pk__in=due).update(next_sync_at=timezone.now())

    return _median_tick(make_due, leases=DUE)


def _with_all_waiting() -> float:
    from crawling.models import Lease
    from sources.models import CrawlRun, ParsingSource, Provider

    def free_threads() -> None:
        leases = list(Lease.objects.order_by("expires_at")[:DUE])
        CrawlRun.objects.filter(pk__in=[lease.run_id for lease in leases]).cancel()
        Lease.objects.filter(pk__in=[lease.pk for lease in leases]).delete()
        Lease.objects.update(expires_at=timezone.now() + timedelta(minutes=1))

    _finish_runs()
    _add_runs(ParsingSource.objects.only("provider_id").order_by("?"))
    figure = _median_tick(free_threads, leases=min(SLOTS, 2 * Provider.objects.count()))
    _finish_runs()
    return figure


def _median_tick(prepare: Callable[[], None], *, leases: int) -> float:
    from crawling.models import Lease, Process
    from crawling.tick import tick

    milliseconds = []
    for number in range(TICKS):
        Process(name="stand-in", role=Process.Role.WORKER, slots=SLOTS).report()
        prepare()
        began = time.perf_counter()
        tick()
        milliseconds.append(1000 * (time.perf_counter() - began))
        if number == 0 and (lent := Lease.objects.count()) != leases:
            sys.exit(f"The tick lent {lent} slots instead of {leases}.")
    return median(milliseconds)


def _grow_to(count: int) -> None:
    from sources.models import ParsingSource, Provider

    shops = range(Provider.objects.count(), count // SOURCES_A_SHOP)
    providers = Provider.objects.bulk_create(Provider(key=f"shop{number}.invalid") for number in shops)
    tomorrow = timezone.now() + timedelta(days=1)
    sources = [
        ParsingSource(provider=provider, url=f"https://{provider.key}/{place}", next_sync_at=tomorrow)
        for provider in providers
        for place in range(SOURCES_A_SHOP)
    ]
    for source in sources:
        source.fill_defaults()
    ParsingSource.objects.bulk_create(sources, batch_size=1000)
    _add_runs(sources, state="complete", finished_at=timezone.now())


def _add_runs(sources: Iterable[Any], **fields: Any) -> None:
    from sources.models import CrawlRun

    runs = (CrawlRun(source_id=source.pk, provider_id=source.provider_id, **fields) for source in sources)
    CrawlRun.objects.bulk_create(runs, batch_size=1000)
    # As autovacuum would have by then.
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _finish_runs() -> None:
    from crawling.models import Lease
    from sources.models import CrawlRun

    Lease.objects.all().delete()
    CrawlRun.objects.all().cancel()


if __name__ == "__main__":
    main()
