"""The evidence that a page shows one product, a list or an article. Strong signs weigh 3, weak ones 1."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.ancestors import lineage
from scraping.extract.automatic import AutomaticReader
from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card
from scraping.extract.grid.parts import own_roles
from scraping.extract.grid.stock import is_buy_label
from scraping.extract.markup.schema import read_schema
from scraping.extract.pricing.amounts import looks_like_price
from scraping.extract.product.buy_box import BuyBox, find_buy_box
from scraping.extract.product.heading import heading_text, likeness
from scraping.extract.words import any_of, spaced
from scraping.item import Item
from scraping.lazy import cached_property

_PRODUCT_BODY = re.compile(
    r"\b(?:single product|template product|product (?:view|page|details?|template)|page product|pdp)\b"
)
_LIST_BODY = re.compile(
    r"\b(?:template (?:collection|search)|tax product|archive product"
    r"|category (?:view|page|id)|page category|plp)\b"
)
_ARTICLE_BODY = re.compile(r"\b(?:single post|template (?:article|blog)|blog|article)\b")
_ARTICLE_URL = re.compile(
    r"[/.](?:blogs?|news|articles?|posts?|magazine|journal|guides?|stories|wiki|20\d\d/\d\d)[/.]"
)
_SEARCH_URL = re.compile(r"/search\b|[?&](?:q|s|query|search|keywords?|page|sort\w*)=")
_SORT_LABEL = re.compile(rf"{any_of('sort_by')}\W*(?::.*)?")
_SORT_CONTROL = (
    'select:is([name*="sort" i], [id*="sort" i], [name^="order" i]), '
    'a:is([href*="sort=" i], [href*="orderby=" i])'
)
# A price filter has two ends.
_SLIDER = 'input:is([type="range"], [name*="price" i]:not([type="hidden"])), [role="slider"]'
_FILTER_NAME = re.compile("filter|facet|refine", re.IGNORECASE)
_STATED_PRICE = 'meta:is([property^="product:price" i], [property^="og:price" i])'
_TEXTS_NEAR_HEADLINE = 60
_LEVELS_IN_A_CARD = 26
_PROSE = 2500
_ALIKE = 0.6


class TypeEvidence:
    def __init__(self, reader: AutomaticReader) -> None:
        self._reader = reader
        self._page = reader.page
        self._tree = reader.page.tree
        self.canonical_url = urls.normalise(self._page.canonical or self._page.url)
        body = self._tree.body.attributes if self._tree.body else {}
        self._body_names = " | ".join(
            map(spaced, f"{body.get('class') or ''} {body.get('id') or ''}".split())
        )
        self._og_type = self._meta("og:type").lower()

    @cached_property
    def _cards(self) -> list[Card]:
        """A product's own buy box passes for a lone card when it links to its brand or its reviews."""
        cards = self._reader.listed.cards
        if len(cards) != 1:
            return cards
        card, seen = cards[0], self._reader.as_product
        is_linked = card.title.href in card.hrefs or any(i.href in card.hrefs for i in card.parts.images)
        if seen.heading and any(node.mem_id in seen.shown.layout.round_heading for node in card.nodes):
            name = heading_text(seen.heading)
            return cards if any(text.href and text.value == name for text in card.parts.texts) else []
        return cards if is_linked or addresses.may_name_product(card.item.url) else []

    @cached_property
    def _items(self) -> list[Item]:
        listed = self._reader.listed
        return [] if len(listed.items) == len(listed.cards) > len(self._cards) else listed.items

    def is_plainly_product(self) -> bool:
        """Markup and the visible page agree, so the costly search for a grid can be spared."""
        if not read_schema(self._page).products or self._declared_list:
            return False
        seen = self._reader.as_product
        name = heading_text(seen.heading) if seen.heading else ""
        is_named = any(likeness(product.item.title or "", name) >= _ALIKE for product in seen.marked)
        return is_named and sum(part is not None for part in self._buy_box) >= 2

    def of_buy_box(self) -> float:
        """A price, a buy button and a SKU that stand by the heading and in no card."""
        own = [part is not None and not self._in_card(part) for part in self._buy_box]
        own[0] = own[0] and (own[1] or not self._cards or not _is_filter(self._buy_box.price))
        can_buy = own[0] and own[1]
        return 2 * can_buy + sum(weight for weight, is_own in zip((2.5, 1, 2.5), own, strict=True) if is_own)

    def leads_with_price(self) -> bool:
        return self._after_headline == "price"

    @cached_property
    def _buy_box(self) -> BuyBox:
        seen = self._reader.as_product
        return find_buy_box(seen.shown) if seen.heading else BuyBox(None, None, None)

    def of_product(self) -> float:
        url = self._page.url
        return (
            self._marked_up_product()
            + 2 * (self._og_type.removeprefix("og:") in ("product", "product.item"))
            + 2 * (self._tree.css_first(_STATED_PRICE) is not None)
            + (2.5 if addresses.names_product(url) else addresses.may_name_product(url))
            + 3 * bool(_PRODUCT_BODY.search(self._body_names))
            + 2 * (self._after_headline != "card" and 0 < self._own_buy_buttons() <= 4)
            + 2 * (self._after_headline == "price")
        )

    def of_list(self) -> float:
        priced = sum(item.price is not None for item in self._items)
        return (
            sum(priced >= size for size in (2, 6, 12))
            + min(priced, 2) * (self._after_headline == "card")
            + 1.5 * bool(priced and self._reader.next_url)
            + 1.5 * self._can_be_sorted()
            + self._declared_list
        )

    @cached_property
    def _declared_list(self) -> float:
        url = self._page.url
        return (
            2 * bool(addresses.names_category(url) and not addresses.may_name_product(url))
            + bool(_SEARCH_URL.search(url))
            + 3 * bool(_LIST_BODY.search(self._body_names))
            + 2
            * (self._og_type == "product.group" or self._has_schema("collectionpage", "searchresultspage"))
        )

    def of_article(self) -> float:
        prose = sum(length for node in self._tree.tags("p") if (length := len(node.text().strip())) > 150)
        return (
            2 * self._has_schema("article", "blogposting", "newsarticle", "techarticle", "recipe")
            + (self._og_type == "article")
            + 2.5 * bool(_ARTICLE_URL.search(self._page.url))
            + 2 * bool(_ARTICLE_BODY.search(self._body_names))
            + 2 * self._is_dated_article()
            + sum(prose > _PROSE * times for times in (1, 3))
        )

    def shows_products(self) -> bool:
        items = self._items
        if len(items) == 1:
            return items[0].price is not None and (self._after_headline == "card" or self.of_list() >= 1)
        return bool(items)

    def _meta(self, name: str) -> str:
        node = self._tree.css_first(f'meta[property="{name}" i], meta[name="{name}" i]')
        return (node and node.attributes.get("content")) or ""

    def _has_schema(self, *kinds: str) -> bool:
        return bool(read_schema(self._page).of_type(*kinds))

    def _is_dated_article(self) -> bool:
        dated = 'article time, article [rel="author"], article .byline, article .author'
        return self._tree.css_first("article h1") is not None and self._tree.css_first(dated) is not None

    def _marked_up_product(self) -> float:
        """Markup about the page itself, as opposed to its cards."""
        own_keys = {urls.product_key(urls.normalise(url)) for url in (self._page.url, self.canonical_url)}
        headings = " ".join(node.text() for tag in ("title", "h1") for node in self._tree.tags(tag)[:3])
        named = set(re.findall(r"\w+", headings.lower()))
        carded = {card.item.title for card in self._cards}
        items = [
            product.item for product in read_schema(self._page).products if product.item.title not in carded
        ]
        weights = [0.0]
        for item in items:
            words = set(re.findall(r"\w+", (item.title or "").lower()))
            is_named = len(words & named) > 0.7 * len(words)
            is_here = urls.product_key(urls.normalise(item.url)) in own_keys if item.url else len(items) == 1
            if is_named or is_here:
                weights.append(2 + (is_named and is_here) + bool(item.price or item.sku))
        return max(weights)

    @cached_property
    def _card_ids(self) -> set[int]:
        return {node.mem_id for card in self._cards for node in card.nodes}

    def _in_card(self, node: LexborNode | None) -> bool:
        return any(above.mem_id in self._card_ids for above in lineage(node, _LEVELS_IN_A_CARD))

    def _own_buy_buttons(self) -> int:
        controls = self._tree.css(
            'button, input[type="submit" i], input[type="button" i], a[class*="cart" i], a[class*="buy" i]'
        )
        labels = (
            (node, " ".join((node.text().strip() or node.attributes.get("value") or "").split()))
            for node in controls[:500]
        )
        return sum(is_buy_label(label[:60]) and not self._in_card(node) for node, label in labels)

    def _can_be_sorted(self) -> bool:
        if self._tree.css_first(_SORT_CONTROL):
            return True
        labels = self._tree.css('label, [class*="sort" i]')[:300]
        return any(_SORT_LABEL.fullmatch(" ".join(node.text()[:100].lower().split())) for node in labels)

    @cached_property
    def _after_headline(self) -> str | None:
        """What comes first after the page's heading: a `price` of its own, or a `card`."""
        headlines = [
            node for node in self._tree.tags("h1") if node.text().strip() and not node.css_first("a, img")
        ]
        own = (node for node in headlines[:50] if not self._in_card(node))
        start = next(own, None) or self._tree.css_first("main") or self._tree.body
        hrefs = {href for card in self._cards for href in card.hrefs}
        for seen, (node, text) in enumerate(islice(_texts_from(start), 10 * _TEXTS_NEAR_HEADLINE)):
            # A list may hold each card twice, for its grid and its rows.
            if self._in_card(node) or (node.tag == "a" and node.attrs.get("href") in hrefs):
                return "card"
            is_named = bool(own_roles(node.tag or "", node.attributes) & role.PRICE)
            if (
                seen < _TEXTS_NEAR_HEADLINE
                and looks_like_price(text, is_named, self._page.currencies.likely)
                and not _is_filter(node)
            ):
                return "price"
        return None


def _texts_from(start: LexborNode | None) -> Iterator[tuple[LexborNode, str]]:
    """Each text from `start` to the end of the page, with the element that holds it."""
    while start is not None:
        for node in start.traverse(include_text=True) if start.is_element_node else [start]:
            holder = node.parent
            text = " ".join((node.text_content or "").split()) if node.is_text_node else ""
            if text and holder is not None and holder.tag not in ("script", "style", "option"):
                yield holder, text
        while start is not None and start.next is None:
            start = start.parent
        start = start and start.next


def _is_filter(node: LexborNode | None) -> bool:
    for level, above in enumerate(lineage(node, 6)):
        if level < 3 and above.tag not in ("body", "main") and len(above.css(_SLIDER)) == 2:
            return True
        if above.tag in ("a", "aside", "nav") or _FILTER_NAME.search(above.attributes.get("class") or ""):
            return True
    return False
