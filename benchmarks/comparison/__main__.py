"""CPU time for a list page: Gifty, whole and with no recipe, against batched and tuned Scrapy.

Each round opens a new shop, which every side crawls five times. The sides take turns in a changing order.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from statistics import median
from typing import Any

from benchmarks.cluster import running_cluster
from benchmarks.command import print_table, scaled, scaled_parser
from benchmarks.comparison.sides import Gifty, Scrapy, Side
from benchmarks.shop.category import PAGE_SIZE, Category
from benchmarks.shop.goods import Good
from benchmarks.shop.list_page import PATH
from benchmarks.shop.server import serve

PAGES = 500
WARM_UP_PAGES = 30
GIFTY, BATCHED, TUNED = "Gifty", "Batched Scrapy", "Tuned Scrapy"


@dataclass
class Cost:
    # CPU milliseconds a page, by process.
    parts: dict[str, float]
    rows_written: int
    products_changed: int


Costs = dict[str, dict[str, list[Cost]]]


def main() -> None:
    parser = scaled_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="default: %(default)s")
    options = parser.parse_args()
    pages = scaled(PAGES, options.scale, least=3)
    costs: Costs = defaultdict(lambda: defaultdict(list))
    with running_cluster() as cluster, ExitStack() as cleanup:
        sides = {
            GIFTY: Gifty(cluster),
            BATCHED: Scrapy("batched", cluster.folder / "batched", cleanup),
            TUNED: Scrapy("tuned", cluster.folder / "tuned", cleanup),
        }
        warm_up = serve(Category(min(pages, WARM_UP_PAGES)).answer)
        for side in sides.values():
            side.prepare(warm_up.url + PATH)
            side.crawl()
        for number in range(1, options.rounds + 1):
            shop = Category(pages, first_number=number * pages * PAGE_SIZE)
            _play_round(shop, sides, costs, random.Random(number))
    print(f"{pages} pages of {shop.page_bytes / 1000:.0f} KB. CPU ms a page, median of {options.rounds}.\n")
    _report(costs)


def _play_round(shop: Category, sides: dict[str, Side], costs: Costs, chance: random.Random) -> None:
    site = serve(shop.answer).url
    for scenario, changed in _scenarios(shop, chance):
        on_sale = {_as_stored(good, site) for good in shop.goods}
        for name in chance.sample(list(sides), len(sides)):
            costs[scenario][name].append(_measure(sides[name], site, shop.pages, changed))
            if wrong := sides[name].products(site) ^ on_sale:
                example = sorted(wrong, key=str)[:2]
                sys.exit(f"{scenario}: {name} and the shop differ in {len(wrong)} rows, such as {example}")


def _scenarios(shop: Category, chance: random.Random) -> Iterator[tuple[str, int]]:
    """Sets the shop up for each, and gives the number of products that are new or changed."""
    yield "First crawl", len(shop.goods)
    yield "Re-crawl, the shop answers 304", 0
    shop.validators = False
    yield "Re-crawl, no validators, a new token on every page", 0
    yield "Re-crawl, the same with 2% of prices changed", shop.change_prices(0.02, chance)
    shop.token_in_markup = True
    yield "Re-crawl, no change, the token also in an attribute", 0


def _measure(side: Side, site: str, pages: int, changed: int) -> Cost:
    side.prepare(site + PATH)
    versions, before = side.row_versions(site), side.cpu_seconds()
    side.crawl()
    parts = {part: 1000 * (seconds - before[part]) / pages for part, seconds in side.cpu_seconds().items()}
    return Cost(parts, len(side.row_versions(site) - versions), changed)


def _as_stored(good: Good, site: str) -> tuple[Any, ...]:
    availability = "in_stock" if good.in_stock else "out_of_stock"
    offer = (good.price, good.old_price, "EUR", availability)
    return (
        site + good.path,
        good.title,
        good.brand,
        *offer,
        site + good.image_path,
        good.rating,
        good.review_count,
    )


def _report(costs: Costs) -> None:
    header = ["Crawl", GIFTY, BATCHED, TUNED, "Gifty / batched", "Gifty / tuned", "Product rows Gifty wrote"]
    print_table(header, ([scenario, *_totals(by_side)] for scenario, by_side in costs.items()))
    parts = ["crawler", "PostgreSQL", "Redis", "beat"]
    rows = (
        [scenario, *(f"{median(cost.parts[part] for cost in by_side[GIFTY]):.2f}" for part in parts)]
        for scenario, by_side in costs.items()
    )
    print_table(["Gifty's share", "Worker", *parts[1:]], rows)


def _totals(by_side: dict[str, list[Cost]]) -> list[str]:
    rounds = [[sum(cost.parts.values()) for cost in by_side[name]] for name in (GIFTY, BATCHED, TUNED)]
    gifty, batched, tuned = map(median, rounds)
    ratios = [ours / theirs for ours, theirs in zip(rounds[0], rounds[1], strict=True)]
    against_batched = f"{gifty / batched:.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
    worst = max(by_side[GIFTY], key=lambda cost: cost.rows_written)
    written = f"{worst.rows_written:,} for {worst.products_changed:,} new or changed"
    return [
        *(f"{value:.2f}" for value in (gifty, batched, tuned)),
        against_batched,
        f"{gifty / tuned:.2f}",
        written,
    ]


if __name__ == "__main__":
    main()
