"""Matching new and changed products: with other shops' products, and with the items that they may be."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import Count, Min, Q, QuerySet

from comparison.matcher.features import compare
from comparison.matcher.verdicts import judge_shops, turned
from comparison.models import Item, Match, PendingProduct
from comparison.updating import terms as index
from comparison.updating.listings import ShopProduct, item_traits, load_products
from comparison.updating.settling import proposal, replace_proposals

BATCH = 250

# For each product, the ids worth comparing, by shop.
Candidates = Mapping[int, dict[int, list[int]]]


def match_products(*, for_items_only: bool = False) -> bool:
    """The newest come first, so that a first load of millions holds up no new arrival."""
    waiting = PendingProduct.objects.filter(indexed_at__isnull=False)
    if _rematch_all_items(waiting):
        return True
    if for_items_only:
        if not (oldest := Item.objects.aggregate(oldest=Min("matched_at"))["oldest"]):
            return False
        waiting = waiting.filter(indexed_at__gte=oldest)
    indexed_at: dict[int, Any] = dict(waiting.order_by("-id").values_list("id", "indexed_at")[:BATCH])
    if not indexed_at:
        return False
    products = load_products(indexed_at)
    candidates = _candidates(products)
    _queue_items(products, {pk: shops.pop(index.ITEMS, []) for pk, shops in candidates.items()}, indexed_at)
    touches = Q(product__in=indexed_at, item=None) | Q(peer__in=indexed_at)
    replace_proposals(touches, _proposals(products, candidates), regroup=indexed_at)
    PendingProduct.objects.filter(id__in=indexed_at).delete()
    return True


def _candidates(products: Mapping[int, ShopProduct]) -> Candidates:
    wanted = {pk: index.product_terms(product) for pk, product in products.items()}
    holders = index.holders_of(set().union(*wanted.values()))
    found = {}
    for shop in {product.shop for product in products.values()}:
        own = {pk: held for pk, held in wanted.items() if products[pk].shop == shop}
        found.update(index.candidates(own, holders, [shop]))
    return {pk: found[pk] for pk in products}


def _rematch_all_items(waiting: QuerySet[PendingProduct]) -> bool:
    """After a large crawl, asking each item is quicker than asking each new product."""
    items = Item.objects.aggregate(count=Count("id"), oldest=Min("matched_at"))
    least = max(items["count"], BATCH)
    if not items["oldest"] or not waiting.filter(indexed_at__gte=items["oldest"])[least:].exists():
        return False
    Item.objects.update(needs_matching=True)
    return True


def _queue_items(
    products: Mapping[int, ShopProduct],
    candidates: Mapping[int, list[int]],
    indexed_at: Mapping[int, datetime],
) -> None:
    """Queues the items that may match these products or are paired with them, unless compared since."""
    items = Item.objects.filter(needs_matching=False).in_bulk(
        {pk for ids in candidates.values() for pk in ids}
    )
    unmet = {
        product: [pk for pk in ids if pk in items and _before(items[pk].matched_at, indexed_at[product])]
        for product, ids in candidates.items()
    }
    ours = {pk: item_traits(items[pk]) for pk in {pk for ids in unmet.values() for pk in ids}}
    rarities = index.rarities_of([*ours.values(), *(product.traits for product in products.values())])
    pairs = {
        (pk, product): {
            variant: compare(ours[pk], traits, rarities)
            for variant, traits in products[product].choices_for(ours[pk]).items()
        }
        for product, ids in unmet.items()
        for pk in ids
    }
    again = {pk for (pk, _), _, _ in judge_shops(pairs)}
    paired = Match.objects.filter(product__in=indexed_at, item__isnull=False)
    for pk, product, matched_at in paired.values_list("item", "product", "item__matched_at"):
        if _before(matched_at, indexed_at[product]):
            again.add(pk)
    Item.objects.filter(pk__in=again).update(needs_matching=True)


def _before(matched_at: datetime | None, indexed_at: datetime) -> bool:
    return matched_at is None or matched_at <= indexed_at


def _proposals(products: Mapping[int, ShopProduct], candidates: Candidates) -> list[Match]:
    others = {pk for shops in candidates.values() for ids in shops.values() for pk in ids}
    known = {**products, **load_products(others - products.keys())}
    rarities = index.rarities_of(product.traits for product in known.values())
    pairs = {
        (pk, shop): {
            other: compare(known[pk].traits, known[other].traits, rarities) for other in ids if other in known
        }
        for pk, shops in candidates.items()
        for shop, ids in shops.items()
    }
    proposals: dict[tuple[int, int], Match] = {}
    for (pk, shop), other, verdict in judge_shops(pairs):
        if known[pk].shop > shop:
            pk, other, verdict = other, pk, turned(verdict, rarities)
        if (pk, other) not in proposals or verdict.doubts:
            proposals[pk, other] = proposal(verdict, peer_id=pk, product_id=other)
    return list(proposals.values())
