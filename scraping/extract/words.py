"""The vocabulary in words.toml, as patterns."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

_WORDS = tomllib.loads(files("scraping.extract").joinpath("words.toml").read_text(encoding="utf-8"))


def any_of(name: str) -> str:
    """A regular expression for any entry of the named list."""
    return "(?:" + "|".join(re.split(r",\s+", _WORDS[name].strip())) + ")"


@lru_cache(maxsize=4096)
def spaced(name: str) -> str:
    """A class or id as lower-case words: `ProductCard__old-price` gives `product card old price`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:400])).lower()
