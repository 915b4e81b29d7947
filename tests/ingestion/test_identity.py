import pytest

from ingestion.models import Product
from tests.ingestion.scenes import SHOP, item, send, source


@pytest.mark.parametrize(
    "address",
    [
        "http://www.shop.example/products/mug/",
        f"{SHOP}/products/mug?utm_source=mail#reviews",
        f"{SHOP}/products/mug?variant=12",
        f"{SHOP}/collections/sale/products/mug",
        f"{SHOP}/products/mug?view=grid",
    ],
)
def test_spellings_of_one_address_are_one_product(mugs, address):
    mugs.provider.ignored_parameters = ["view"]
    first = send(mugs, item(url=f"{SHOP}/products/mug"))

    assert send(mugs, item(url=address)).product_ids == first.product_ids


def test_id_learned_later_joins_the_existing_row(mugs):
    send(mugs, item())
    send(source("/feed"), item(external_id="7"), kind="feed")
    send(mugs, item("renamed", external_id="7"))

    assert list(Product.objects.values_list("external_id", flat=True)) == ["7"]


def test_product_is_found_at_every_address_its_id_was_seen_at(mugs):
    send(mugs, item("old", external_id="7"))
    send(mugs, item("new", external_id="7"))
    send(source("/other"), item("old"), item("new"))

    assert Product.objects.count() == 1


def test_item_without_id_finds_an_address_that_comes_later_in_its_batch(mugs):
    send(mugs, item("old", external_id="7"))
    send(mugs, item("new"), item("new", external_id="7"))

    assert Product.objects.count() == 1


def test_different_ids_never_merge(mugs):
    send(mugs, item())
    for _ in range(2):
        send(mugs, item(external_id="1"), item(external_id="2"), item())

    assert list(Product.objects.order_by("pk").values_list("external_id", flat=True)) == ["1", "2"]


def test_sku_is_no_id(mugs):
    assert send(mugs, item(sku="A"), item("jug", sku="A")).created == 2


def test_providers_share_no_products(mugs):
    other = source("/mugs", site_key="reseller")

    assert [send(each, item(external_id="7")).created for each in (mugs, other)] == [1, 1]


def test_store_adapter_reads_the_id_from_the_address(db):
    search = source("/s?k=mug", "https://www.amazon.com")
    paths = ("Blue-Mug/dp/B000000001/ref=sr_1_1", "gp/product/B000000001")
    send(search, *(item(url=f"https://www.amazon.com/{path}") for path in paths))

    assert list(Product.objects.values_list("external_id", flat=True)) == ["B000000001"]
