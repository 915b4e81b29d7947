"""What kind of page this is, when nobody has said."""

from scraping import urls
from scraping.extract import addresses
from scraping.extract.hubs import is_directory, subcategory_links
from scraping.extract.page_signs import Signs
from scraping.extract.reading import Reading
from scraping.extract.result import PageType
from scraping.extract.soft_404 import says_not_found

# One strong sign or two weak ones.
_ENOUGH = 3
_SOME = 2
_OVERWHELMING = 6
_FULL_PAGE = 8


def page_type(reading: Reading) -> PageType:
    page = reading.page
    if says_not_found(page):
        return "other"
    signs = Signs(reading)
    if addresses.is_home(urls.normalise(page.url)) and addresses.is_home(signs.canonical_url):
        return _home_type(reading, signs)
    article = signs.of_article()
    if article < _ENOUGH and signs.is_plainly_product():
        return "product"
    product, listing = signs.of_product(), signs.of_list()
    if listing < _OVERWHELMING and article < _ENOUGH:
        product += signs.of_buy_box()
    if product >= _ENOUGH and product > listing and product >= article:
        return "product"
    if article >= _ENOUGH and article >= listing:
        return "other"
    if signs.shows_products() and (listing > product or product < _SOME):
        return "list"
    if (
        product >= max(_SOME, listing + 1)
        and product > article
        and (addresses.names_product(page.url) or reading.product)
    ):
        return "product"
    if len(subcategory_links(page)) >= 2 or is_directory(page):
        return "hub"
    return (
        "list"
        if listing >= _SOME or signs.shows_products() or (reading.next_url and not article)
        else "other"
    )


def _home_type(reading: Reading, signs: Signs) -> PageType:
    """A hub, unless the shop is so small that its home page is its catalogue."""
    items = reading.listed.items
    if reading.categories:
        return "list" if len(items) >= _FULL_PAGE and reading.next_url else "hub"
    if signs.of_product() > max(signs.of_list(), _ENOUGH - 1):
        return "product"
    if items:
        return "list"
    return "hub" if reading.page.tree.css_first("a[href], script") else "other"
