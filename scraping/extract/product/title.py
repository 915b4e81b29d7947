"""The product's name, from its markup, its heading or the window's title."""

from decimal import Decimal

from selectolax.lexbor import LexborNode

from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.heading import heading_text, likeness, without_shop_name
from scraping.prices import find_amounts, tidy


def settle_title(
    draft: Draft, claims: list[Claim], social: Claim, heading: LexborNode | None, page_titles: list[str]
) -> None:
    shown = _without_price(heading_text(heading), draft.item.price) if heading else ""
    for source in claims:
        if source is not social and (name := source.item.title):
            draft.offer("title", _unpadded(name, shown) if name in page_titles else name, source.origin)
    if any(likeness(shown, title) for title in page_titles) or not social.item.title:
        draft.offer("title", shown, VISIBLE)
    if page_titles:
        origin = social.origin if social.item.title else VISIBLE
        draft.offer("title", without_shop_name(page_titles[0]), origin)


def _unpadded(name: str, shown: str) -> str:
    """SEO plug-ins put the window's title, shop name and all, into the markup."""
    return name[: len(shown)] if shown and name.lower().startswith(shown.lower()) else name


def _without_price(name: str, price: Decimal | None) -> str:
    """A name that ended in its price would change whenever that does. "Gift Card $50" is a name, though."""
    text = tidy(name)
    last = next(reversed(find_amounts(text)), None)
    if last and last.sign and last.end == len(text) and last.value == price:
        start = text[: last.start].rstrip()
        if start.endswith(("-", "|", ":")) or last.value.as_tuple().exponent:
            return start.rstrip(" -|:") or name
    return name
