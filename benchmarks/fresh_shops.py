"""One worker refreshing 1,000 shops of 2 list pages every 5 minutes, each at 1 request a second.

Between two refreshes 1% of the prices change. The checks are on. Details are off, since reading 72,000
product pages once would only delay the start.
"""

import random
import resource
import sys
import time
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from django.utils import timezone

from benchmarks.cluster import running_cluster, wait_until
from benchmarks.command import print_table, scaled, scaled_parser
from benchmarks.crawls import new_source
from benchmarks.shop.category import Category
from benchmarks.shop.list_page import PATH
from benchmarks.shop.server import serve
from benchmarks.usage import PeakMemory, cpu_seconds

SHOPS = 1000
PAGES = 2
ROUNDS = 2
LONGEST_SECONDS = 3600


def main() -> None:
    parser = scaled_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=5, help="between refreshes; default: %(default)s")
    options = parser.parse_args()
    interval, chance = timedelta(minutes=options.minutes), random.Random(1)
    # Each shop is a listening socket of this process.
    resource.setrlimit(resource.RLIMIT_NOFILE, (4 * SHOPS, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    shops = [Category(PAGES, first_number=place * 1000) for place in range(scaled(SHOPS, options.scale))]
    with running_cluster() as cluster:
        for shop in shops:
            url = serve(shop.answer).url + PATH
            new_source(url, rate=1, paused=False, details="never", refresh_interval=options.minutes / 60)
        worker = cluster.start_worker()
        with PeakMemory(worker.pid) as peak:
            cluster.start("beat")
            first_crawl = _wait_for_every_shop(timezone.now())
            pids = (worker.pid, cluster.postgres.daemon.pid)
            began, before = timezone.now(), [cpu_seconds(pid) for pid in pids]
            for _ in range(ROUNDS):
                for shop in shops:
                    shop.change_prices(0.01, chance)
                _wait_for_every_shop(timezone.now())
                _require_true_prices(shops)
            seconds = (timezone.now() - began).total_seconds()
            cores = [(cpu_seconds(pid) - cpu) / seconds for pid, cpu in zip(pids, before, strict=True)]
        delays = [gap - interval.total_seconds() for gap in _gaps(began)]
    row = {
        "Shops": f"{len(shops):,}",
        "First crawl": f"{first_crawl:.0f} s",
        "A refresh ends after it is due: median, longest": f"{median(delays):.0f} s, {max(delays):.0f} s",
        "Worker's peak memory": f"{peak.megabytes:.0f} MB",
        "Cores: worker, PostgreSQL": f"{cores[0]:.2f}, {cores[1]:.2f}",
    }
    print_table(list(row), [list(row.values())])


def _wait_for_every_shop(since: datetime) -> float:
    """Until each has finished a run that began since then. Returns the seconds that it took."""
    from sources.models import CrawlRun, ParsingSource

    began, runs = time.monotonic(), CrawlRun.objects.filter(started_at__gt=since, finished_at__isnull=False)
    waiting = ParsingSource.objects.exclude(pk__in=runs.values("source"))
    wait_until(lambda: not waiting.exists(), LONGEST_SECONDS, pause=2)
    if run := runs.exclude(state=CrawlRun.State.COMPLETE).first():
        sys.exit(f"The crawl of {run.source} is {run.state}: {run.reason} {run.detail}")
    return time.monotonic() - began


def _require_true_prices(shops: list[Category]) -> None:
    from ingestion.models import Product

    true = {good.slug: good.price for shop in shops for good in shop.goods}
    stored = {url.rpartition("/")[2]: price for url, price in Product.objects.values_list("url", "price")}
    if stored != true:
        sys.exit(f"{len(true.items() - stored.items())} of {len(true)} prices are wrong or missing.")


def _gaps(since: datetime) -> list[float]:
    """Seconds from the end of a shop's run to the end of its next."""
    from sources.models import CrawlRun

    ends = (
        CrawlRun.objects.exclude(finished_at=None)
        .order_by("source", "pk")
        .values_list("source", "finished_at")
    )
    return [
        (end - earlier).total_seconds()
        for (shop, earlier), (same, end) in pairwise(ends)
        if shop == same and end > since
    ]


if __name__ == "__main__":
    main()
