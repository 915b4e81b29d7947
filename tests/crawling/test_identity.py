"""Which cards and pages are one product, as whole crawls of a changing shop show it."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from ingestion import lifecycle
from ingestion.models import Merge
from tests.changing_shop import ChangingShop
from tests.shop import Reply


class LinkedShop(ChangingShop):
    """`link` and `canonical` are patterns of addresses; a pattern of None leaves the canonical link out."""

    def __init__(self, link, canonical, **options):
        super().__init__(**options)
        self.link, self.canonical = link, canonical
        self.on_sale = []

    def usual(self, address):
        parts = urlsplit(address)
        if address == "/c/sale":
            cards = "".join(self.card(number, "sale") for number in self.on_sale)
            return Reply(re.sub('(?<=products">).*(?=</ul>)', cards, self._category("home", 1).body))
        code = re.search(r"item-(\d+)$", parts.path)
        number = int(code[1] if code else parse_qs(parts.query).get("ref", [0])[0]) - 1000
        return self.product_page(number) if number in self.products else super().usual(address)

    def card(self, number, category="home"):
        link = self.link.format(code=1000 + number, category=category)
        return super().card(number).replace(f'"/p/{number}"', f'"{link}"')

    def product_page(self, number):
        page = super().product_page(number).body
        canonical = self.canonical and self.canonical.format(code=1000 + number)
        page = re.sub(
            '<link rel="canonical"[^>]*>',
            f'<link rel="canonical" href="{canonical}">' if canonical else "",
            page,
        )
        return Reply(re.sub(r"SKU-\w+", f"SKU-{number}", page))


@pytest.fixture
def linked_shop():
    shops = []

    def open_shop(link, canonical=None, products=8, **options):
        shops.append(LinkedShop(link, canonical, products=products, **options))
        return shops[-1]

    yield open_shop
    for shop in shops:
        shop.close()


def assert_follows_a_drop(follower, number=2):
    shop = follower.shop
    assert follower.catalogue() == follower.truth()
    shop.reprice(number, 0.9)
    for _ in range(2):
        follower.rerun()
    assert follower.catalogue() == follower.truth()
    assert follower.products.count() == len(shop.products)
    assert follower.news() == [("price_drop", shop.products[number]["title"])]


@pytest.mark.parametrize("link", ["/item.php?ref={code}", "/shop/view-2?lang=en&ref={code}"])
@pytest.mark.parametrize("details", ["once", "never"])
def test_a_parameter_that_is_tracking_elsewhere_names_the_products(linked_shop, follow, link, details):
    assert_follows_a_drop(follow(linked_shop(link), details=details))


@pytest.mark.parametrize("canonical", ["/item-1001", "/"])
def test_one_canonical_link_on_every_page_joins_nothing(linked_shop, follow, canonical):
    follower = follow(linked_shop("/item-{code}", canonical))
    assert_follows_a_drop(follower)
    assert follower.products.values("url", "sku").distinct("url").count() == 8


def test_a_cloned_page_with_its_own_sku_is_a_new_product(linked_shop, follow):
    shop = linked_shop("/item-{code}", "/item-{code}", page_size=20)
    follower = follow(shop)
    clone = shop.add()
    shop.products[clone].update(shop.products[1])
    shop.replies["/item-1009"] = lambda visit: Reply(
        shop.product_page(clone).body.replace("item-1009", "item-1001")
    )
    follower.rerun()
    assert follower.news() == [("new_product", shop.products[1]["title"])]

    assert_follows_a_drop(follower, 1)
    assert follower.products.get(sku="SKU-1").price < follower.products.get(sku="SKU-9").price


@pytest.fixture(params=["/home-item-{code}", None], ids=["canonical", "same_sku"])
def merged(request, crawler, linked_shop, follow, fake_clock):
    """Four products that two categories showed at different addresses while their pages were down."""
    shop = linked_shop("/{category}-item-{code}", request.param)
    shop.on_sale = [1, 2, 3, 4]
    shop.replies["*"] = lambda visit: Reply("", 404) if "item-" in visit.path else None
    follower = follow(shop, details="never")
    crawler.crawl(crawler.add(f"{shop.url}/c/sale"))
    follower.doubles = list(follower.products.filter(url__contains="/sale-").order_by("url"))
    assert (len(follower.doubles), follower.products.count()) == (4, 12)

    shop.replies.clear()
    fake_clock.advance(4 * 24 * 3600)
    crawler.provider(shop.url, details="once")
    follower.rerun()
    return follower


def test_stored_duplicates_merge_and_their_ids_still_resolve(merged, api):
    assert merged.products.count() == 8
    for number, double in enumerate(merged.doubles, 1):
        assert (
            api.get(f"/api/v1/products/{double.pk}/", follow=True).json()["id"] == merged.product(number).pk
        )
    assert len(api.get("/api/v1/changes/?kind=merged").json()["results"]) == 4
    assert_follows_a_drop(merged)


def test_a_merge_that_the_operator_undid_stays_undone(merged):
    double = merged.doubles[0]
    lifecycle.undo_merge(Merge.objects.get(old_id=double.pk))
    for _ in range(2):
        merged.rerun()

    assert merged.statuses() == ["active"] * 9
    assert merged.products.get(pk=double.pk).url == double.url
    assert merged.news() == []


def test_a_page_that_needs_a_parameter_which_the_others_do_without_is_read_as_linked(linked_shop, follow):
    shop = linked_shop("/item-{code}?shelf=2", "/item-{code}", products=24)
    follower = follow(shop)
    number = shop.add()
    shop.replies[f"/item-{1000 + number}"] = lambda visit: None if "?" in visit.path else Reply("", 404)
    follower.rerun()

    assert shop.paths(f"/item-{1000 + number}") == ["/item-1025", "/item-1025?shelf=2"]
    assert follower.product(number).sku == "SKU-25"
