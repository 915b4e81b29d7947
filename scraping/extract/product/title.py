"""The product's name, from its markup, its heading or the window's title."""

import re
from decimal import Decimal
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.heading import heading_text, likeness, without_shop_name
from scraping.extract.product.shown import Shown
from scraping.prices import find_amounts, tidy

_SALES_TALK = re.compile(
    r"^(?:buy|shop|order|comprar?|acheter|achat|купить)\b|\b(?:online|kaufen|kopen)\b", re.I
)
# Lines from the heading.
_NEAR = 6
_WORDS_OF_A_NAME = 15


def settle_title(
    draft: Draft,
    claims: list[Claim],
    social: Claim,
    heading: LexborNode | None,
    shown: Shown,
    page_titles: list[str],
) -> None:
    slug = unquote(draft.item.url).partition("?")[0].rstrip("/").rpartition("/")[2].replace("_", " ")
    headline = _without_price(heading, draft.item.price) if heading else ""
    near = [line for line in shown.lines if abs(line.place - shown.layout.anchor) <= _NEAR]
    priced = {amount.line for amount in shown.prices if amount.value == draft.item.price}
    leads = heading is not None and heading.tag == "h1" and any(line.place in priced for line in near)
    for source in claims:
        if source is not social and (name := source.item.title):
            is_unseen = leads and all(likeness(name, line.text) < 0.2 for line in near)
            is_backstage = leads and _is_backstage(name, headline, page_titles, shown)
            if is_backstage or (headline and _is_worse(name, headline, page_titles, slug, is_unseen)):
                name = name[: len(headline)] if name.lower().startswith(headline.lower()) else headline
            draft.offer("title", name, source.origin if name in source.item.title else VISIBLE)
    if leads or any(likeness(headline, title) for title in (*page_titles, slug)) or not social.item.title:
        draft.offer("title", headline, VISIBLE)
    if page_titles:
        origin = social.origin if social.item.title else VISIBLE
        draft.offer("title", without_shop_name(page_titles[0]), origin)
    if headline and draft.item.title == headline and (whole := _with_series(headline, shown, page_titles)):
        draft.set("title", whole, VISIBLE)


def _is_worse(name: str, headline: str, page_titles: list[str], slug: str, is_unseen: bool) -> bool:
    """Whether the markup's name is written for search engines, or is only a brand, code or slogan."""
    if is_unseen and " " in headline and likeness(headline, slug) >= likeness(name, slug):
        return True
    if headline.lower() in name.lower() and _SALES_TALK.search(name.lower().replace(headline.lower(), "|")):
        return True
    if name in page_titles or " | " in name:
        is_whole = " " in headline or likeness(headline, slug) > 0.6
        is_padded = is_whole and name.lower().startswith(headline.lower())
        return is_padded or likeness(headline, slug) > likeness(name, slug)
    name_fits, headline_fits = (
        max(likeness(one, other) for other in (*page_titles, slug)) for one in (name, headline)
    )
    return likeness(name, headline) < 0.5 and headline_fits > name_fits + 0.2


def _is_backstage(name: str, headline: str, page_titles: list[str], shown: Shown) -> bool:
    """Whether the markup's name is a rewording of the heading that the page itself never shows."""
    if " " not in headline or likeness(name, headline) < 0.2:
        return False
    windows = [*page_titles, *map(without_shop_name, page_titles)]
    adds_words = likeness(f"{name} {headline}", name) < 1
    is_reworded = name in windows and adds_words
    is_description = len(name.split()) > max(_WORDS_OF_A_NAME, 2 * len(headline.split())) and any(
        likeness(headline, title) > likeness(name, title) for title in windows
    )
    # A form's label may repeat the name for screen readers.
    seen = (line.text for line in shown.lines if line.roles.isdisjoint(("hidden", "other_stock")))
    return (is_reworded or is_description) and all(
        likeness(name, text) < 0.8 for text in seen if len(text) < 2 * len(name)
    )


def _with_series(headline: str, shown: Shown, page_titles: list[str]) -> str | None:
    """The heading joined to the series name or product type beside it, as in the window's title."""
    beside = {line.place - shown.layout.anchor: line for line in shown.lines}
    joined = []
    if -1 in beside and "series" in beside[-1].roles:
        joined.append(f"{beside[-1].text} {headline}")
    if 1 in beside and " " not in headline:
        joined.append(f"{headline} {beside[1].text}")
    names = [without_shop_name(title) for title in page_titles]
    return next(
        (
            whole
            for whole in joined
            if whole.count(headline) == 1 and any(likeness(whole, name) == 1 for name in names)
        ),
        None,
    )


def _without_price(heading: LexborNode, price: Decimal | None) -> str:
    """A name that ended in its price would change whenever that does. "Gift Card $50" is a name, though."""
    name = heading_text(heading)
    text = tidy(name)
    last = next(reversed(find_amounts(text)), None)
    if last and last.sign and last.end == len(text) and last.value == price:
        start = text[: last.start].rstrip()
        if start.endswith(("-", "|", ":")) or (last.value.as_tuple().exponent != 0 and any(heading.iter())):
            return start.rstrip(" -|:") or name
    return name
