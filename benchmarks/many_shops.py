"""One worker process crawling 100 shops for the first time, each at 1 request a second, on default settings.

A list page of 120 KB has 36 new products, and each product's page is read once. So at any time about one shop
in 37 is at its lists and the others are at their product pages. The rates come from the shops' own logs.
"""

import math
import sys
import time
from bisect import bisect_left

from benchmarks.cluster import running_cluster, wait_until
from benchmarks.command import print_table, scaled, scaled_parser
from benchmarks.crawls import new_source
from benchmarks.shop.category import PAGE_SIZE, Category
from benchmarks.shop.list_page import PATH
from benchmarks.shop.server import serve
from benchmarks.usage import PeakMemory, cpu_seconds

SHOPS = 100
RATE = 1
LONGEST_SETTLING_SECONDS = 300
# robots.txt, a short shop's lists and the checks of its layout are start-up.
SETTLING_REQUESTS = 25


def main() -> None:
    parser = scaled_parser(__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="to measure for; default: %(default)s")
    options = parser.parse_args()
    count, requests = scaled(SHOPS, options.scale), RATE * (options.seconds + LONGEST_SETTLING_SECONDS)
    at_lists = math.ceil(count / (PAGE_SIZE + 1))
    pages = [requests] * at_lists + [math.ceil(requests / PAGE_SIZE)] * (count - at_lists)
    sites = [serve(Category(size, first_number=place * 10**5).answer) for place, size in enumerate(pages)]
    with running_cluster() as cluster:
        for site in sites:
            new_source(site.url + PATH, rate=RATE, paused=False)
        worker = cluster.start_worker()
        with PeakMemory(worker.pid) as peak:
            cluster.start("beat")
            wait_until(
                lambda: min(len(site.log) for site in sites) >= SETTLING_REQUESTS, LONGEST_SETTLING_SECONDS
            )
            pids = (worker.pid, cluster.postgres.daemon.pid)
            began, before = time.monotonic(), [cpu_seconds(pid) for pid in pids]
            time.sleep(options.seconds)
            cores = [
                (cpu_seconds(pid) - cpu) / options.seconds for pid, cpu in zip(pids, before, strict=True)
            ]
        _require_no_failure()
    logs = [site.log for site in sites]
    counts = [bisect_left(log, began + options.seconds) - bisect_left(log, began) for log in logs]
    allowed = RATE * options.seconds
    row = {
        "Shops": f"{count}, of them {at_lists} at their lists",
        "Share of the allowed rate": f"{sum(counts) / allowed / len(sites):.1%}",
        f"Requests to one shop in {options.seconds} s": f"{min(counts)} to {max(counts)}",
        "Most in any 10 s": max(most_within(log, 10) for log in logs),
        "Worker's peak memory": f"{peak.megabytes:.0f} MB",
        "Cores: worker, PostgreSQL": f"{cores[0]:.2f}, {cores[1]:.2f}",
    }
    print_table(list(row), [list(row.values())])


def most_within(log: list[float], seconds: float) -> int:
    return max(bisect_left(log, moment + seconds) - place for place, moment in enumerate(log))


def _require_no_failure() -> None:
    from django.db.models import Q

    from sources.models import CrawlRun

    if run := CrawlRun.objects.filter(Q(pages_failed__gt=0) | Q(created=0) | ~Q(state="running")).first():
        sys.exit(f"The crawl of {run.source} is {run.state} with {run.created} products: {run.detail}")


if __name__ == "__main__":
    main()
