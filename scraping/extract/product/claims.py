"""What each source says about the product, and the item that is put together from them."""

from typing import Any, NamedTuple

import msgspec

from scraping.extract.markup.variants import default_variant, named_variants
from scraping.item import Item

VISIBLE = "visible page"


class Claim(NamedTuple):
    origin: str
    item: Item
    # The page's address names one variant, and `item` has that variant's price, stock and codes.
    for_variant: bool = False


def claim(origin: str, item: Item, url: str) -> Claim:
    named = named_variants(item.variants, url)
    if not named:
        return Claim(origin, item)
    variant = default_variant(named)
    own = {field: getattr(variant, field) for field in ("price", "availability", "sku")}
    own = {field: value for field, value in own.items() if value}
    # Another variant's barcode or former price would be wrong for this one.
    return Claim(
        origin, msgspec.structs.replace(item, **own, gtin=variant.gtin, old_price=variant.old_price), True
    )


class Draft:
    """An item being filled in, with the origin of each value."""

    def __init__(self, url: str) -> None:
        self.item = Item(url=url)
        self.origins: dict[str, str] = {}

    def lacks(self, field: str) -> bool:
        return field not in self.origins

    def set(self, field: str, value: Any, origin: str) -> None:
        if value or value == 0:
            setattr(self.item, field, value)
            self.origins[field] = origin

    def offer(self, field: str, value: Any, origin: str) -> None:
        """Set the field unless a more trusted source did."""
        if self.lacks(field):
            self.set(field, value, origin)

    def take(self, claims: list[Claim], *fields: str) -> None:
        for source in claims:
            for field in fields:
                self.offer(field, getattr(source.item, field), source.origin)
