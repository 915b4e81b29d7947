"""Which currency a page's prices are in, where their sign alone does not say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from babel.core import Locale
from selectolax.lexbor import LexborHTMLParser

from scraping import currencies
from scraping.lazy import cached_property

# "All prices are in CAD", "Prices in Australian dollars", "Precios en pesos mexicanos (MXN)".
_NOTE = re.compile(
    r"(?:rices?|recios|reços|rix|riser|reise|urrency|oneda|evise|harged|rocessed|illed)\b"
    r"(?::|[^<>.{}\"]{0,40}? (?:in|en|em|i)\b)(?:\s|</?\w[^<>]{0,100}>){1,4}([^<>{}\"]{3,50})"
)
_DOLLARS = re.compile(r"\$(?:(?<=>\$)|(?<=>\s\$))\s?[\d<]")
_CODE = re.compile(r"\b[A-Z]{3}\b")
_DECLARED = re.compile(
    r"""urrency\w{0,8}(?:\W{1,12}(?:active|code|content|isoCode|value))?\W{1,12}(?:quot;)?([A-Z]{3})\b"""
)
_CHOSEN = (
    ':is([name*="currency" i], [class*="currenc" i], [id*="currenc" i]) '
    ':is(option[selected], [aria-current], [aria-selected="true"], .active, .selected, .current)'
)


class PageCurrencies:
    def __init__(self, html: str, tree: LexborHTMLParser, language: str | None, host: str) -> None:
        self._text, self._tree, self._language, self._host = html, tree, language, host
        self._local = currencies.local_currencies(language, host)

    @cached_property
    def likely(self) -> str | None:
        """The currency in which to read pence, local signs and number formats."""
        local = next(iter(self._local), None)
        if local in (None, "USD"):
            # English and a generic domain say little.
            signs = {"GBP": ("£", "&pound;", "&#163;"), "EUR": ("€", "&euro;"), "ZAR": ("ZAR",)}
            return next((code for code, written in signs.items() if self._outnumbers_dollars(written)), local)
        return local

    def _outnumbers_dollars(self, written: tuple[str, ...]) -> bool:
        count = sum(map(self._text.count, written))
        return count > 0 and count > len(_DOLLARS.findall(self._text))

    def possible(self, sign: str) -> Sequence[str]:
        # The page is searched only for a sign whose meaning it could change.
        local = self.likely if sign.isascii() else next(iter(self._local), None)
        return currencies.currencies_of(sign, local)

    def meaning(self, sign: str, text: str = "") -> str | None:
        """The currency of an amount with this sign. `text` is the amount's own, which may add a code."""
        possible = self.possible(sign)
        if len(possible) == 1:
            return possible[0]
        beside = (code for code in _CODE.findall(text) if code in possible)
        if not possible:
            # A price with no sign, or with one that is not known.
            return next(iter(self._named), None) or (
                self.likely if sign == ",-" and self.likely != "USD" else None
            )
        named = (code for code in self._named if code in possible)
        return (
            next(beside, None)
            or next(named, None)
            or currencies.resolve_sign(sign, self._language, self._host)
        )

    @cached_property
    def _named(self) -> list[str]:
        """The currencies that the page names as its own, the surest first."""
        chosen = [code for node in self._tree.css(_CHOSEN)[:3] for code in _CODE.findall(node.text()[:100])]
        declared = [code for code, _ in Counter(_DECLARED.findall(self._text)).most_common(1)]
        if (
            declared == ["USD"]
            and self._local[:1] not in ((), ("USD",))
            and "es" not in (self._language or "")
        ):
            # Themes and widgets ship with USD in their settings.
            declared = []
        return [code for code in (*chosen, *self._noted(), *declared) if currencies.currency_code(code)]

    def _noted(self) -> Iterator[str]:
        for note in _NOTE.findall(self._text)[:20]:
            yield from _CODE.findall(note)[:1]
            names = Locale.parse(
                language if (language := (self._language or "")[:2]) in ("es", "fr") else "en"
            )
            for code in (*currencies.currencies_of("$"), *currencies.currencies_of("kr")):
                # CLDR has the singular: "Canadian Dollar", "peso mexicano".
                if all(word in note.lower() for word in names.currencies.get(code, code).lower().split()):
                    yield code
