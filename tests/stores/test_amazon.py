from decimal import Decimal

import pytest

from scraping.item import Review
from scraping.stores import find_store
from tests.stores.reading import offers, read

SEARCH = "https://www.amazon.com.mx/s?k=taza"
PRODUCT = "https://www.amazon.de/Tasse/dp/B000000001/ref=sr_1_1"
CART = '<input id="add-to-cart-button">'


def amount(text, classes="", attributes=""):
    return f'<span class="a-price {classes}" {attributes}><span class="a-offscreen">{text}</span></span>'


def card(asin, headings, prices):
    return f"""<div data-component-type="s-search-result" data-asin="{asin}">
    <a href="/sspa/click?x=1"><img class="s-image" src="https://img.example/{asin}.jpg"></a>
    <div data-cy="title-recipe">{headings}</div><div data-cy="price-recipe">{prices}</div>
    <div data-cy="secondary-offer-recipe">{amount("$5.00")}</div></div>"""


def product(inside, below=""):
    html = f'<div id="ppd"><span id="productTitle"> Blaue Tasse </span>{inside}</div>{below}'
    [item] = read(PRODUCT, html).products
    return item


def test_search_page_gives_its_three_results():
    struck = amount("$1,500.00", "a-text-price", 'data-a-strike="true"')
    result = read(
        SEARCH,
        f"""<div class="s-main-slot"><div data-asin="B00000000X"><h2>Carousel</h2>{amount("$1.00")}</div>
        {card("B000000001", "<h2>Barro</h2><h2>Taza azul</h2>", amount("$1,299.00") + struck)}
        {card("B000000002", "<h2>Jarra</h2>", amount("$900.00", "a-text-price") + amount("$90.00"))}
        {card("B000000003", "<h2>Plato</h2>", "")}{card("B000000002", "<h2>Jarra</h2>", "")}</div>
        <a class="s-pagination-next" href="/s?k=taza&amp;page=2">Siguiente</a>""",
    )
    assert offers(result) == [
        ("B000000001", "Taza azul", 1299, 1500),
        ("B000000002", "Jarra", 90, None),
        ("B000000003", "Plato", None, None),
    ]
    first = result.products[0]
    assert (first.url, first.brand, first.currency) == (
        "https://www.amazon.com.mx/dp/B000000001",
        "Barro",
        "MXN",
    )
    assert result.next_url == f"{SEARCH}&page=2"


@pytest.mark.parametrize(
    ("ending", "shown", "expected"),
    [
        ("com.br", "R$ 1.299,00", (1299, "BRL")),
        ("co.jp", "￥1,299", (1299, "JPY")),
        ("com", "$1,299.00", (1299, "USD")),
        ("ca", "$1,299.00", (1299, "CAD")),
        ("se", "1 299,00 kr", (1299, "SEK")),
        ("com", "EUR 12.00", (12, "EUR")),
    ],
)
def test_each_country_writes_money_its_own_way(ending, shown, expected):
    html = card("B000000001", "<h2>Mug</h2>", amount(shown)) + '<span class="s-pagination-next">Next</span>'
    result = read(f"https://www.amazon.{ending}/s?k=mug", html)
    assert [(item.price, item.currency) for item in result.products] == [expected]
    assert result.next_url is None


def test_product_page_fills_the_fields():
    item = product(
        f"""<a id="bylineInfo">Besuche den Tonwerk-Store</a><input id="ASIN" value="B000000009">
        <span id="acrPopover"><span class="a-icon-alt">4,6 von 5 Sternen</span></span>
        <span id="acrCustomerReviewText">1.091 Sternebewertungen</span>
        <span class="priceBlockStrikePriceString">9,99 €</span><span id="priceblock_dealprice">8,33 €</span>
        <div id="availability"><span>Auf Lager.</span></div>{CART}
        <img id="landingImage" data-old-hires="https://img.example/big.jpg" src="data:,">
        <ul id="twister"><li data-defaultasin="B000000008"><img alt="Rot"></li></ul>""",
        """<table id="prodDetails"><tr><th>EAN</th><td>&lrm;4006381333931</td></tr></table>
        <div id="productDescription"><p>Aus Ton.</p></div>
        <div data-hook="review"><span class="a-profile-name">A Buyer</span>
        <a data-hook="review-title"><i data-hook="review-star-rating">5,0 von 5</i><span>Gut</span></a>
        <span data-hook="review-body">Hält warm.</span></div>""",
    )
    assert (item.url, item.external_id) == ("https://www.amazon.de/dp/B000000009", "B000000009")
    assert (item.price, item.old_price, item.currency) == (Decimal("8.33"), Decimal("9.99"), "EUR")
    assert (item.brand, item.gtin, item.availability) == ("Tonwerk", "4006381333931", "in_stock")
    assert (item.rating, item.review_count, item.description) == (4.6, 1091, "Aus Ton.")
    assert item.image_url == "https://img.example/big.jpg"
    assert item.reviews == [Review(rating=5, title="Gut", text="Hält warm.")]
    assert [(variant.external_id, variant.title) for variant in item.variants] == [("B000000008", "Rot")]


def test_price_in_pieces_is_read_when_its_spoken_form_is_blank():
    item = product(
        """<span class="a-price priceToPay"><span class="a-offscreen"> </span>
        <span class="a-price-whole">1.299<span>,</span></span><span class="a-price-fraction">50</span>
        <span class="a-price-symbol">€</span></span>"""
    )
    assert item.price == Decimal("1299.50")


def test_unavailable_product_takes_no_price_from_its_neighbours():
    item = product(f'<div id="outOfStock">?</div>{amount("3,00 €", "priceToPay")}', amount("4,00 €"))
    assert (item.sku, item.price, item.availability) == ("B000000001", None, "out_of_stock")


def test_other_pages_are_left_to_automatic_extraction():
    assert read("https://www.amazon.com/gp/help", "<h1>Help</h1>") is None


@pytest.mark.parametrize("path", ["dp/B0AB12CD34", "Mug/dp/B0AB12CD34/ref=x?th=1", "gp/product/B0AB12CD34"])
def test_id_is_the_asin(path):
    assert find_store("amazon", "").product_id(f"https://www.amazon.com/{path}") == "B0AB12CD34"
