"""Reading later pages of a list with what an earlier one taught: where the cards are, and what is menu."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from scraping.extract.encoding import find_encoding
from scraping.extract.result import Extraction
from scraping.response import Response

# `extract`, given all but the response, `selectors` and `derive`.
Extract = Callable[..., Extraction]

_NAV = re.compile(rb"<(/?)nav(?:\s[^<>]*)?>")
# Pagers and breadcrumbs are shorter, and cost little.
_LEAST_MENU_BYTES = 4000
_MOST_MENU_BYTES = 1_000_000


@dataclass(slots=True)
class LaterPages:
    """Menus are often half of a page. Those that repeat byte for byte, and told nothing, are not parsed."""

    selectors: dict[str, str] | None = None
    menus: tuple[bytes, ...] = ()

    def learn(self, response: Response, extract: Extract) -> Extraction:
        """Reads the whole page, and learns anew unless what is known still fits it."""
        found = extract(response, selectors=self.selectors, derive=True)
        selectors, found.selectors = found.selectors, None
        if selectors != self.selectors:
            menus = tuple(_menus(response.body)) if selectors and found.next_url else ()
            needless = menus and extract(_without(menus, response), selectors=selectors) == found
            self.selectors, self.menus = selectors, menus if needless else ()
        return found

    def read(self, response: Response, extract: Extract) -> Extraction:
        trimmed = _without(self.menus, response)
        found = extract(trimmed, selectors=self.selectors)
        # Whatever could end a crawl is judged on the whole page.
        if trimmed is response or (found.products and found.next_url):
            return found
        return extract(response, selectors=self.selectors)


def _menus(body: bytes) -> Iterator[bytes]:
    """What each outermost <nav> holds."""
    depth = start = 0
    for tag in _NAV.finditer(body):
        if not tag[1]:
            start, depth = start if depth else tag.end(), depth + 1
        elif depth:
            depth -= 1
            if not depth and _LEAST_MENU_BYTES <= tag.start() - start <= _MOST_MENU_BYTES:
                yield body[start : tag.start()]


def _without(menus: tuple[bytes, ...], response: Response) -> Response:
    body = response.body
    for menu in menus:
        # Searching for its beginning alone is several times faster.
        start = body.find(menu[:200])
        if start >= 0 and body.startswith(menu, start):
            body = body[:start] + body[start + len(menu) :]
    if body is response.body:
        return response
    # Less text could lead to another guess at the encoding.
    encoding = find_encoding(response.body, response.headers.get("content-type", ""))
    headers = response.headers | {"content-type": f"text/html; charset={encoding}"}
    return replace(response, body=body, headers=headers)
