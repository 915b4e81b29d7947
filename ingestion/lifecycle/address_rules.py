"""Keeping a shop's rule for what names a product, and its products in step with that rule."""

from collections import defaultdict
from itertools import combinations

import msgspec
from django.db import transaction

from ingestion import signals
from ingestion.ingest import duplicates, likeness, stored
from ingestion.ingest.facts import Facts, decode
from ingestion.models import Alias, Catalogue, IdentityReason, Listing, Merge, Product
from scraping.urls import AddressRule
from sources import sql


def address_rule(provider_id: int) -> AddressRule:
    kept = Catalogue.objects.filter(pk=provider_id).values_list("address_rule", flat=True).first()
    return msgspec.convert(kept or {}, AddressRule)


@transaction.atomic(savepoint=False)
def set_address_rule(provider_id: int, rule: AddressRule, evidence: str) -> AddressRule:
    """Merges the products that the rule joins, and separates those that an earlier one joined wrongly.

    Returns the rule in force: a weaker one if this would join products that are known to differ.
    """
    earlier = stored.lock(provider_id)
    if rule == earlier:
        return rule
    rows = Product.objects.filter(provider=provider_id).values_list("pk", "url", "external_id", "sku", "gtin")
    first = _first_addresses(provider_id, earlier)
    products = {
        pk: Facts(url=first.get(pk, url), external_id=shop_id, sku=sku, gtin=gtin)
        for pk, url, shop_id, sku, gtin in rows
    }
    refused = duplicates.refused_pairs(rows.values_list("pk", flat=True))
    while (weaker := _sparing(rule, products, refused)) != rule:
        rule = weaker
    if rule == earlier:
        return rule
    Catalogue.objects.filter(pk=provider_id).update(
        address_rule=msgspec.to_builtins(rule), rule_evidence=evidence
    )
    joined = []
    for group in _by_key(rule, products):
        # Products with different ids stay apart even at one address, and then the others cannot choose.
        named = [pk for pk in group if products[pk].external_id]
        group = [pk for pk in group if len(named) < 2 or pk not in named]
        joined += [(group[0], pk, IdentityReason.RULE.value) for pk in group[1:]]
    duplicates.fold(provider_id, joined, evidence)
    merges = Merge.objects.filter(product__provider=provider_id, reason=IdentityReason.RULE, undone_at=None)
    wrong = []
    for pk, kept, url, kept_url in merges.order_by("-id").values_list(
        "pk", "product", "url", "backup__kept__url"
    ):
        others = (kept_url, first.get(kept, kept_url))
        if earlier.key(url) in map(earlier.key, others) and rule.key(url) not in map(rule.key, others):
            wrong.append(pk)
    for pk in wrong:
        duplicates.split(Merge.objects.get(pk=pk), rule)
    _rekey(provider_id, earlier, rule, first)
    signals.split.send(Merge, provider_id=provider_id)
    return rule


def _first_addresses(provider_id: int, rule: AddressRule) -> dict[int, str]:
    """For each product that now has its canonical address, the card's address that its key came from."""
    rows = Product.objects.filter(provider=provider_id).values_list("pk", "url", "url_key")
    keys = {pk: key for pk, url, key in rows if key != rule.key(url)}
    listed = Listing.objects.filter(product__in=keys).values_list("product", "data")
    links = ((pk, decode(data).url) for pk, data in listed.iterator())
    return {pk: url for pk, url in links if rule.key(url) == keys[pk]}


def _by_key(rule: AddressRule, products: dict[int, Facts]) -> list[list[int]]:
    groups = defaultdict(list)
    for pk, product in products.items():
        groups[rule.key(product.url)].append(pk)
    return [group for group in groups.values() if len(group) > 1]


def _sparing(rule: AddressRule, products: dict[int, Facts], refused: set[frozenset[int]]) -> AddressRule:
    """The rule, weakened so that it joins no two products that are known to differ."""
    for group in _by_key(rule, products):
        # One of each set of codes is enough, which keeps a group of thousands cheap.
        by_codes = {(products[pk].sku, products[pk].gtin): pk for pk in group if not products[pk].external_id}
        suspects = [
            *combinations(list(by_codes.values())[:20], 2),
            *(pair for pair in refused if pair <= set(group)),
        ]
        for one, other in suspects:
            if frozenset((one, other)) in refused or likeness.contradict(products[one], products[other]):
                rule = rule.telling_apart([(products[one].url, "one"), (products[other].url, "other")])
    return rule


def _rekey(provider_id: int, earlier: AddressRule, rule: AddressRule, first: dict[int, str]) -> None:
    """A key that comes from none of the product's known addresses is left alone."""
    rows = list(
        Product.objects.filter(provider=provider_id).values_list("pk", "url", "url_key", "external_id")
    )
    taken, moves = {(key, external_id) for _, _, key, external_id in rows}, []
    for pk, own_url, key, external_id in rows:
        url = first.get(pk, own_url)
        if key == earlier.key(url) and (place := (rule.key(url), external_id)) not in taken:
            taken.add(place)
            moves.append((pk, place[0]))
    sql.update(Product, ("id", "url_key"), moves)
    aliases = Alias.objects.filter(product__provider=provider_id).exclude(url="")
    kept = {(each.product_id, rule.key(each.url)): each for each in aliases.order_by("-claimed", "-id")}
    aliases.delete()
    for (_, key), alias in kept.items():
        alias.url_key = key
    Alias.objects.bulk_create(kept.values(), batch_size=2000, ignore_conflicts=True)
