import pytest

from tests.scraping.product_pages.pages import BUY, jsonld, offer, product, read

PRICE = '<p class="price">$40.00</p>'


@pytest.mark.parametrize(
    ("body", "stock"),
    [
        ("", None),
        (BUY, "in_stock"),
        ('<button class="add-to-cart">Add</button>', "in_stock"),
        ("<button>Add</button>", None),
        ('<input type="submit" value="In den Warenkorb">', "in_stock"),
        ("<button disabled>Add to cart</button>", None),
        ("<button disabled>Sold out</button>", "out_of_stock"),
        ("<p>This item is currently unavailable.</p>", "out_of_stock"),
        ("<p>Наличие: <b>нет в наличии</b></p>", "out_of_stock"),
        (f'<p class="availability">Rupture de stock</p>{BUY}', "out_of_stock"),
        (f"<p>Availability: Out of stock</p>{BUY}", "out_of_stock"),
        ("<button>Vorbestellen</button>", "preorder"),
        (f'<p class="stock" hidden>Out of stock</p>{BUY}', "in_stock"),
        (f'<ul class="sizes"><li><button>XL sold out</button></li></ul>{BUY}', "in_stock"),
        (f'<span class="badge price__badge-sold-out">Sold out</span>{BUY}', "in_stock"),
        (f'<div class="pickup-availability">Unavailable in Leeds</div>{BUY}', "in_stock"),
        (f'{BUY}<aside class="related"><p class="stock">Out of stock</p></aside>', "in_stock"),
        (f'{BUY}<div class="reviews"><p>Always sold out!</p></div>', "in_stock"),
        (f"{BUY}<button>Notify me when available</button>", "in_stock"),
        (f'<p class="delivery">Express delivery unavailable</p>{BUY}', "in_stock"),
        ("<p>Gift wrapping is available at checkout</p>", None),
    ],
)
def test_stock_is_the_main_product_s_own(body, stock):
    assert read(PRICE + body).availability == stock


@pytest.mark.parametrize(
    ("stated", "body", "stock"),
    [
        ("InStock", "<button disabled>Sold out</button>", "out_of_stock"),
        ("InStock", f'<p class="stock">Out of stock</p>{BUY}', "in_stock"),
        ("InStock", "<button>Pre-order</button>", "preorder"),
        (
            "InStock",
            "<p>Sellers</p>" * 8 + '<p class="price">$35</p><p class="stock">Sold out</p>',
            "in_stock",
        ),
        ("PreSale", BUY, "preorder"),
        ("OutOfStock", f'<p class="stock">In stock</p>{BUY}', "in_stock"),
        ("OutOfStock", f"{BUY}<p hidden>Sold out</p>", "out_of_stock"),
        ("OutOfStock", BUY, "out_of_stock"),
        ("OutOfStock", f"<p>Size:</p><button>S</button><button>M</button>{BUY}", "in_stock"),
        ("OutOfStock", "", "out_of_stock"),
    ],
)
def test_markup_yields_when_the_page_plainly_says_otherwise(stated, body, stock):
    assert read(PRICE + body, head=jsonld(product(offers=offer(stock=stated)))).availability == stock
