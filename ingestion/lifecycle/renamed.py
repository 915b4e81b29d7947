"""Products that changed their title and their address at once. The caller holds the run's row lock."""

from collections import defaultdict
from collections.abc import Iterable

from ingestion.ingest import likeness, stored
from ingestion.lifecycle.seen import unseen_products
from ingestion.models import Alias, IdentityReason
from scraping.item import Item
from sources.models import CrawlRun


def follow_renamed(run: CrawlRun, finds: Iterable[Item]) -> None:
    """Gives each unseen product the address of the one find that has its code and its picture."""
    found = defaultdict(list)
    for item in finds:
        if mark := _mark(item):
            found[mark].append(item)
    if not found:
        return
    unseen = defaultdict(list)
    rows = unseen_products(run).values_list("pk", "url", "external_id", "sku", "gtin", "image_url")
    for pk, url, external_id, sku, gtin, image_url in rows.iterator():
        product = Item(url=url, external_id=external_id, sku=sku, gtin=gtin, image_url=image_url)
        if (mark := _mark(product)) and mark in found:
            unseen[mark].append((pk, product))
    rule, aliases = stored.lock(run.provider_id), []
    for mark, [(pk, product), *others] in unseen.items():
        item, *rivals = found[mark]
        if not (others or rivals or likeness.contradict(item, product)):
            url = rule.clean(item.url, run.source.provider.ignored_parameters)
            aliases.append(
                Alias(product_id=pk, url=url, url_key=rule.key(url), reason=IdentityReason.SAME_SKU)
            )
    Alias.objects.bulk_create(aliases, ignore_conflicts=True)


def _mark(item: Item) -> tuple[str, str] | None:
    """The item's code and picture. A code alone is too little: a shirt's colours may share one."""
    code = item.sku or item.gtin
    return (code, picture) if code and (picture := likeness.picture(item)) else None
