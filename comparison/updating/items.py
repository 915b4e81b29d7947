"""Matching items with every rival shop's products and variants."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from comparison.matcher.candidates import terms
from comparison.matcher.contest import MATCHED
from comparison.matcher.features import Pair, compare
from comparison.matcher.text_doubts import SIMILAR_PRICE
from comparison.matcher.traits import Traits
from comparison.matcher.verdicts import judge_shops
from comparison.models import Item, Match, OwnShop
from comparison.updating import terms as index
from comparison.updating.events import record_events
from comparison.updating.listings import item_traits, load_products
from comparison.updating.settling import proposal, replace_proposals

BATCH = 100


def match_items() -> bool:
    # The lock makes an edit wait, so that its call for matching is not lost.
    waiting = Item.objects.filter(needs_matching=True).select_for_update(no_key=True, skip_locked=True)
    if not (items := list(waiting.order_by("id")[:BATCH])):
        return False
    ids = [item.pk for item in items]
    changed = replace_proposals(Q(item__in=ids), _proposals(items))
    # An item that is already undercut when it is first loaded causes no event.
    first_time = [item.pk for item in items if item.matched_at is None]
    record_events(Match.objects.filter(item__in=first_time), silently=True)
    record_events(Match.objects.filter(item__in={*ids, *changed}))
    Item.objects.filter(pk__in=ids).update(needs_matching=False, matched_at=timezone.now())
    return True


def _proposals(items: Sequence[Item]) -> list[Match]:
    ours = {item.pk: item_traits(item) for item in items}
    wanted = {pk: terms(traits) for pk, traits in ours.items()}
    index.add({index.holder(index.ITEMS, pk): held for pk, held in wanted.items()})
    holders = index.holders_of(set().union(*wanted.values()))
    not_rivals = {index.ITEMS, *OwnShop.objects.values_list("provider_id", flat=True)}
    candidates = index.candidates(wanted, holders, not_rivals)
    products = load_products({pk for shops in candidates.values() for ids in shops.values() for pk in ids})
    choices = {
        (pk, shop): {
            (other, variant): traits
            for other in ids
            if other in products
            for variant, traits in products[other].choices_for(ours[pk]).items()
        }
        for pk, shops in candidates.items()
        for shop, ids in shops.items()
    }
    rarities = index.rarities_of(
        [*ours.values(), *(one for found in choices.values() for one in found.values())]
    )
    matched = set(
        Match.objects.filter(item__in=ours, state=MATCHED).values_list("item", "product", "variant")
    )

    def pair_of(pk: int, key: tuple[int, int | None], theirs: Traits) -> Pair:
        pair = compare(ours[pk], theirs, rarities)
        # A rival's sale must undo no match: it is what the user wants to hear of.
        on_sale = (pk, *key) in matched and (pair.price_ratio or 1) >= SIMILAR_PRICE
        return pair._replace(price_ratio=None) if on_sale else pair

    pairs = {
        (pk, shop): {key: pair_of(pk, key, traits) for key, traits in found.items()}
        for (pk, shop), found in choices.items()
    }
    return [
        proposal(verdict, item_id=pk, product_id=product, variant_id=variant)
        for (pk, _), (product, variant), verdict in judge_shops(pairs)
    ]
