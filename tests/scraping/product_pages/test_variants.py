import html
import json

import pytest

from tests.scraping.product_pages.pages import BUY, NAME, URL, jsonld, offer, product, read

OFFERS = [
    offer(20, sku="LOW", url=f"{URL}?variant=11"),
    offer(35, "OutOfStock", sku="TALL", url=f"{URL}?variant=12"),
]
MEMBERS = [product(name=f"{NAME} {o['sku']}", sku=o["sku"], offers=o) for o in OFFERS]
GROUP = {"@type": "ProductGroup", "@id": "#group", "name": NAME}
SHAPES = {
    "offers": product(offers=OFFERS),
    "group": GROUP | {"hasVariant": MEMBERS},
    "members naming their group": [GROUP, *(m | {"isVariantOf": {"@id": "#group"}} for m in MEMBERS)],
    "products side by side": [member | {"name": NAME} for member in MEMBERS],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_address_picks_the_variant_although_the_page_draws_the_default(shape):
    head = f'<link rel="canonical" href="{URL}">{jsonld(SHAPES[shape])}'
    item = read(f'<p class="price">$20</p>{BUY}', head=head, url=f"{URL}?variant=12&utm_source=mail")
    assert (item.title, item.price, item.sku, item.availability) == (NAME, 35, "TALL", "out_of_stock")
    assert item.url == f"{URL}?variant=12"
    assert [(variant.external_id, variant.price) for variant in item.variants] == [("11", 20), ("12", 35)]


@pytest.mark.parametrize("shape", SHAPES)
def test_plain_address_gives_the_cheapest_variant_in_stock(shape):
    item = read(head=jsonld(SHAPES[shape]))
    assert (item.price, item.availability) == (20, "in_stock")


@pytest.mark.parametrize("ending", ["?sku=TALL", "?size=tall&wood=oak", "#size=tall"])
def test_variant_is_known_by_its_sku_or_its_options(ending):
    offers = [
        offer(n, sku=size.upper(), url=f"{URL}?wood=oak&size={size}")
        for n, size in ((20, "low"), (35, "tall"))
    ]
    assert read(head=jsonld(product(offers=offers)), url=URL + ending).price == 35


def test_variant_that_the_page_draws_gives_the_stock_and_sku_too():
    item = read('<p class="price">$35</p>', head=jsonld(SHAPES["offers"]))
    assert (item.price, item.sku, item.availability) == (35, "TALL", "out_of_stock")


def test_offer_at_the_page_s_own_address_is_no_named_variant():
    head = jsonld(product(offers=[offer(40, url=URL), offer(28)]))
    assert read('<p class="price"><s>$40</s> $28</p>', head=head).price == 28


def test_shopify_gives_its_id_and_variants_in_hundredths():
    variants = [
        {"id": 11, "price": 2000, "public_title": "Low", "sku": "LOW", "available": True},
        {"id": 12, "price": 3550, "compare_at_price": 4000, "public_title": "Tall", "available": False},
    ]
    meta = json.dumps({"product": {"id": 777, "vendor": "Ash", "variants": [{"id": 11, "price": 2000}]}})
    whole = json.dumps({"id": 777, "title": NAME, "variants": variants})
    head = f"""<script>Shopify.currency = {{"active":"CAD","rate":"1.0"}}; var meta = {meta};</script>
      <script type="application/json">{whole}</script>"""
    item = read(head=head, url=f"{URL}?variant=12")
    assert (item.external_id, item.brand, item.currency) == ("777", "Ash", "CAD")
    assert (item.price, item.old_price, item.availability) == (35.5, 40, "out_of_stock")
    assert [variant.title for variant in item.variants] == ["Low", "Tall"]


def test_woocommerce_gives_its_post_id_and_variations():
    variations = [
        {
            "variation_id": n,
            "attributes": {"attribute_pa_size": size},
            "display_price": n,
            "is_in_stock": True,
        }
        for n, size in ((21, "low"), (36, "tall"))
    ]
    form = (
        f'<form data-product_id="88" data-product_variations="{html.escape(json.dumps(variations))}"></form>'
    )
    item = read(
        f'<p class="price">$21 – $36</p>{form}',
        body_class="single-product postid-88 woocommerce",
        url=f"{URL}?attribute_pa_size=tall",
    )
    assert (item.external_id, item.price, len(item.variants)) == ("88", 36, 2)
