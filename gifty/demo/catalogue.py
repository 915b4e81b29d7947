"""The demo's products. Price and stock are a function of the time, so a restart changes nothing."""

import itertools
import random
from dataclasses import dataclass
from decimal import Decimal

CURRENCY = "EUR"
# Each product draws a new offer this often, at a moment of its own.
OFFER_SECONDS = 20 * 60


@dataclass(frozen=True)
class DemoCategory:
    noun: str
    material: str
    lowest_price: int

    @property
    def title(self) -> str:
        return f"{self.noun}s"

    @property
    def slug(self) -> str:
        return self.title.lower()

    @property
    def path(self) -> str:
        return f"/collections/{self.slug}"


@dataclass(frozen=True)
class DemoOffer:
    price: Decimal
    old_price: Decimal | None
    in_stock: bool


@dataclass(frozen=True)
class DemoProduct:
    id: int
    category: DemoCategory
    style: str
    colour: str

    @property
    def title(self) -> str:
        return f"{self.style} {self.category.noun} in {self.colour}"

    @property
    def handle(self) -> str:
        return f"{self.style}-{self.category.noun}-{self.colour}".lower()

    @property
    def path(self) -> str:
        return f"/products/{self.handle}"

    @property
    def picture_path(self) -> str:
        return f"/pictures/{self.handle}"

    @property
    def sku(self) -> str:
        return f"{self.category.noun[:3].upper()}-{self.id}"

    @property
    def brand(self) -> str:
        return MAKERS[self.style]

    @property
    def description(self) -> str:
        return (
            f"A {self.style.lower()} {self.category.noun.lower()} of {self.category.material}, finished in "
            f"{self.colour.lower()}. {self.brand} makes it in small batches, so no two are quite alike."
        )

    @property
    def sizes(self) -> dict[str, int]:
        """Its variants, each with what it costs more than the first."""
        return {}

    def changed_at(self, now: float) -> int:
        """When the offer that holds at `now` was drawn."""
        return int(now) - (int(now) + self.id * 617) % OFFER_SECONDS

    @property
    def usual_price(self) -> Decimal:
        lowest = self.category.lowest_price
        return Decimal(random.Random(self.id).randint(lowest, lowest * 2)) + Decimal("0.90")

    def offer(self, now: float) -> DemoOffer:
        usual = self.usual_price
        luck = random.Random(f"{self.id} {self.changed_at(now)}")
        in_stock = luck.random() > 0.1
        if discount := luck.choice([0, 0, 0, 0, 0, 10, 15, 25]):
            return DemoOffer(round(usual * (100 - discount) / 100, 2), usual, in_stock)
        return DemoOffer(usual, None, in_stock)


CATEGORIES = [
    DemoCategory("Mug", "glazed stoneware", 9),
    DemoCategory("Teapot", "porcelain", 32),
    DemoCategory("Bowl", "glazed stoneware", 14),
    DemoCategory("Vase", "earthenware", 24),
    DemoCategory("Planter", "terracotta", 18),
    DemoCategory("Lamp", "linen and oak", 59),
    DemoCategory("Candle", "soy wax", 12),
    DemoCategory("Cushion", "washed cotton", 22),
]
MAKERS = {
    "Classic": "Alder Works",
    "Striped": "Studio Norra",
    "Dotted": "Pebble Lane",
    "Dipped": "Kiln Nine",
    "Fluted": "Alder Works",
}
COLOURS = {
    "Sage": "#8fae8b",
    "Clay": "#cf7f5f",
    "Ochre": "#dfae4a",
    "Indigo": "#4b5d94",
    "Blush": "#e2a3a3",
    "Teal": "#3f8f91",
    "Plum": "#86587f",
    "Slate": "#66727f",
}
PRODUCTS = [
    DemoProduct(number, category, style, colour)
    for number, (category, style, colour) in enumerate(itertools.product(CATEGORIES, MAKERS, COLOURS), 1001)
]
