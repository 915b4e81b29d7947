"""Where each watch stands now: its offer, and what keeps its page from being read."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from alerts.models import Watch
from alerts.offers import NoSuchVariant, Offer, variant_meant
from alerts.watches.wishes import meets_target
from ingestion.models import Listing, Product
from scraping.fetch.proxies import redact
from sources.models import CrawlRun, ParsingSource


class WatchStatus(NamedTuple):
    watch: Watch
    # None until the page has been read. The offer is None too while the watched variant is missing.
    product: Product | None
    offer: Offer | None
    # Why the page or the variant cannot be read, or "".
    problem: str

    @property
    def target_met(self) -> bool:
        if not self.offer or self.offer.product.status != Product.Status.ACTIVE:
            return False
        return meets_target(self.watch, self.offer.price, self.offer.product.currency)


def all_watches() -> QuerySet[Watch]:
    """Watches, with the related rows that `add_statuses` reads."""
    return Watch.objects.select_related("channel", "source__provider__state")


def add_statuses(watches: Iterable[Watch]) -> list[Watch]:
    """Sets each one's `status`."""
    watches = list(watches)
    listings = Listing.objects.filter(source__in=[watch.source_id for watch in watches])
    # Where a page has shown several products in turn, the one that it shows now comes last.
    latest_last = listings.order_by("-misses", "observed_at").select_related("product")
    products = {row.source_id: row.product for row in latest_last.prefetch_related("product__variants")}
    for watch in watches:
        watch.status = _status(watch, products.get(watch.page.pk))
    return watches


def was_read(source: ParsingSource) -> bool:
    """Whether its last run found the product."""
    return source.last_state == CrawlRun.State.COMPLETE and any(source.trend[-1:])


def _status(watch: Watch, product: Product | None) -> WatchStatus:
    problem = _source_problem(watch.page)
    if not product:
        return WatchStatus(watch, None, None, problem)
    try:
        variant = variant_meant(list(product.variants.all()), product.url, watch.url, watch.variant)
    except NoSuchVariant:
        return WatchStatus(watch, product, None, problem or "The page does not offer the watched variant.")
    if product.currency and watch.target_currency not in ("", product.currency):
        problem = problem or f"The target is in {watch.target_currency}, and the price in {product.currency}."
    return WatchStatus(watch, product, Offer(product, variant), problem)


def _source_problem(source: ParsingSource) -> str:
    if source.provider.paused:
        return "The shop is paused."
    if source.status == ParsingSource.Status.PAUSED:
        return "The page's source is paused."
    if source.last_state and not was_read(source):
        return redact(source.last_error.removeprefix(f"{source.url}: ")) or "The page shows no product."
    if source.provider.state.cooling_down:
        return "The shop has asked Gifty to stay away for a while."
    return ""
