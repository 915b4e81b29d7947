"""Pages whose plain reading is wrong, and on which only the rest of the page says so."""

import pytest

from tests.scraping.kinds.layouts import CARDS, PAGES, card, cards, item_in, read

SHEET = '<link rel="stylesheet" href="/theme.css">'
SOLD_OUT = '<p class="stock">Sold out</p>'
BUY = "<button>Add to cart</button>"
DEAD = "<button disabled>Add to cart</button>"


@pytest.mark.parametrize("layout", CARDS)
@pytest.mark.parametrize(
    ("head", "ends", "stocks"),
    [
        (SHEET, [SOLD_OUT + BUY] * 2 + [SOLD_OUT + DEAD], [None, None, "out_of_stock"]),
        (SHEET, [SOLD_OUT] * 12, [None] * 12),
        (SHEET, [SOLD_OUT] * 3, ["out_of_stock"] * 3),
        (SHEET, [SOLD_OUT + BUY, BUY, BUY], ["out_of_stock", "in_stock", "in_stock"]),
        ("", [SOLD_OUT] * 12, ["out_of_stock"] * 12),
    ],
)
def test_sold_out_on_every_card_is_doubted_where_an_unread_sheet_may_hide_it(layout, head, ends, stocks):
    grid = "".join(card(layout, f"apron-{n}", f"Apron {n}", more=end) for n, end in enumerate(ends))
    products = read(f"<h1>Aprons</h1><ul>{grid}</ul>", "list", head=head).products
    assert [item.availability for item in products] == stocks


@pytest.mark.parametrize("layout", PAGES)
def test_a_product_pages_sold_out_counts_although_the_shop_takes_orders(layout):
    assert item_in(layout, more=SOLD_OUT, head=SHEET).availability == "out_of_stock"


@pytest.mark.parametrize("layout", PAGES)
def test_a_former_price_is_no_quantity_break(layout):
    price = "<p>Delivery: <b>1-3 days</b></p><p><del>450 kr</del> <strong>320 kr</strong></p>"
    item = item_in(layout, price)
    assert (item.price, item.old_price) == (320, 450)


BRANDED = [
    '<li><a href="/p/{n}0417"><img src="/i/{n}.jpg"><h3>{brand}</h3><p>{name}</p></a><b>$2{n}.00</b></li>',
    '<div><img src="/{n}.jpg"><h2><a href="/i?id={n}">{brand}</a></h2><div>{name}</div><p>$2{n}.00</p></div>',
]
NAMES = ["Trail Running Shoe", "Merino Base Layer", "Packable Rain Jacket", "Folding Camp Stool"]
BRANDS = ["Nordvik", "Alpina Works", "Fjell", "Kestrel"]


def titles(layout, headings, lines=NAMES, filters=""):
    pairs = enumerate(zip(headings, lines, strict=True))
    grid = "".join(layout.format(n=n, brand=brand, name=name) for n, (brand, name) in pairs)
    return [
        item.title
        for item in read(f"<h1>Outdoors</h1><aside>{filters}</aside><ul>{grid}</ul>", "list").products
    ]


@pytest.mark.parametrize("layout", BRANDED)
@pytest.mark.parametrize(
    "entry",
    [
        '<a href="/brands/{n}">{brand}</a>',
        '<a href="?manufacturer={n}">{brand} (7)</a>',
        '<label><input type="checkbox" name="filter.vendor"> {brand}</label>',
    ],
)
def test_heading_that_the_page_lists_as_a_brand_is_no_title(layout, entry):
    filters = "".join(entry.format(n=n, brand=brand) for n, brand in enumerate(BRANDS))
    assert titles(layout, BRANDS, filters=filters) == NAMES


@pytest.mark.parametrize("layout", BRANDED)
def test_repeated_heading_is_joined_to_the_line_that_tells_the_cards_apart(layout):
    brands = [*BRANDS[:3], BRANDS[0]]
    assert titles(layout, brands) == [f"{brand} {name}" for brand, name in zip(brands, NAMES, strict=True)]


@pytest.mark.parametrize("layout", BRANDED)
def test_name_above_a_tagline_stays_the_title(layout):
    assert (
        titles(layout, NAMES, ["Light and quick", "Warm all day", "For wet walks", "Sit anywhere"]) == NAMES
    )


def two_grids(own, other, count, heading="Our buyers fancy these"):
    first = "".join(card(own, f"hat-{n}", f"Felt Hat {n}") for n in range(3))
    second = f"<section><h2>{heading}</h2><ul>{cards(other, 8)}</ul></section>"
    body = f"<h1>Hats</h1>{count}<section><ul>{first}</ul></section>{second}"
    return [item.title for item in read(body, "list").products]


@pytest.mark.parametrize("own", CARDS)
@pytest.mark.parametrize("other", CARDS)
@pytest.mark.parametrize("count", ["<p><b>3</b> products</p>", "<p>Showing 1-3 of 3</p>"])
def test_list_ends_where_the_page_s_count_is_reached(own, other, count):
    assert two_grids(own, other, count) == [f"Felt Hat {n}" for n in range(3)]


@pytest.mark.parametrize("layout", CARDS)
@pytest.mark.parametrize(
    "count", ["", "<p>11 products</p>", "<h2>Felt (3 products)</h2>", "<p>3 products</p>" * 2]
)
def test_section_s_count_does_not_end_the_list(layout, count):
    assert len(two_grids(layout, layout, count, "Linen")) == 11


def some_cards(layout, name, count):
    return "".join(card(layout, f"{name.lower()}-{n}", f"{name} {n}") for n in range(count))


@pytest.mark.parametrize("layout", CARDS)
@pytest.mark.parametrize(
    "page",
    [
        '<div class="a"><div>{side}</div></div><div class="b"><h1>Aprons</h1><ul>{own}</ul></div>',
        '<div><h1>Aprons</h1><ul>{own}</ul></div><section><div class="sideBoxContent">{side}</div></section>',
    ],
)
def test_a_side_column_does_not_outvote_a_short_list(layout, page):
    body = page.format(side=some_cards(layout, "Towel", 5), own=some_cards(layout, "Apron", 2))
    assert [item.title for item in read(body, "list").products] == ["Apron 0", "Apron 1"]


@pytest.mark.parametrize("layout", CARDS)
def test_a_short_list_above_the_pages_heading_is_still_its_list(layout):
    body = f"<ul>{some_cards(layout, 'Apron', 3)}</ul><h1>All about aprons</h1><p>Linen wears well.</p>"
    assert len(read(body, "list").products) == 3
