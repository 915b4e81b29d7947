"""The main product of a product page, from all that the page states and shows."""

from scraping.extract.markup.app_state import read_app_state
from scraping.extract.markup.opengraph import OpenGraph
from scraping.extract.markup.platforms import read_platform
from scraping.extract.markup.schema import MarkedProduct
from scraping.extract.page import Page
from scraping.extract.product.address import own_address
from scraping.extract.product.claims import Claim, Draft, at_price, claim
from scraping.extract.product.codes import settle_codes
from scraping.extract.product.details import settle_details
from scraping.extract.product.heading import find_heading, heading_text
from scraping.extract.product.main_product import main_products
from scraping.extract.product.price import settle_price
from scraping.extract.product.shown import Shown
from scraping.extract.product.stock import settle_stock
from scraping.extract.product.title import settle_title
from scraping.item import Item


class ProductPage:
    """A page seen as one product's. What `__init__` finds also serves to tell the page's type."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._url = own_address(page)
        self._graph = graph = OpenGraph(page)
        self.heading = heading = find_heading(page, graph.titles)
        titles = [heading_text(heading), *graph.titles] if heading else graph.titles
        self.marked = main_products(page, self._url, heading, titles)
        self._social = Claim("OpenGraph", graph.item())
        self._claims = claims = _claims(page, self.marked, self._social)
        currency = _likely_currency(page, claims)
        if not any(source.item.price for source in claims) and (
            state := read_app_state(page, titles, currency)
        ):
            claims.append(Claim("app state", state))
        self.shown = Shown(page, heading, titles, currency)

    def read(self) -> tuple[Item, dict[str, str]] | None:
        """The product and, for each field, where its value came from. None if the page has no product."""
        draft, shown = Draft(self._url), self.shown
        settle_price(draft, self._claims, shown.prices, self._page)
        settle_title(draft, self._claims, self._social, self.heading, shown, self._graph.titles)
        claims = [at_price(source, draft.item.price) for source in self._claims]
        stock = shown.stock(draft.item.price)
        settle_stock(draft, claims, stock)
        is_declared = bool(self.marked) or self._graph.is_product
        if draft.lacks("title") or not (is_declared or draft.item.price or stock.prominent):
            return None
        settle_codes(draft, claims, self.marked, shown, self._page)
        settle_details(draft, claims, self._social, shown, self._page)
        return draft.item, draft.origins


def _claims(page: Page, marked: list[MarkedProduct], social: Claim) -> list[Claim]:
    """The most trusted first: one that knows the variant in the address, then schema.org, then the rest."""
    stated = [(product.syntax, product.item) for product in marked] + read_platform(page)
    claims = [claim(origin, item, page.url) for origin, item in stated]
    return [*sorted(claims, key=lambda source: not source.for_variant), social]


def _likely_currency(page: Page, claims: list[Claim]) -> str | None:
    return next(filter(None, (source.item.currency for source in claims)), None) or page.currencies.likely
