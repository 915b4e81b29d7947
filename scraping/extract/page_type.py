"""What kind of page this is, when nobody has said."""


from scraping import urls
from scraping.extract import addresses
from scraping.extract.reading import Reading
from scraping.extract.result import PageType


def page_type(reading: Reading) -> PageType:
    page = reading.page
    if addresses.is_home(urls.normalise(page.url)):
        return "hub"
    if len(reading.listed.items) > 2:
        return "list"
    return "product" if reading.product else "other"
