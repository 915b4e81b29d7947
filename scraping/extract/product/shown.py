"""Everything that the visible page says about its product, each part read when first asked for."""

from functools import cached_property

from selectolax.lexbor import LexborNode

from scraping.extract.page import Page
from scraping.extract.product.layout import Layout
from scraping.extract.product.other_products import own_lines
from scraping.extract.product.shown_facts import read_description, read_labelled, read_specs
from scraping.extract.product.shown_prices import ShownPrice, read_shown_prices
from scraping.extract.product.shown_stock import ShownStock, find_buy_buttons, read_shown_stock


class Shown:
    def __init__(self, page: Page, heading: LexborNode | None, currency: str | None) -> None:
        self.layout = Layout(page, heading)
        self.lines = own_lines(self.layout)
        self.buttons = find_buy_buttons(self.layout, self.lines)
        self._currency = currency
        self._language = page.language

    @cached_property
    def prices(self) -> list[ShownPrice]:
        return read_shown_prices(self.layout, self.lines, self.buttons, self._currency, self._language)

    @cached_property
    def stock(self) -> ShownStock:
        return read_shown_stock(self.layout, self.lines, self.buttons)

    @cached_property
    def labelled(self) -> dict[str, list[str]]:
        return read_labelled(self.layout, self.lines)

    @cached_property
    def specs(self) -> dict[str, str]:
        return read_specs(self.layout, self.lines)

    @cached_property
    def description(self) -> str | None:
        return read_description(self.layout, self.lines)
