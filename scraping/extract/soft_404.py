"""Pages that say "not found" whatever their status."""

import re

from scraping.extract.page import Page
from scraping.extract.words import any_of

_NOT_FOUND = re.compile(rf"(?:^|[|:!,–—-] ?){any_of('not_found')}(?:$| ?[|:!.(–—-])")


def says_not_found(page: Page) -> bool:
    if page.response.status in (404, 410):
        return True
    headings = filter(None, map(page.tree.css_first, ("title", "h1")))
    return any(_NOT_FOUND.search(" ".join(node.text()[:300].lower().split())) for node in headings)
