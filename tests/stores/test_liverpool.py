import json
from decimal import Decimal

from tests.stores.reading import offers, read

LIST = "https://www.liverpool.com.mx/tienda/tazas/cat1"


def card(number, prices):
    return f"""<a data-testid="{number}-card-card-link" href="/tienda/pdp/taza/{number}">
    <h4>Barro</h4><h3>Taza {number}</h3><div data-testid="{number}-price">{prices}</div></a>"""


def amount(whole, cents):
    return f'$<!-- -->{whole}\n<span> <span class="invisible">.</span>{cents}</span>'


def earlier_page(pages):
    records = [
        {"allMeta": {"id": "11", "title": "Taza Azul", "minimumPromoPrice": 99.5, "minimumListPrice": 120}},
        {"allMeta": {"id": 12, "title": "Jarra", "minimumPromoPrice": "300"}},
    ]
    data = {"query": {"data": {"mainContent": {"records": records, "pageInfo": {"noOfPages": pages}}}}}
    return f'<script id="__NEXT_DATA__">{json.dumps(data)}</script>'


def test_current_layout_gives_its_two_cards():
    sale = f"""<p data-testid="original">{amount("1,599", "00")}</p>
    <p data-testid="discounted">{amount("1,279", "20")}</p>"""
    pager = '<input data-testid="plp-page-pagination-input">'
    result = read(f"{LIST}?showPLP", card(11, sale) + card(12, amount("99", "99")) + pager)
    assert offers(result) == [
        ("11", "Taza 11", Decimal("1279.20"), 1599),
        ("12", "Taza 12", Decimal("99.99"), None),
    ]
    assert (result.products[0].brand, result.next_url) == ("Barro", f"{LIST}/page-2?showPLP")


def test_short_page_without_a_pager_is_the_last():
    assert read(LIST, card(11, "$5.00")).next_url is None


def test_earlier_layout_gives_its_two_records():
    result = read(f"{LIST}/page-2", earlier_page(pages="3"))
    assert offers(result) == [("11", "Taza Azul", 99.5, 120), ("12", "Jarra", 300, None)]
    assert result.products[0].url == "https://www.liverpool.com.mx/tienda/pdp/taza-azul/11"
    assert result.next_url == f"{LIST}/page-3"


def test_earlier_layout_stops_at_its_page_count():
    assert read(f"{LIST}/page-3", earlier_page(pages=3)).next_url is None


def test_earlier_layout_without_data_gives_its_one_card():
    html = """<ul class="m-product__listingPlp"><li class="m-product__card" data-prodid="11">
    <a href="/tienda/pdp/taza/11"><h5>Taza</h5><p class="a-card-price">$120<sup>00</sup></p>
    <p class="a-card-discount">$99<sup>99</sup></p></a></li></ul>"""
    assert offers(read(LIST, html)) == [("11", "Taza", Decimal("99.99"), 120)]


def test_carousel_on_a_product_page_is_no_list():
    assert read("https://www.liverpool.com.mx/tienda/pdp/jarra/12?skuid=3", card(11, "$5.00")) is None
