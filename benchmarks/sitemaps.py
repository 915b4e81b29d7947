"""A set of sitemaps with 500,000 addresses against a tenth of that, each through a fresh worker.

The crawl is followed until every address is in the frontier, and then for a fixed number of product pages.
"""

import sys
import time

from benchmarks.cluster import Cluster, running_cluster, wait_until
from benchmarks.command import print_table, scaled, scaled_parser
from benchmarks.crawls import LONGEST_SECONDS, new_source
from benchmarks.shop.documents import SitemapShop
from benchmarks.shop.server import serve
from benchmarks.usage import PeakMemory
from scraping.urls import page_key

ADDRESSES = 500_000
PRODUCT_PAGES = 2000


def main() -> None:
    scale = scaled_parser(__doc__).parse_args().scale
    size, pages = scaled(ADDRESSES, scale, least=1000), scaled(PRODUCT_PAGES, scale, least=20)
    header = ["Addresses", "Until the frontier is full", f"The next {pages:,} pages", "Worker's peak memory"]
    with running_cluster() as cluster:
        cluster.start("beat")
        print_table(header, [_measure(cluster, addresses, pages) for addresses in (size // 10, size)])


def _measure(cluster: Cluster, addresses: int, pages: int) -> list[str]:
    from sources.models import CrawlRun
    from sources.runs import cancel_run, start_run

    shop = SitemapShop(addresses)
    site = serve(shop.answer)
    shop.publish(site.url)
    source = new_source(f"{site.url}/sitemap.xml", page_budget=2 * ADDRESSES)
    sitemaps = [page_key(site.url + path) for path in shop.sitemaps]
    worker = cluster.start_worker()
    with PeakMemory(worker.pid) as peak:
        run = start_run(source)
        stored = CrawlRun.objects.filter(pk=run.pk)
        read = run.pages.filter(key__in=sitemaps, state="done")
        wait_until(lambda: read.count() == len(sitemaps), LONGEST_SECONDS, pause=0.1)
        full_at, products = time.monotonic(), stored.get().created
        wait_until(stored.filter(created__gte=products + pages).exists, LONGEST_SECONDS, pause=0.1)
        page_seconds = (time.monotonic() - full_at) / (stored.get().created - products)
    cancel_run(run)
    cluster.stop(worker)
    if run.pages.count() != addresses + len(sitemaps) or run.pages_failed:
        sys.exit(f"The frontier has {run.pages.count():,} pages, of which {run.pages_failed} failed.")
    return [
        f"{addresses:,}",
        f"{full_at - site.log[0]:.1f} s",
        f"{1000 * page_seconds:.1f} ms a page",
        f"{peak.megabytes:.0f} MB",
    ]


if __name__ == "__main__":
    main()
