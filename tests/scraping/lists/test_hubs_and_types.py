import pytest

from tests.scraping.lists.pages import OTHERS, SHOP, document, grid, links_of, read, read_html

BUY_BOX = '<img src="/mug.jpg"><p class="price">£8.00</p><button>Add to basket</button>'
PROSE = "<p>" + "Clay has to dry slowly before it is fired, or it will crack in the kiln. " * 12 + "</p>"


def anchors(*hrefs):
    return "".join(f'<a href="{href}">Link</a>' for href in hrefs)


def test_a_home_page_is_a_hub_even_with_featured_products():
    result = read(f"<h2>Featured</h2>{grid()}", "auto", "/")
    assert (result.type, links_of(result), result.products) == ("hub", ["/mugs", "/jugs"], [])


def test_a_home_page_that_is_the_whole_catalogue_is_a_list():
    result = read_html(f"<h1>Claybarn</h1>{grid()}", "auto", "/")
    assert (result.type, len(result.products)) == ("list", 3)


@pytest.mark.parametrize(
    "other",
    [
        "/cart", "/my-account/", "/login.php", "/blog/glazes", "/blog/category/news",
        "/pages/story", "/warenkorb", "/kontakty/", "/shipping-information",
        "/mugs?sort=price", "/mugs?color=blue", "/mugs?page=2", "/product/blue-mug", "/de/",
        "/catalogue.pdf", "mailto:a@shop.example", "https://social.example/claybarn",
        "/search?q=mug", "#top",
    ],
)  # fmt: skip
def test_a_hub_leaves_out_what_is_no_category(other):
    assert links_of(read_html(f"<nav>{anchors('/mugs', other, '/jugs')}</nav>", "hub", "/")) == [
        "/mugs",
        "/jugs",
    ]


def test_a_hub_leaves_out_the_products_of_its_carousels_but_not_lookalike_categories():
    content = f'<div class="carousel">{grid()}</div>{anchors("/contact-lenses", "/privacy-screens")}'
    assert links_of(read(content, "hub", "/")) == ["/mugs", "/jugs", "/contact-lenses", "/privacy-screens"]


def test_where_addresses_mark_categories_other_menu_links_are_left_out():
    menu = anchors("/collections/mugs", "/collections/bag", "/our-clay", "/collections/mugs/products/blue")
    html = f"<nav>{menu}</nav><footer>{anchors('/collections/jugs')}</footer>"
    assert links_of(read_html(html, "hub", "/")) == [
        "/collections/mugs",
        "/collections/bag",
        "/collections/jugs",
    ]


@pytest.mark.parametrize(
    "paths", [("/pottery/cups", "/pottery/bowls"), ("/c/cups", "/c/bowls"), ("/cups", "/bowls")]
)
@pytest.mark.parametrize("note", ["", "<span>12 products</span>", "<span>from £4.00</span>"])
def test_a_page_of_tiles_is_a_hub_of_its_own_subcategories(paths, note):
    tiles = "".join(
        f'<div class="category-tile"><a href="{path}"><img src="/t.jpg"><h3>Ware</h3></a>{note}</div>'
        for path in paths
    )
    result = read(tiles, "auto")
    assert (result.type, links_of(result)) == ("hub", list(paths))


@pytest.mark.parametrize("after", ["", grid(goods=OTHERS), f"<h2>Goes well with</h2>{grid(goods=OTHERS)}"])
def test_an_unmarked_product_page_is_a_product_whatever_grid_follows(after):
    assert read_html(document(BUY_BOX + after, heading="Blue Mug"), "auto", "/blue-mug").type == "product"


@pytest.mark.parametrize("path", ["/blog/firing", "/firing"])
def test_an_article_yields_no_product_even_if_it_names_prices(path):
    html = (
        f"<article><h1>Firing</h1><time>1 May</time>{PROSE * 4}<p>Kilns start at £900.</p></article>{grid()}"
    )
    result = read_html(html, "auto", path)
    assert (result.type, result.products) == ("other", [])


def test_a_product_page_whose_price_a_script_will_fill_is_a_product_by_its_address():
    assert read(anchors("/care", "/sizes"), "auto", "/product/blue-mug").type == "product"


def test_a_contact_page_is_other():
    assert read(f"<p>Write to us.</p>{anchors('/map', '/hours')}", "auto", "/contact").type == "other"


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div><script src="/static/a1b2.js"></script>',
        '<noscript>Please enable JavaScript.</noscript><p>Claybarn</p><script src="/a1b2.js"></script>',
        document('<div id="products">Loading…</div><script src="/a1b2.js"></script>'),
        document('<ul id="shelf"></ul><script>document.getElementById("shelf").innerHTML = cards</script>'),
    ],
)
@pytest.mark.parametrize("type", ["auto", "list", "product"])
def test_an_empty_shell_needs_a_browser(body, type):
    assert read_html(body, type).needs_browser


@pytest.mark.parametrize(
    "content",
    [
        '<div id="products"></div><p>No products found.</p><script src="/app.js"></script>',
        '<ul class="products"></ul><script src="/app.js"></script>',
        '<ul class="products"></ul>'
        '<script>document.head.appendChild(document.createElement("script"))</script>',
        '<div id="app"></div>',
        grid() + '<div id="app"></div><script src="/app.js"></script>',
    ],
)
def test_an_empty_category_or_a_full_one_needs_no_browser(content):
    assert not read(content).needs_browser


def test_site_links_are_every_address_on_the_site_once():
    html = anchors("/a", "/a#top", "/cart?utm_source=x", "https://other.example/", "javascript:void(0)")
    assert read_html(html, site_links=True).site_links == [f"{SHOP}/a", f"{SHOP}/cart"]
