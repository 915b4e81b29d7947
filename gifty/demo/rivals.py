"""Rival shops that sell the demo's products under other names, among near twins, and our own catalogue."""

import csv
import io
import random
from dataclasses import dataclass
from decimal import Decimal

from gifty.demo.catalogue import CURRENCY, PRODUCTS, DemoOffer, DemoProduct

# Every category, in varied styles and colours.
OURS = PRODUCTS[1::11]
# A rival's id for a product is the demo shop's plus a multiple of this.
_ID_STEP = 10_000
# The rivals sell these in several sizes. We sell the first.
SIZES = {"Cushion": {"40 cm": 0, "50 cm": 6, "60 cm": 14}, "Planter": {"14 cm": 0, "22 cm": 9}}


@dataclass(frozen=True)
class RivalProduct(DemoProduct):
    """`wording` is the shop's title for it, with fields such as {colour}."""

    wording: str
    # Its price as a share of the usual one.
    factor: float
    twin: str = ""

    @property
    def title(self) -> str:
        noun = self.category.noun
        return self.wording.format(brand=self.brand, style=self.style, noun=noun, colour=self.colour)

    @property
    def handle(self) -> str:
        return f"{super().handle}-{self.twin}".removesuffix("-")

    @property
    def sizes(self) -> dict[str, int]:
        return SIZES.get(self.category.noun, {})

    @property
    def usual_price(self) -> Decimal:
        original = DemoProduct(self.id % _ID_STEP, self.category, self.style, self.colour)
        return int(original.usual_price * Decimal(self.factor)) + Decimal("0.95")

    def offer(self, now: float) -> DemoOffer:
        """A rival has fewer sales than the demo shop, so that positions hold for a while."""
        offer = super().offer(now)
        return offer if self.id % 3 == 0 else DemoOffer(self.usual_price, None, offer.in_stock)


def rival_products(number: int, wording: str, twins: dict[str, tuple[str, float]]) -> list[DemoProduct]:
    """Most of our items, each in a second colour too, and now and then one of the `twins`."""
    luck = random.Random(number)
    products: list[DemoProduct] = []

    def add(product: DemoProduct, words: str, factor: float, twin: str = "") -> None:
        own_id = product.id + _ID_STEP * (number * 10 + [*twins, ""].index(twin))
        products.append(
            RivalProduct(own_id, product.category, product.style, product.colour, words, factor, twin)
        )

    for place, product in enumerate(OURS):
        if luck.random() < 0.85:
            # Now and then below our minimum advertised price.
            add(product, wording, luck.uniform(0.92, 1.25) * (0.72 if place % 13 == 3 * number else 1))
        add(PRODUCTS[PRODUCTS.index(product) - 1], wording, luck.uniform(0.8, 1.1))
        if place % 4 == number:
            twin = luck.choice(list(twins))
            add(product, *twins[twin], twin)
    return products


HEARTH = rival_products(
    1,
    "{brand} {style} {noun}, {colour}",
    {
        "set": ("{brand} {style} {noun}, {colour}, Set of 4", 3.4),
        "mini": ("{brand} {style} Mini {noun}, {colour}", 0.6),
    },
)
BARN = rival_products(
    2,
    "{noun} {colour} {style} by {brand}",
    {
        "open-box": ("{noun} {colour} {style} by {brand} (open box)", 0.55),
        "pair": ("{noun} {colour} {style} by {brand} 2-pack", 1.7),
    },
)


def own_catalogue(pictures_at: str) -> bytes:
    """As a shopkeeper's spreadsheet would have it."""
    file = io.StringIO()
    writer = csv.writer(file, delimiter=";")
    writer.writerow(
        ["Article no.", "Name", "Brand", "Category", f"Price ({CURRENCY})", "Cost", "MAP", "Image"]
    )
    for product in OURS:
        usual = product.usual_price
        price = usual - random.Random(f"own {product.id}").choice([0, 0, 1, 2, 3, -1])
        noun = product.category.noun
        name = " ".join([product.style, product.colour, noun, *list(SIZES.get(noun, ()))[:1]])
        cost = usual * random.Random(f"cost {product.id}").randint(48, 72) / 100
        amounts = (f"{amount:.2f}" for amount in (price, cost, int(usual * Decimal("0.84"))))
        picture = pictures_at + product.picture_path
        writer.writerow([f"OWN-{product.id}", name, product.brand, product.category.title, *amounts, picture])
    return file.getvalue().encode()
