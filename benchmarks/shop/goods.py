"""Made-up products. A number always gives the same one."""

import random
from dataclasses import dataclass
from decimal import Decimal

STYLES = ["Nordic", "Classic", "Rustic", "Modern", "Handmade", "Vintage", "Everyday", "Artisan", "Café"]
MATERIALS = ["Stoneware", "Porcelain", "Copper", "Oak", "Linen", "Enamel", "Glass", "Cast Iron", "Bamboo"]
THINGS = ["Mug", "Jug", "Bowl", "Teapot", "Platter", "Casserole", "Tray", "Carafe", "Jar", "Cup & Saucer"]
COLOURS = ["Sage", "Ivory", "Slate", "Ochre", "Indigo", "Blush", "Charcoal", "Moss", "Terracotta", "Teal"]
BRANDS = [f"{name} {kind}" for name in ("Alder", "Brook", "Corvin", "Dunmore") for kind in ("Home", "Works")]


@dataclass(slots=True)
class Good:
    number: int
    title: str
    slug: str
    brand: str
    price: Decimal
    old_price: Decimal | None
    in_stock: bool
    rating: float | None
    review_count: int | None

    @property
    def path(self) -> str:
        return f"/products/{self.slug}"

    @property
    def image_path(self) -> str:
        return f"/media/catalog/{self.number % 97}/{self.slug}.jpg"


def make_good(number: int) -> Good:
    chance = random.Random(number)
    words = " ".join(chance.choice(choices) for choices in (STYLES, MATERIALS, THINGS))
    title = f"{words}, {chance.choice(COLOURS)}, {chance.randrange(8, 40)} cm"
    letters = "".join(letter if letter.isascii() and letter.isalnum() else " " for letter in title.lower())
    price = Decimal(chance.randrange(400, 25_000)).scaleb(-2)
    reviewed = chance.random() < 0.7
    return Good(
        number=number,
        title=title,
        slug="-".join([*letters.split(), str(100_000 + number)]),
        brand=chance.choice(BRANDS),
        price=price,
        old_price=price + chance.randrange(2, 9) if chance.random() < 0.2 else None,
        in_stock=chance.random() < 0.9,
        rating=chance.randrange(30, 50) / 10 if reviewed else None,
        review_count=chance.randrange(2, 400) if reviewed else None,
    )
