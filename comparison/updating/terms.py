"""The stored index of terms: who holds each, and how common it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.utils import timezone
from xxhash import xxh3_64_intdigest

from comparison.matcher.candidates import MOST_HOLDERS, CandidateFinder, rarity, terms
from comparison.matcher.traits import Traits
from comparison.models import PendingProduct
from comparison.updating import cursors
from comparison.updating.listings import ShopProduct, load_products
from sources import sql

BATCH = 10_000
# A holder is one number: its shop's id in the high bits and its own id below. Items are shop 0.
SHOP_SHIFT = 40
ITEMS = 0

# A product that has changed may be among a term's holders already. A common term keeps only its count.
_ADD = f"""
INSERT INTO comparison_term AS term
SELECT key, uses, holders::bigint[]
FROM unnest(%(keys)s::bigint[], %(uses)s::int[], string_to_array(%(holders)s, ' '))
    AS given (key, uses, holders)
ON CONFLICT (key) DO UPDATE SET (uses, holders) = (
    SELECT total, CASE WHEN total > {MOST_HOLDERS} THEN '{{}}' ELSE term.holders || new END
    FROM (
        SELECT CASE WHEN term.holders && excluded.holders
            THEN ARRAY(SELECT unnest(excluded.holders) EXCEPT SELECT unnest(term.holders))
            ELSE excluded.holders END AS new
    ) added, LATERAL (
        SELECT term.uses + excluded.uses - cardinality(excluded.holders) + cardinality(new) AS total
    ) counted
) WHERE excluded.uses > {MOST_HOLDERS} OR NOT term.holders @> excluded.holders
"""
_FIND = "SELECT key, {} FROM comparison_term WHERE key = " + sql.any_of("keys")


def index_products() -> bool:
    waiting = PendingProduct.objects.filter(indexed_at=None).order_by("id")
    if not (ids := list(waiting.values_list("id", flat=True)[:BATCH])):
        return False
    add({holder(product.shop, pk): product_terms(product) for pk, product in load_products(ids).items()})
    waiting.filter(id__range=(ids[0], ids[-1])).update(indexed_at=timezone.now())
    # A part batch counts as no work, so that a trickle of products does not keep the other steps waiting.
    return len(ids) == BATCH


def product_terms(product: ShopProduct) -> set[str]:
    return terms(product.traits).union(*map(terms, product.variant_traits.values()))


def holder(shop: int, pk: int) -> int:
    return shop << SHOP_SHIFT | pk


def add(terms_of: Mapping[int, Collection[str]]) -> None:
    holders = defaultdict(list)
    for number, held in terms_of.items():
        for term in held:
            holders[term].append(number)
    keyed = sorted({_key(term): found for term, found in holders.items()}.items())
    sql.run(
        _ADD,
        keys=sql.array(key for key, _ in keyed),
        uses=sql.array(len(found) for _, found in keyed),
        holders=" ".join(sql.array(found if len(found) <= MOST_HOLDERS else ()) for _, found in keyed),
    )
    cursors.write("listings", (cursors.read("listings") or 0) + len(terms_of))


def holders_of(wanted: Iterable[str]) -> dict[str, list[int]]:
    return _find(wanted, "holders")


def rarities_of(listings: Iterable[Traits]) -> dict[str, float]:
    total = cursors.read("listings") or 0
    uses = _find({word for traits in listings for word in traits.words}, "uses")
    return {word: rarity(count, total) for word, count in uses.items()}


def _find(wanted: Iterable[str], column: str) -> dict:
    named = {_key(term): term for term in wanted}
    return {named[key]: value for key, value in sql.run(_FIND.format(column), keys=sql.array(named))}


def _key(term: str) -> int:
    return xxh3_64_intdigest(term.encode()) >> 1


def candidates(
    wanted: Mapping[int, Collection[str]], holders: Mapping[str, Sequence[int]], not_in: Collection[int]
) -> dict[int, dict[int, list[int]]]:
    """For each listing with its terms, the ids worth comparing, by shop."""
    finder = CandidateFinder(holders, lambda number: number >> SHOP_SHIFT, not_in)
    return {
        pk: {
            shop: [number - (shop << SHOP_SHIFT) for number in numbers]
            for shop, numbers in finder.find(held).items()
        }
        for pk, held in wanted.items()
    }
