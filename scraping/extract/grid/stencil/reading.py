"""Reading a card whose markup is another's but for a few values."""

import re
from dataclasses import dataclass

from scraping import urls
from scraping.extract.addresses import leads_to_page
from scraping.extract.grid.amounts import has_amount
from scraping.extract.grid.cards import is_brand
from scraping.extract.grid.images import source_in
from scraping.extract.grid.ratings import parse_rating
from scraping.extract.grid.roles import roles_of
from scraping.extract.grid.stencil.numbers import Numbers
from scraping.extract.grid.stencil.tokens import Picker, text_of, value_of
from scraping.extract.grid.stock import stock_of
from scraping.extract.grid.titles import can_name
from scraping.extract.page import Page
from scraping.item import Item


@dataclass(slots=True)
class Stencil:
    """Where a sample card kept its values, as places among the groups of `pattern`."""

    sample: Item
    pattern: re.Pattern[str]
    pick_numbers: Picker
    numbers: Numbers
    # Every link to the product, and every copy of its name.
    links: list[int]
    titles: list[int]
    is_titled: bool
    brand: int | None
    image: tuple[int, str] | None
    pick_rating: Picker
    # Classes that vary from card to card, with the roles they must still give.
    classes: list[tuple[int, int]]
    prose: list[int]

    def read(self, page: Page, markup: str) -> Item | None:
        """The product, or None if the card differs from the sample in anything that a reader would heed."""
        if not (match := self.pattern.fullmatch(markup)):
            return None
        tokens = match.groups()
        if not (prices := self.numbers.read(self.pick_numbers(tokens))):
            return None
        url, title = self._url(page, tokens), self._title(tokens)
        if url is None or title is None or not self._rest_fits(tokens):
            return None
        item = Item(
            url=url,
            title=title,
            price=prices[0],
            old_price=prices[1],
            currency=self.sample.currency,
            availability=self.sample.availability,
        )
        if self.brand is not None:
            item.brand = text_of(tokens[self.brand])
            if not is_brand(item.brand, title):
                return None
        if self.image is not None:
            item.image_url = page.absolute(source_in(self.image[1], value_of(tokens[self.image[0]])))
            if item.image_url is None:
                return None
        if rated := self.pick_rating(tokens):
            item.rating, item.review_count = parse_rating(tuple(map(text_of, rated)))
        return item

    def _url(self, page: Page, tokens: tuple[str, ...]) -> str | None:
        href = tokens[self.links[0]]
        for place in self.links:
            if tokens[place] != href:
                return None
        url = page.absolute(value_of(href)) if leads_to_page(href) else None
        return url and urls.normalise(url)

    def _title(self, tokens: tuple[str, ...]) -> str | None:
        title = text_of(tokens[self.titles[0]])
        for place in self.titles[1:]:
            if text_of(tokens[place]) != title:
                return None
        if title.endswith(("...", "…")) or not can_name(title, self.is_titled):
            return None
        return title if self.is_titled or not has_amount(title) else None

    def _rest_fits(self, tokens: tuple[str, ...]) -> bool:
        for place, roles in self.classes:
            if roles_of("", tokens[place]) != roles:
                return False
        return not self.prose or all(is_prose(text_of(tokens[place])) for place in self.prose)


def is_prose(text: str) -> bool:
    """A sentence that is too long for a label and states no amount or stock."""
    return len(text) > 25 and text[0].isupper() and not has_amount(text) and stock_of(text, 3) is None
