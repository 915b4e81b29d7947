"""The operator's word on a price or on which products are one."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ingestion import changes
from ingestion.ingest import duplicates, stored
from ingestion.ingest.resolve import resolve
from ingestion.ingest.write import write
from ingestion.lifecycle.address_rules import set_address_rule
from ingestion.models import Change, Merge, Product
from sources.models import CrawlRun, ParsingSource


class Refused(Exception):
    """The action cannot be done; the message says why."""


@transaction.atomic
def confirm_prices(
    products: QuerySet[Product], source: ParsingSource | None = None, run: CrawlRun | None = None
) -> int:
    """Stores the prices that were held because they leapt. Returns how many there were."""
    held, count = products.filter(held_since__isnull=False), 0
    for provider_id in sorted(set(held.values_list("provider", flat=True))):
        stored.lock(provider_id)
        waiting = stored.loaded(source, held.filter(provider=provider_id).values_list("pk", flat=True))
        resolve(waiting, timezone.now(), accept_leaps=True)
        write(provider_id, waiting, source, run)
        count += sum(product.held_since is None for product in waiting)
    return count


@transaction.atomic
def strike_price(change: Change) -> None:
    """Takes a wrong price out of the history, so that charts, lowest, highest and alerts ignore it."""
    stored.lock(change.product.provider_id)
    points = Change.objects.price_points().filter(product=change.product_id, price__isnull=False)
    if not (point := points.filter(pk=change.pk).first()):
        raise Refused("This change is not a price in the history.")
    # A product's price and its cheapest variant's are one reading.
    points.filter(at=point.at, price=point.price).update(struck=True)
    changes.announce()
    Change.objects.create(
        product_id=point.product_id,
        variant_id=point.variant_id,
        kind=Change.Kind.CORRECTION,
        old={"struck": None},
        new={"struck": point.pk},
        quiet=True,
    )


@transaction.atomic
def undo_merge(merge: Merge) -> None:
    """Restores the merged product. No evidence will join the two again."""
    rule = stored.lock(merge.product.provider_id)
    merge = Merge.objects.select_related("product").get(pk=merge.pk)
    if merge.undone_at:
        raise Refused("This merge has been undone already.")
    merge.refused, kept_url = True, merge.backup["kept"]["url"]
    weaker = rule.telling_apart([(kept_url, "kept"), (merge.url, "merged")])
    if weaker.key(kept_url) == weaker.key(merge.url):
        raise Refused("The two have one address, so Gifty could not tell them apart.")
    merge.save(update_fields=["refused"])
    if weaker != rule:
        set_address_rule(merge.product.provider_id, weaker, "The operator separated two products.")
        merge = Merge.objects.get(pk=merge.pk)
    if not merge.undone_at:
        duplicates.split(merge, weaker)
