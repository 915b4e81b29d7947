"""Reading later pages of a list with what an earlier one taught: where the cards are, and what is menu."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from scraping.extract.encoding import find_encoding
from scraping.extract.outline import outline
from scraping.extract.result import Extraction
from scraping.response import Response

# `extract`, given all but the response, `selectors` and `derive`.
Extract = Callable[..., Extraction]

_MENU_TAG = re.compile(rb"<(/?)(?:nav|aside|footer|style)(?:\s[^<>]*)?>")
# Pagers and breadcrumbs are shorter, and cost little.
_LEAST_MENU_BYTES = 2000
_MOST_MENU_BYTES = 1_000_000


@dataclass(slots=True)
class LaterPages:
    """Menus are often half of a page. Those that repeat byte for byte, and told nothing, are not parsed."""

    selectors: dict[str, str] | None = None
    menus: tuple[bytes, ...] = ()
    # The page that it learned from read the same from its outline alone.
    outline_suffices: bool = False

    def learn(self, response: Response, extract: Extract) -> Extraction:
        """Reads the whole page, and learns anew unless what is known still fits it."""
        found = extract(response, selectors=self.selectors, derive=True)
        selectors, found.selectors = found.selectors, None
        if selectors != self.selectors:

            def reads_same(body: bytes) -> bool:
                return extract(_with_body(response, body), selectors=selectors) == found

            goes_on = bool(selectors and found.next_url)
            menus = tuple(_menus(response.body)) if goes_on else ()
            self.menus = menus if menus and reads_same(_without(menus, response.body)) else ()
            self.outline_suffices = goes_on and reads_same(outline(response.body))
            self.selectors = selectors
        return found

    def read(self, response: Response, extract: Extract) -> Extraction:
        trimmed = _with_body(response, _without(self.menus, response.body))
        found = extract(trimmed, selectors=self.selectors)
        # Whatever could end a crawl is judged on the whole page.
        if trimmed is response or (found.products and found.next_url):
            return found
        return extract(response, selectors=self.selectors)

    def rests_on_outline(self, found: Extraction) -> bool:
        """Whether any page with the same outline gives `found`. Scripts may stand in for a poor grid."""
        in_markup = found.origins.get("price") == "grid" and {*found.origins.values()} <= {"grid", "markup"}
        return self.outline_suffices and in_markup and bool(found.next_url) and len(found.products) > 1


def _menus(body: bytes) -> Iterator[bytes]:
    """What each outermost menu, side column, footer or style sheet holds."""
    depth = start = 0
    for tag in _MENU_TAG.finditer(body):
        if not tag[1]:
            start, depth = start if depth else tag.end(), depth + 1
        elif depth:
            depth -= 1
            if not depth and _LEAST_MENU_BYTES <= tag.start() - start <= _MOST_MENU_BYTES:
                yield body[start : tag.start()]


def _without(menus: tuple[bytes, ...], body: bytes) -> bytes:
    kept, end = [], 0
    for menu in menus:
        # Searching for its beginning alone is several times faster.
        start = body.find(menu[:200], end)
        if start >= 0 and body.startswith(menu, start):
            kept.append(body[end:start])
            end = start + len(menu)
    return b"".join([*kept, body[end:]]) if kept else body


def _with_body(response: Response, body: bytes) -> Response:
    if body is response.body:
        return response
    # Less text could lead to another guess at the encoding.
    encoding = find_encoding(response.body, response.headers.get("content-type", ""))
    headers = response.headers | {"content-type": f"text/html; charset={encoding}"}
    return replace(response, body=body, headers=headers)
