"""Where each item's price stands among its rivals'."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Case, F, OrderBy, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from comparison.matcher.listing import variant_title
from comparison.models import Item, Match
from comparison.offers import Standing, as_offers, home_currency

BATCH = 2000


class Position(models.TextChoices):
    UNDERCUT = "undercut"
    LEVEL = "level"
    CHEAPEST = "cheapest"
    # There is no live offer to compare with, or the item has no price.
    UNMATCHED = "unmatched"


class RivalOffer(NamedTuple):
    match: int
    provider: str
    product: int
    variant: int | None
    title: str | None
    variant_title: str | None
    url: str
    # In the item's currency; None without a rate.
    price: Decimal | None
    currency: str
    shop_price: Decimal | None
    shop_currency: str | None
    standing: str
    last_seen_at: datetime
    pack_ratio: float | None
    map_price: Decimal | None
    image_url: str | None

    @property
    def full_title(self) -> str:
        return variant_title(self.title or self.url, self.variant_title or "")

    @property
    def standing_label(self) -> str:
        return Standing(self.standing).label.capitalize()

    @property
    def is_live(self) -> bool:
        return self.standing == Standing.LIVE

    @property
    def map_breach(self) -> bool:
        return self.is_live and self.price is not None and self.price < (self.map_price or 0)

    @property
    def price_for_our_pack(self) -> Decimal | None:
        return per_our_pack(self.price, self.pack_ratio)


def per_our_pack(price: Decimal | None, pack_ratio: float | None) -> Decimal | None:
    """What our quantity would cost at another pack's price."""
    return round(price / Decimal(pack_ratio), 2) if price and pack_ratio else None


_OFFER_COLUMNS = (
    *("pk", "product__provider__key", "product_id", "variant_id", "product__title", "variant__title"),
    *(Coalesce("variant__url", "product__url"), "price", "currency", "shop_price", "product__currency"),
    *("standing", "last_seen_at", "pack_ratio", "item__map_price"),
    Coalesce("variant__image_url", "product__image_url"),
)


@dataclass
class ComparisonRow:
    item: Item
    currency: str
    # The live ones first, and each kind cheapest first.
    offers: list[RivalOffer]

    @property
    def image_url(self) -> str | None:
        """A spreadsheet seldom has pictures, so a matched product's stands in."""
        return self.item.image_url or next(
            (offer.image_url for offer in self.offers if offer.image_url), None
        )

    @property
    def cheapest(self) -> RivalOffer | None:
        return self.offers[0] if self.offers and self.offers[0].is_live else None

    @property
    def gap(self) -> Decimal | None:
        """How much dearer the item is than its cheapest rival."""
        lowest = self.cheapest and self.cheapest.price
        return self.item.price - lowest if lowest and self.item.price else None

    @property
    def gap_percent(self) -> Decimal | None:
        return None if self.gap is None or not self.item.price else round(100 * self.gap / self.item.price, 1)

    @property
    def position(self) -> str:
        return _position(self.gap)

    @property
    def by_shop(self) -> dict[str, RivalOffer]:
        """Each shop's best offer."""
        return {offer.provider: offer for offer in reversed(self.offers)}

    @property
    def live_prices(self) -> dict[str, Decimal]:
        return {shop: offer.price for shop, offer in self.by_shop.items() if offer.is_live and offer.price}

    @property
    def rank(self) -> int | None:
        """1 if no shop is cheaper."""
        if self.gap is None or not (ours := self.item.price):
            return None
        return 1 + sum(price < ours for price in self.live_prices.values())

    @property
    def sellers(self) -> int:
        return 1 + len(self.live_prices)

    @property
    def margin_percent(self) -> Decimal | None:
        return _margin(self.item.price, self.item.cost)

    @property
    def margin_if_matched_percent(self) -> Decimal | None:
        return _margin(self.cheapest.price, self.item.cost) if self.cheapest else None

    @property
    def breaches(self) -> list[RivalOffer]:
        return [offer for offer in self.offers if offer.map_breach]

    @property
    def is_breached(self) -> bool:
        return bool(self.breaches)


def rows(items: QuerySet[Item] | None = None) -> Iterator[ComparisonRow]:
    rest = (Item.objects.order_by("sku") if items is None else items).iterator(BATCH)
    while batch := list(islice(rest, BATCH)):
        yield from rows_of(batch)


def rows_of(items: Sequence[Item]) -> list[ComparisonRow]:
    offers = defaultdict(list)
    matches = Match.objects.filter(item__in=items)
    for item_id, *values in as_offers(matches).values_list("item", *_OFFER_COLUMNS):
        offers[item_id].append(RivalOffer(*values))
    home = home_currency()
    return [
        ComparisonRow(item, item.currency or home, sorted(offers[item.pk], key=_offer_order))
        for item in items
    ]


def in_position(items: QuerySet[Item], position: str) -> QuerySet[Item]:
    """The items whose `ComparisonRow.position` is this, or with "map_breach" those that have a breach."""
    return _with_lowest(items).filter(_CONDITIONS[position])


def by_gap(items: QuerySet[Item], *, reverse: bool = False) -> QuerySet[Item]:
    """The most deeply undercut first or, reversed, those with most room to raise the price."""
    share = Case(When(price__gt=0, then=F("lowest") / F("price")))
    return _with_lowest(items).order_by(OrderBy(share, descending=reverse, nulls_last=True), "sku")


def position_counts(items: QuerySet[Item] | None = None) -> dict[str, int]:
    """How many items are in each position, and under "map_breach" how many have a breach."""
    counts: Counter[str] = Counter()
    everything = _with_lowest(Item.objects.all() if items is None else items).annotate(rival=F("lowest"))
    for price, map_price, rival in everything.order_by().values_list("price", "map_price", "rival"):
        counts[_position(price - rival if price and rival else None)] += 1
        counts["map_breach"] += bool(rival and map_price and rival < map_price)
    return {name: counts[name] for name in _CONDITIONS}


_CONDITIONS: dict[str, Q] = {
    Position.UNDERCUT.value: Q(lowest__lt=F("price")),
    Position.LEVEL.value: Q(lowest=F("price")),
    Position.CHEAPEST.value: Q(price__gt=0, lowest__gt=F("price")),
    Position.UNMATCHED.value: Q(lowest__isnull=True) | Q(price__isnull=True) | Q(price=0),
    "map_breach": Q(lowest__lt=F("map_price")),
}


def _position(gap: Decimal | None) -> str:
    if gap is None:
        return Position.UNMATCHED.value
    return (Position.UNDERCUT if gap > 0 else Position.CHEAPEST if gap < 0 else Position.LEVEL).value


def _with_lowest(items: QuerySet[Item]) -> QuerySet[Any]:
    live = as_offers(Match.objects.filter(item=OuterRef("pk"))).filter(standing=Standing.LIVE)
    return items.alias(lowest=Subquery(live.order_by("price").values("price")[:1]))


def _offer_order(offer: RivalOffer) -> tuple[Any, ...]:
    return Standing.values.index(offer.standing), offer.price or offer.shop_price or 0, offer.provider


def _margin(price: Decimal | None, cost: Decimal | None) -> Decimal | None:
    return round(100 * (price - cost) / price, 1) if price and cost is not None else None
