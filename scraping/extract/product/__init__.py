"""The main product of a product page, from all that the page states and shows."""

from selectolax.lexbor import LexborNode

from scraping import currencies, urls
from scraping.extract.markup.app_state import read_app_state
from scraping.extract.markup.opengraph import OpenGraph
from scraping.extract.markup.platforms import read_platform
from scraping.extract.markup.schema import MarkedProduct
from scraping.extract.page import Page
from scraping.extract.product.address import own_address
from scraping.extract.product.claims import VISIBLE, Claim, Draft, at_price, claim
from scraping.extract.product.codes import settle_codes
from scraping.extract.product.details import settle_details
from scraping.extract.product.heading import find_heading, heading_text, likeness, without_shop_name
from scraping.extract.product.main_product import main_products
from scraping.extract.product.price import settle_price
from scraping.extract.product.shown import Shown
from scraping.extract.product.stock import settle_stock
from scraping.item import Item


def read_product(page: Page) -> tuple[Item, dict[str, str]] | None:
    """The product and, for each field, where its value came from. None if the page has no product."""
    draft = Draft(own_address(page))
    graph = OpenGraph(page)
    heading = find_heading(page, graph.titles)
    titles = [heading_text(heading), *graph.titles] if heading else graph.titles
    marked = main_products(page, draft.item.url, heading, titles)
    social = Claim("OpenGraph", graph.item())
    claims = _claims(page, marked, social)
    currency = _likely_currency(page, claims)
    if not any(source.item.price for source in claims) and (state := read_app_state(page, titles, currency)):
        claims.append(Claim("app state", state))
    shown = Shown(page, heading, titles, currency)

    _settle_title(draft, claims, social, heading, graph.titles)
    settle_price(draft, claims, shown.prices, page)
    claims = [at_price(source, draft.item.price) for source in claims]
    stock = shown.stock(draft.item.price)
    settle_stock(draft, claims, stock)
    is_declared = bool(marked) or graph.is_product
    if draft.lacks("title") or not (is_declared or draft.item.price or stock.prominent):
        return None
    settle_codes(draft, claims, marked, shown, page)
    settle_details(draft, claims, social, shown, page)
    return draft.item, draft.origins


def _claims(page: Page, marked: list[MarkedProduct], social: Claim) -> list[Claim]:
    """The most trusted first: one that knows the variant in the address, then schema.org, then the rest."""
    stated = [(product.syntax, product.item) for product in marked] + read_platform(page)
    claims = [claim(origin, item, page.url) for origin, item in stated]
    return [*sorted(claims, key=lambda source: not source.for_variant), social]


def _likely_currency(page: Page, claims: list[Claim]) -> str | None:
    local = currencies.local_currencies(page.language, urls.site_host(page.url))
    return next(filter(None, [*(source.item.currency for source in claims), *local]), None)


def _settle_title(
    draft: Draft, claims: list[Claim], social: Claim, heading: LexborNode | None, page_titles: list[str]
) -> None:
    shown = heading_text(heading) if heading else ""
    for source in claims:
        name = source.item.title
        # SEO plug-ins put the window's title, shop name and all, into the markup.
        padded = name and shown and name in page_titles and name != shown and name.startswith(shown)
        if name and source is not social and not padded:
            draft.offer("title", name, source.origin)
    if any(likeness(shown, title) for title in page_titles) or not social.item.title:
        draft.offer("title", shown, VISIBLE)
    if page_titles:
        origin = social.origin if social.item.title else VISIBLE
        draft.offer("title", without_shop_name(page_titles[0]), origin)
