from scraping.extract.page import Page
from scraping.response import Response
from scraping.stores import find_store


def read(url, html):
    """What the adapter of the address's host makes of a page."""
    return find_store(None, url).read(Page(Response(url, html.encode())))


def offers(result):
    return [(item.external_id, item.title, item.price, item.old_price) for item in result.products]
