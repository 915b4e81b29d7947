"""Several shops, each crawled by another route, and the audit of what Gifty made of them."""

import random
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ingestion.models import Change, Product
from sources.models import CrawlRun
from sources.registry import add_source, provider_for
from tests.shop import Shop

CONCURRENCY = 2
RATE_WINDOW_SECONDS = 5
PAGE_SIZE = 25


class WatchedShop:
    def __init__(self, path: str, products: int, rate: float, **source: Any) -> None:
        self.rate = rate
        self.shop = Shop(products, ["mugs"] if path != "/" else ["mugs", "jugs", "plates"], PAGE_SIZE)
        self.shop.etags, self.shop.has_feed = True, "json" in path
        self.changes = Counter((number, "new") for number in self.shop.products)
        self.provider = provider_for(self.shop.url)
        self.provider.rate, self.provider.concurrency = rate, CONCURRENCY
        self.provider.save()
        add_source(self.shop.url + path, **source)

    def change_prices(self, chance: random.Random) -> None:
        for number in chance.sample(sorted(self.shop.products), max(len(self.shop.products) // 20, 1)):
            product = self.shop.products[number]
            product["price"] = str(Decimal(product["price"]) + 1)
            self.changes[number, "price"] += 1

    def problems(self) -> Iterator[str]:
        rows = Product.objects.filter(provider=self.provider).values_list("url", "price", "status")
        stored = Counter((_number(url), str(price), status) for url, price, status in rows)
        true = Counter((number, item["price"], "active") for number, item in self.shop.products.items())
        yield from _differences("products", stored, true)
        # A product page adds to what its list said, which is a change of Gifty's knowledge alone.
        history = Change.objects.filter(product__provider=self.provider).exclude(
            kind__in=["updated", "availability"]
        )
        recorded = Counter((_number(url), kind) for url, kind in history.values_list("product__url", "kind"))
        yield from _differences("changes", recorded, self.changes)
        for run in self.provider.runs.exclude(state=CrawlRun.State.COMPLETE):
            yield f"{run} of {run.source} is {run.state}: {run.reason} {run.detail}"
        # A request that had its turn just before its worker froze goes out late.
        if self.busiest_window() > self.rate * RATE_WINDOW_SECONDS + CONCURRENCY:
            yield f"{self.busiest_window()} requests in {RATE_WINDOW_SECONDS} s at a rate of {self.rate}"

    def busiest_window(self) -> int:
        return self.shop.most_within(RATE_WINDOW_SECONDS)


def open_shops(products: int, seconds: float) -> list[WatchedShop]:
    """Shops with this many products in all, whose rates make one pass take about `seconds`."""

    def shop(path: str, share: float, products_a_page: int, **source: Any) -> WatchedShop:
        count = round(products * share)
        return WatchedShop(path, count, max(count / products_a_page / seconds, 1), **source)

    return [
        shop("/", 0.4, PAGE_SIZE),
        shop("/c/mugs", 0.3, PAGE_SIZE),
        shop("/products.json?limit=250", 0.25, 250),
        shop("/sitemap.xml", 0.03, 1),
        shop("/c/mugs", 0.02, 1, fetch_details=True),
    ]


def _number(url: str) -> int:
    return int(url.rpartition("/")[2])


def _differences(what: str, stored: Counter[Any], true: Counter[Any]) -> Iterator[str]:
    for words, keys in (("missing", true - stored), ("wrong or doubled", stored - true)):
        if keys:
            yield f"{keys.total()} {what} {words}, such as {next(iter(keys))}"
