"""What a robots.txt permits, as RFC 9309 reads it."""

import re
from functools import lru_cache

from protego import Protego

# The standard asks for at least 500 KiB.
MAX_CHARACTERS = 512 * 1024

_PRODUCT = re.compile(r"(?:.*\bcompatible;)?\s*([^\s;()]*)")


class Robots:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            # Half a rule would match more than the whole one.
            text = text[: max(text.rfind(end, 0, MAX_CHARACTERS) for end in "\r\n") + 1]
        self._rules = Protego.parse(text)
        # As written, so some may be relative.
        self.sitemaps: list[str] = list(dict.fromkeys(self._rules.sitemaps))

    def allows(self, url: str, user_agent: str) -> bool:
        return self._rules.can_fetch(url, product_token(user_agent))

    def crawl_delay(self, user_agent: str) -> float | None:
        return self._rules.crawl_delay(product_token(user_agent)) or None


@lru_cache(maxsize=64)
def product_token(user_agent: str) -> str:
    """`Gifty/1.0` of `Gifty/1.0 (a crawler)`, and of `Mozilla/5.0 (compatible; Gifty/1.0)`."""
    return _PRODUCT.findall(user_agent)[0]
