import random

import pytest

from scraping.extract.grid.cards import read_cards
from scraping.extract.grid.stencil import read_by_stencil
from scraping.extract.page import Page
from scraping.item import Item
from scraping.response import Response
from tests.scraping.lists.pages import (
    CARD,
    GOODS,
    OTHERS,
    SHOP,
    cards,
    goods_of,
    grid,
    read,
)
from tests.scraping.lists.test_grids import DISTRACTIONS, LAYOUTS

WRAPPED = [name for name in LAYOUTS if name not in ("no wrapper", "definition list", "lines")]


@pytest.mark.parametrize("layout", WRAPPED)
def test_derived_selectors_give_the_same_products_as_a_recipe_and_as_the_fast_path(layout):
    frame, card = LAYOUTS[layout]
    selectors = read(frame.format(cards(card)), derive=True).selectors
    later = frame.format(cards(card, OTHERS))
    assert selectors["item"]
    assert read(later, selectors=selectors).products == read(later).products
    assert read(later, recipe=selectors).products == read(later).products


def test_derived_selectors_name_the_fields_and_skip_advertisements():
    advert = CARD.replace('"product"', '"product sponsored"')
    assert read(f'<ul class="products">{cards()}{cards(advert, OTHERS[:1])}</ul>', derive=True).selectors == {
        "item": "ul.products > li.product:not(.sponsored)",
        "url": "a",
        "title": "h3",
        "price": "span.price",
        "image_url": "img",
    }


@pytest.mark.parametrize(
    "later",
    [
        cards(LAYOUTS["only a button links"][1]),
        grid().replace('"product"', '"offer"', 1),
        *(grid() + distraction.format(grid(goods=OTHERS)) for distraction in DISTRACTIONS.values()),
    ],
)
def test_the_fast_path_gives_way_when_a_later_page_differs(later):
    assert goods_of(read(later, selectors=read(grid(), derive=True).selectors)) == GOODS


def random_card(chance, number):
    price = f"{chance.choice([0.5, 9, 99, 999, 12_000]) * chance.uniform(0.5, 1.5):,.2f}"
    name = chance.choice(["Blue Mug", '12" Pan', "Cups &amp; Saucers", "Gift Card $50", "Long na…", "Чашка"])
    before = chance.choice(
        ["", "", "<del>$1,999.00</del>", "<del>$5.00</del>", "<i>Save $3.05</i>", "<i>$70</i>"]
    )
    stock = chance.choice(
        ["In stock", "In stock", "Sold out", "0 in stock", "7 in stock", "Sponsored"][: 5 + (number > 400)]
    )
    image = chance.choice([f"/i/{number}.jpg", f"/i/{number}.jpg", "/i/placeholder.png"])
    about = chance.choice(["Thrown by hand and glazed twice over.", "Fired for two days in a wood kiln."])
    return (
        f'<li class="product post-{number + 100}"><a href="/p/{number}?c=1&amp;d=2"><img src="{image}"></a>'
        f'<p class="brand">Maker {number % 7}</p><h3><a href="/p/{number}?c=1&amp;d=2">{name}</a></h3>'
        f'<p>{about}</p><p class="rating">4.{number % 10} ({number})</p>'
        f"{before}<b>${price}</b><p>{stock}</p></li>"
    )


@pytest.mark.parametrize("seed", range(3))
def test_stencils_read_varied_cards_as_the_full_reader_does(seed):
    chance = random.Random(seed)
    html = "<ul>" + "".join(random_card(chance, number) for number in range(440))
    page = Page(Response(SHOP, html.encode()))
    nodes = page.tree.css("li")
    found = read_by_stencil(page, nodes, f"layout {seed}")
    stencilled = [(node, item) for node, item in zip(nodes, found, strict=True) if isinstance(item, Item)]
    assert len(stencilled) > 20
    for node, item in stencilled:
        assert [item] == [card.item for card in read_cards(page, [[node]])]
