"""What a page's meta tags say: OpenGraph, Facebook's product tags and Twitter's cards."""

from decimal import Decimal

from scraping.availability import parse_availability
from scraping.currencies import currency_code
from scraping.extract.markup.plain_text import one_line, paragraphs
from scraping.extract.page import Page
from scraping.gtin import isbn_as_gtin
from scraping.item import Item
from scraping.prices import parse_stated_price, valid_old_price


class OpenGraph:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._tags: dict[str, str] = {}
        for meta in page.tree.css("meta[content]:is([property], [name])"):
            attributes = meta.attributes
            name = (attributes.get("property") or attributes.get("name") or "").strip().lower()
            if content := (attributes["content"] or "").strip():
                self._tags.setdefault(name.removeprefix("og:").removeprefix("product:"), content)
        window = page.tree.css_first("title")
        titles = (self._first("title", "twitter:title"), window.text() if window else None)
        # What the page calls itself.
        self.titles = list(filter(None, map(one_line, titles)))
        self.is_product = self._first("type").lower().removeprefix("og:") in ("product", "product.item")

    def item(self) -> Item:
        currency = currency_code(self._first("price:currency", "sale_price:currency"))
        listed = self._price(currency, "price:amount", "price")
        price = self._price(currency, "sale_price:amount") or listed
        former = self._price(currency, "original_price:amount", "price:standard_amount") or listed
        return Item(
            url=self._page.url,
            title=one_line(self._first("title")),
            price=price,
            old_price=valid_old_price(former, price),
            currency=currency,
            availability=parse_availability(self._first("availability")),
            sku=one_line(self._first("retailer_item_id", "retailer_part_no", "sku")),
            gtin=isbn_as_gtin(self._first("gtin", "ean", "upc", "isbn", "book:isbn")),
            mpn=one_line(self._first("mfr_part_no", "mpn")),
            brand=one_line(self._first("brand")),
            image_url=self._page.absolute(self._first("image", "image:secure_url", "twitter:image")),
            category=one_line(self._first("category")),
            description=paragraphs(self._first("description")),
        )

    def _first(self, *names: str) -> str:
        return next(filter(None, map(self._tags.get, names)), "")

    def _price(self, currency: str | None, *names: str) -> Decimal | None:
        return parse_stated_price(self._first(*names), currency=currency)
