"""A Google Merchant feed of 200 MB against a tenth of that, each through a fresh worker, without details."""

import sys

from aiohttp import web

from benchmarks.cluster import Cluster, running_cluster
from benchmarks.command import print_table, scaled, scaled_parser
from benchmarks.crawls import crawl, new_source, seconds_taken
from benchmarks.shop.documents import write_feed
from benchmarks.shop.server import serve
from benchmarks.usage import MB, PeakMemory

FEED_BYTES = 200_000_000


def main() -> None:
    size = scaled(FEED_BYTES, scaled_parser(__doc__).parse_args().scale, least=100_000)
    with running_cluster() as cluster:
        cluster.start("beat")
        rows = [_measure(cluster, part) for part in (size // 10, size)]
    print_table(["Feed", "Products", "Time", "Worker's peak memory"], rows)


def _measure(cluster: Cluster, size: int) -> list[str]:
    path = cluster.folder / "feed.xml"
    site = serve(lambda request: web.FileResponse(path))
    products = write_feed(path, site.url, size)
    source = new_source(f"{site.url}/feed.xml", details="never")
    worker = cluster.start_worker()
    with PeakMemory(worker.pid) as peak:
        runs = crawl(source)
    cluster.stop(worker)
    if (stored := source.provider.products.count()) != products:
        sys.exit(f"{stored:,} of the feed's {products:,} products were stored.")
    return [f"{size / MB:g} MB", f"{products:,}", f"{seconds_taken(runs):.1f} s", f"{peak.megabytes:.0f} MB"]


if __name__ == "__main__":
    main()
