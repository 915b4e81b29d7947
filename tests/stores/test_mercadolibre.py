import json
from decimal import Decimal

import pytest

from scraping.stores import find_store
from tests.stores.reading import offers, read

LIST = "https://listado.mercadolibre.com.mx/taza"
NEXT = "https://listado.mercadolibre.com.mx/hogar/taza_Desde_49_NoIndex_True"
CATALOGUE = "https://www.mercadolibre.com.mx/taza/p/MLM111111"
LISTING = "https://articulo.mercadolibre.com.mx/MLM-333333-jarra-_JM"


def amount(whole, cents="", classes=""):
    return f"""<span class="andes-money-amount {classes}">
    <span class="andes-money-amount__fraction">{whole}</span>
    {cents and f'<span class="andes-money-amount__cents">{cents}</span>'}</span>"""


def card(url, title, current, before=""):
    return f"""<li class="ui-search-layout__item"><a class="poly-component__title" href="{url}">{title}</a>
    {before}<div class="poly-price__current">{current}</div><span>12 x {amount("10", "50")}</span></li>"""


def script(**state):
    data = json.dumps({"appProps": {"pageProps": {"initialState": state}}})
    return f'<script id="__NORDIC_RENDERING_CTX__">_n.ctx.r={data};_n.ctx.l={{}};</script>'


def test_list_gives_its_two_listings_without_the_advert():
    before = amount("1,500", classes="andes-money-amount--previous")
    result = read(
        LIST,
        card("https://click1.mercadolibre.com.mx/mclics/a", "Anuncio", amount("9"))
        + card(f"{CATALOGUE}#position=1&wid=MLM222222", "Taza", amount("1,299"), before)
        + card(LISTING, "Jarra", amount("89", "90"))
        + script(pagination={"next_page": {"url": NEXT, "show": True}}),
    )
    assert offers(result) == [
        ("MLM222222", "Taza", 1299, 1500),
        ("MLM333333", "Jarra", Decimal("89.90"), None),
    ]
    assert (result.products[0].url, result.products[0].currency, result.next_url) == (CATALOGUE, "MXN", NEXT)


def test_last_page_has_no_next():
    pager = '<li class="andes-pagination__button--next"><a href="">Siguiente</a></li>'
    data = script(pagination={"next_page": {"url": NEXT, "show": False}})
    assert read(LIST, card(LISTING, "Jarra", amount("89")) + pager + data).next_url is None


def test_layout_of_2023_gives_its_one_listing():
    result = read(
        "https://listado.mercadolibre.cl/taza",
        f"""<li class="ui-search-layout__item"><a class="ui-search-link" href="{LISTING}">
        <h2 class="ui-search-item__title">Jarra</h2></a>
        <div class="ui-search-price__second-line">{amount("12.990")}</div></li>
        <li class="andes-pagination__button--next"><a href="{NEXT}">Siguiente</a></li>""",
    )
    assert offers(result) == [("MLM333333", "Jarra", 12990, None)]
    assert (result.products[0].currency, result.next_url) == ("CLP", NEXT)


def test_page_without_cards_gives_the_one_listing_in_its_data():
    prices = {"current_price": {"value": 89.9}, "previous_price": {"value": 120}}
    components = [{"type": "title", "title": {"text": "Taza"}}, {"type": "price", "price": prices}]
    metadata = {"id": "MLM222222", "url": CATALOGUE.removeprefix("https://"), "is_pad": "false"}
    advert = metadata | {"id": "MLM999999", "is_pad": "true"}
    results = [{"polycard": {"metadata": one, "components": components}} for one in (advert, metadata)]
    result = read(LIST, script(results=[*results, {"id": "banner"}]))
    assert offers(result) == [("MLM222222", "Taza", Decimal("89.9"), 120)]
    assert result.products[0].url == CATALOGUE


@pytest.mark.parametrize(("url", "expected"), [(LISTING, "MLM333333"), (CATALOGUE, None), (LIST, None)])
def test_id_is_the_listing_and_never_the_shared_catalogue_product(url, expected):
    assert find_store(None, url).product_id(url) == expected
