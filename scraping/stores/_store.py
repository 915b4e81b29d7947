"""What an adapter is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote_plus, unquote

from scraping import urls
from scraping.extract.page import Page
from scraping.extract.result import Extraction
from scraping.item import Item
from scraping.prices import valid_old_price


class Store(ABC):
    """One shop's layout. An adapter keeps no state and does no I/O."""

    key: str = ""
    # Without `www.`. Subdomains are served too, and the first host is the one searched by default.
    hosts: tuple[str, ...] = ()
    # Values for a new provider's fields.
    defaults: Mapping[str, Any] = {}
    # Finds the product's id in its address, as group 1.
    id_pattern: str | None = None
    # The search page, with `{host}` and `{query}`.
    search_template: str | None = None

    @abstractmethod
    def read(self, page: Page) -> Extraction | None:
        """What the page holds, or None to leave it to automatic extraction."""

    def product_id(self, url: str) -> str | None:
        match = re.search(self.id_pattern, url) if self.id_pattern else None
        return unquote(match[1]) if match else None

    def search_url(self, query: str, host: str | None = None) -> str | None:
        if not self.search_template:
            return None
        own = self.own_host(f"https://{host}") if host else self.hosts[0]
        # An unknown host, such as a mirror's, is taken as it is.
        template = (
            self.search_template if own else re.sub(r"//[^/]*", "//{host}", self.search_template, count=1)
        )
        return template.format(host=own or host, query=self.spell_query(query))

    def spell_query(self, query: str) -> str:
        return quote_plus(" ".join(query.split()))

    def serves(self, url: str) -> bool:
        return self.own_host(url) is not None

    def own_host(self, url: str) -> str | None:
        """The entry of `hosts` that the address falls under."""
        host = f".{urls.site_host(url)}"
        return next((own for own in self.hosts if host.endswith(f".{own}")), None)

    def listing(self, items: Iterable[Item | None], next_url: str | None = None) -> Extraction | None:
        """A list page with each product once, or None when there is none."""
        unique: dict[str, Item] = {}
        for item in items:
            if item and item.title:
                item.old_price = valid_old_price(item.old_price, item.price)
                unique.setdefault(item.external_id or item.url, item)
        if not unique:
            return None
        return Extraction(type="list", products=list(unique.values()), next_url=next_url)
