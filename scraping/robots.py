"""What a robots.txt permits, as RFC 9309 reads it."""

import math
import re
from functools import lru_cache

from protego import Protego

# The standard asks for at least 500 KiB.
MAX_CHARACTERS = 512 * 1024

# A byte order mark, also as it looks after the wrong decoding.
_MARKS = "\ufeff\ufffdï»¿"
_ADDRESSES = re.compile(r"https?://\S+|\S+@\S+")
_DECIMAL_COMMA = re.compile(r"(?im)^([ \t]*crawl-delay[ \t]*:[ \t]*\d+),(?=\d)")
_AGENT_LINE = re.compile(r"(?im)^([ \t]*user-agent[ \t]*:[ \t]*[\w-]+).*")


class Robots:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            # Half a rule would match more than the whole one.
            text = text[: max(text.rfind(end, 0, MAX_CHARACTERS) for end in "\r\n") + 1]
        text = text.replace("\0", "").lstrip(_MARKS).replace("\r", "\n")
        text = _DECIMAL_COMMA.sub(r"\1.", text)
        # Protego matches a name by its beginning; a slash after each name makes it match whole.
        text = _AGENT_LINE.sub(r"\1/", text)
        self._rules = Protego.parse(text)
        # As written, so some may be relative.
        self.sitemaps: list[str] = list(dict.fromkeys(self._rules.sitemaps))

    def allows(self, url: str, user_agent: str) -> bool:
        return self._rules.can_fetch(url, _names(user_agent))

    def crawl_delay(self, user_agent: str) -> float | None:
        delay = self._rules.crawl_delay(_names(user_agent))
        return delay if delay is not None and math.isfinite(delay) and delay > 0 else None


@lru_cache(maxsize=256)
def _names(user_agent: str) -> str:
    """The names in a User-Agent, without contact addresses, whose words could match another group."""
    return "/ ".join(re.findall(r"[\w-]+", _ADDRESSES.sub("", user_agent))) + "/"
