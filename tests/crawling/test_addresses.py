"""One product behind several addresses."""

import pytest

from ingestion.models import Product
from tests.shop import Reply


def name_canonical(shop, number, path):
    link = f'<link rel="canonical" href="{shop.url}{path}"></head>'
    shop.replies[f"/p/{number}"] = Reply(shop.product_page(number).body.replace("</head>", link))


def move(shop, number, path):
    shop.replies[f"/p/{number}"] = Reply("", 301, {"Location": path})
    shop.replies[path] = lambda visit: shop.product_page(number)


@pytest.mark.parametrize("readdress", [name_canonical, move])
def test_a_card_and_its_page_at_another_address_are_one_product(crawler, shop, readdress):
    readdress(shop, 1, "/mug-one")
    shop.replies["/mug-one"] = shop.product_page(1)
    crawler.crawl(crawler.add(f"{shop.url}/c/mugs", fetch_details=True))
    crawler.crawl(crawler.add(f"{shop.url}/mug-one"))
    assert Product.objects.count() == Product.objects.exclude(description=None).count() == 12


@pytest.mark.parametrize("readdress", [name_canonical, move])
@pytest.mark.parametrize("paths", [("/c/mugs", "/p/1"), ("/p/1", "/c/mugs")])
def test_a_watched_page_joins_its_card_in_either_order(crawler, shop, readdress, paths):
    readdress(shop, 1, "/mug-one")
    for path in paths:
        crawler.crawl(crawler.add(shop.url + path))
    assert Product.objects.count() == 12


def test_a_product_that_moves_keeps_its_history(crawler, shop):
    source = crawler.add(f"{shop.url}/p/1")
    crawler.crawl(source)
    move(shop, 1, "/mug-one")
    shop.products[1]["price"] = "5.00"
    assert crawler.crawl(source).state == "complete"
    product = Product.objects.get()
    assert (product.url, str(product.price)) == (f"{shop.url}/mug-one", "5.00")


def test_cards_that_share_a_canonical_page_keep_their_own_prices(crawler, shop):
    for number in (1, 2):
        name_canonical(shop, number, "/mug-in-all-colours")
    crawler.crawl(crawler.add(f"{shop.url}/c/mugs", fetch_details=True))
    stored = {product.url: str(product.price) for product in Product.objects.all()}
    assert stored == {f"{shop.url}/p/{number}": item["price"] for number, item in shop.products.items()}


def test_a_redirect_to_another_known_product_merges_nothing(crawler, shop):
    source = crawler.add(f"{shop.url}/sitemap.xml")
    crawler.crawl(source)
    shop.replies["/p/1"] = Reply("", 302, {"Location": "/p/2"})
    crawler.crawl(source)
    assert list(Product.objects.exclude(status="active").values_list("title", "status")) == [
        ("Mug 1", "on_hold")
    ]


@pytest.mark.parametrize(
    "link",
    ["/mug?position={place}&queryID=a{place}", "/index.php?route=product/product&path={place}&product_id=7"],
)
def test_a_cards_place_in_its_list_is_no_part_of_its_address(crawler, shop, link):
    source = crawler.add(f"{shop.url}/c/mugs")
    for place in (1, 2):
        cards = shop.list_page([2, 3, 4, 1]).body
        shop.replies["/c/mugs"] = Reply(cards.replace('"/p/1"', f'"{link.format(place=place)}"'))
        run = crawler.crawl(source)
    assert (run.created, run.updated, Product.objects.count()) == (0, 0, 4)
