"""What a person decides of a pair. The matcher never changes it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from comparison.models import Item, Match, OwnShop
from comparison.updating.changes import queue_products
from comparison.updating.settling import settle
from ingestion.models import Product, Variant

LINKED_BY_HAND = "Linked by hand."


def confirm(match: Match, *, same_pack: bool = False) -> None:
    """Different pack sizes are compared by unit price only, unless `same_pack` says that they are equal."""
    if same_pack:
        match.pack_ratio = None
    _decide(match, Match.State.CONFIRMED)


def reject(match: Match) -> None:
    _decide(match, Match.State.REJECTED)


@transaction.atomic
def undo(match: Match) -> None:
    """Hands the pair back to the matcher."""
    if match.evidence == [LINKED_BY_HAND]:
        match.delete()
    else:
        Match.objects.filter(pk=match.pk).update(state=Match.State.SUGGESTED, decided_at=None)
    _settle(match)
    if match.item_id:
        Item.objects.filter(pk=match.item_id).update(needs_matching=True)
    else:
        queue_products([match.product_id])


@transaction.atomic
def link(ours: Item | Product, product: Product, variant: Variant | None = None) -> Match:
    """Says that the two are the same thing in the same pack. Raises ValidationError."""
    if variant and (variant.product_id != product.pk or isinstance(ours, Product)):
        raise ValidationError({"variant": "Give a variant of this product, and only with an item."})
    if isinstance(ours, Item):
        if OwnShop.objects.filter(provider=product.provider_id).exists():
            raise ValidationError({"product": "This product is in your own shop."})
        sides: dict[str, Any] = {"item": ours, "peer": None, "product": product}
        # A lone variant is the product itself.
        sides["variant"] = variant if product.variant_count > 1 else None
    elif ours.provider_id == product.provider_id:
        raise ValidationError({"product": "Both products are in one shop."})
    else:
        peer, product = sorted((ours, product), key=lambda one: one.provider_id)
        sides = {"item": None, "peer": peer, "product": product, "variant": None}
    new = {"state": Match.State.CONFIRMED, "score": 1, "evidence": [LINKED_BY_HAND]}
    match, _ = Match.objects.get_or_create(**sides, defaults=new)
    confirm(match, same_pack=True)
    return match


@transaction.atomic
def _decide(match: Match, state: Match.State) -> None:
    match.state, match.decided_at = state, timezone.now()
    Match.objects.filter(pk=match.pk).update(
        state=state, decided_at=match.decided_at, pack_ratio=match.pack_ratio
    )
    _settle(match)


def _settle(match: Match) -> None:
    settle([(match.item_id, match.peer_id, match.product_id, match.variant_id)])
