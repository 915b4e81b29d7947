import json
from urllib.parse import urljoin
from xml.etree import ElementTree

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from gifty.demo import BlockingShop, ScriptedShop, Shop, serve
from gifty.demo.catalogue import OFFER_SECONDS, PRODUCTS
from gifty.demo.pictures import picture
from scraping.extract import extract
from scraping.response import Response

NOW = 1_800_000_000
CLIENT = httpx.Client(trust_env=False, headers={"Connection": "close"})


def get(url):
    return CLIENT.get(url)


def read(url):
    reply = get(url)
    return extract(
        Response(url=url, status=reply.status_code, headers=dict(reply.headers), body=reply.content)
    )


def pages_from(url):
    while url:
        page = read(url)
        yield page
        url = page.next_url


def assert_as_offered(items):
    for item in items:
        product = next(one for one in PRODUCTS if item.url.endswith(one.path))
        offer = product.offer(NOW)
        assert (item.title, item.price, item.availability == "in_stock") == (
            product.title,
            offer.price,
            offer.in_stock,
        )


@pytest.fixture
def shop():
    with serve(Shop(clock=lambda: NOW)) as url:
        yield url


def test_categories_lead_to_every_product(shop):
    items = [item for link in read(shop).links for page in pages_from(link.url) for item in page.products]
    assert sorted(item.url for item in items) == sorted(shop + product.path for product in PRODUCTS)
    assert_as_offered(items)


def test_feed_holds_every_product(shop):
    items = [item for page in pages_from(read(shop).feed_url) for item in page.products]
    assert len({item.url for item in items}) == len(PRODUCTS)
    assert_as_offered(items)


def test_sitemap_in_robots_lists_every_product_page(shop):
    links = read(get(f"{shop}/robots.txt").text.split("Sitemap:")[1].strip()).links
    assert len({link.url for link in links}) == len(PRODUCTS)
    assert_as_offered([read(link.url).products[0] for link in links[::40]])


def test_product_page_marks_its_offer_up_as_schema_org_does(shop):
    script = LexborHTMLParser(get(shop + PRODUCTS[0].path).text).css_first('[type="application/ld+json"]')
    markup = json.loads(script.text())
    assert (markup["@type"], markup["offers"]["@type"]) == ("Product", "Offer")


def test_ways_that_are_turned_off_leave_no_trace():
    with serve(Shop(feed=False, categories=False, sitemap=False)) as url:
        home = read(url)
        assert (home.feed_url, list(home.links)) == (None, [])
        assert "Sitemap" not in get(f"{url}/robots.txt").text
        paths = ["/products.json", "/collections/mugs", "/sitemap.xml"]
        assert {get(urljoin(url, path)).status_code for path in paths} == {404}


def test_some_prices_and_stock_change_each_minute_but_not_all():
    offers = [(product.offer(NOW), product.offer(NOW + 60)) for product in PRODUCTS]
    assert 0 < sum(before.price != after.price for before, after in offers) < len(PRODUCTS) / 10
    assert any(item.offer(NOW).in_stock != item.offer(NOW + OFFER_SECONDS).in_stock for item in PRODUCTS)


def test_every_product_has_a_well_formed_picture_of_its_own():
    pictures = {picture(product) for product in PRODUCTS}
    assert len(pictures) == len(PRODUCTS)
    assert {ElementTree.fromstring(svg).tag for svg in pictures} == {"{http://www.w3.org/2000/svg}svg"}


def test_awkward_shops_are_recognised_for_what_they_are():
    with serve(BlockingShop()) as blocking, serve(ScriptedShop()) as scripted:
        assert read(blocking).blocked
        assert read(f"{scripted}/outlet").needs_browser
