import pytest

from tests.scraping.product_pages.pages import NAME, URL, jsonld, product, read

PRICE = '<p class="price">$40.00</p>'


@pytest.mark.parametrize(
    ("body", "sku"),
    [
        ("<p>SKU: OS-45</p>", "OS-45"),
        ("<p><b>Art.-Nr.</b><span>104.233</span></p>", "104.233"),
        ("<p>Oiled | Réf. 5521/07</p>", "5521/07"),
        ("<p>Item #88120</p>", "88120"),
        ("<table><tr><th>Артикул</th><td>ТБ-12</td></tr></table>", "ТБ-12"),
        ("<p>Model: ST45</p>", "ST45"),
        ('<form data-product-sku="OS-45"></form>', "OS-45"),
        ("<p>SKU: N/A</p>", None),
        ("<p>Refills 3 times</p>", None),
        ('<div class="related"><p>SKU: WAX-1</p></div>', None),
    ],
)
def test_sku_is_found_by_its_label(body, sku):
    assert read(PRICE + body).sku == sku


def test_code_shown_to_buyers_outranks_a_database_key_in_markup():
    assert read("<p>Product code: OS-45</p>", head=jsonld(product(sku="9917"))).sku == "OS-45"


def test_catalogue_number_is_known_by_the_address():
    url = "https://shop.example/stool-p4410275.html"
    assert read(f"{PRICE}<p>Natural 4410/275</p>", url=url).sku == "4410/275"
    assert read(PRICE, url=url).sku == "4410275"


@pytest.mark.parametrize(
    ("codes", "external_id"),
    [
        ({"productID": "48213", "sku": "OS"}, "48213"),
        ({"productID": "48213", "sku": "48213"}, None),
        ({"productID": "1000"}, None),
    ],
)
def test_product_id_is_an_id_only_if_the_address_repeats_it_and_it_is_no_sku(codes, external_id):
    assert read(head=jsonld(product(**codes)), url=f"{URL}/48213").external_id == external_id


def test_details_are_read_from_the_visible_page():
    before = (
        '<ol class="breadcrumb"><a href="/">Joinery</a><a href="/s">Seating</a><a href="/s/s">Stools</a></ol>'
    )
    body = f"""{PRICE}<img src="/logo.png" alt="Joinery"><img src="/stool.jpg" alt="{NAME}">
      <div class="product-description"><p>Turned by hand
      from one plank.</p><p>Oiled twice, then waxed.</p></div>
      <table><tr><th>Brand</th><td>Ash</td></tr><tr><td>EAN</td><td>4006381333931</td></tr></table>
      <dl><dt>Height <button>?</button></dt><dd>45 cm</dd></dl><ul class="specs"><li>Legs: 3</li></ul>"""
    item = read(body, before=before)
    assert (item.brand, item.gtin, item.category) == ("Ash", "4006381333931", "Seating > Stools")
    assert item.image_url == "https://shop.example/stool.jpg"
    assert item.description == "Turned by hand from one plank.\nOiled twice, then waxed."
    assert item.specs == {"Brand": "Ash", "EAN": "4006381333931", "Height": "45 cm", "Legs": "3"}


def test_logo_in_a_heading_is_not_the_title():
    assert read(PRICE, before='<h1 class="logo">Joinery</h1>', heading=f"<h2>{NAME}</h2>").title == NAME


def test_shop_s_name_is_cut_from_a_marked_up_title():
    assert read(head=jsonld(product(name=f"{NAME} | Joinery"))).title == NAME


@pytest.mark.parametrize(
    ("url", "canonical", "own"),
    [
        ("https://shop.example/sale/oak-stool?from=menu", URL, URL),
        (URL, "http://www.shop.example/oak-stool", "https://shop.example/oak-stool"),
        (URL, "https://other.example/p/oak-stool", URL),
        (URL, "/", URL),
        (URL, "/p/", URL),
        ("https://shop.example/item.php?n=7", "/item.php", "https://shop.example/item.php?n=7"),
    ],
)
def test_canonical_address_is_used_only_if_it_can_be_this_product_s(url, canonical, own):
    assert read(PRICE, url=url, head=f'<link rel="canonical" href="{canonical}">').url == own
