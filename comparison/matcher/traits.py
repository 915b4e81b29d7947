"""A listing taken apart into what can be compared: words, model codes, amounts, colours and so on."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path

from comparison.matcher.listing import ListingFacts

MAX_TITLE = 300
MAX_DESCRIPTION = 400

_VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_ACCENTS = re.compile("[\u0300-\u036f™®©]")


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = text.translate({0x2122: None, 0x2019: "'", 0x201D: '"', 0x2033: '"', 0xD7: "x", 0x2011: "-"})
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())


def _stem(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word[-2] == "s":
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def _words(name: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in _fold(_VOCABULARY[name]).split())


def _spellings(name: str) -> dict[str, str]:
    return {
        _stem(word): usual
        for usual, others in _VOCABULARY[name].items()
        for word in [usual, *_fold(others).split()]
    }


def _either(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_FILLER, _ACCESSORIES = _words("filler"), _words("accessory")
_CONDITIONS, _EDITIONS, _SIZES = _spellings("conditions"), _spellings("editions"), _spellings("sizes")
_AUDIENCES, _COLOURS = _spellings("audiences"), _spellings("colours")
COLOUR_OF = _spellings("shades") | {colour: colour for colour in _COLOURS.values()}
_PLATFORMS = _spellings("platforms")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4"}
_USUAL = _PLATFORMS | _COLOURS | _EDITIONS | _SIZES | _AUDIENCES | _CONDITIONS | _ROMAN
_TELLING_WORDS = {
    "colours": frozenset(COLOUR_OF),
    "sizes": frozenset(_SIZES.values()),
    "audiences": frozenset(_AUDIENCES.values()),
    "platforms": frozenset(_PLATFORMS.values()),
    "editions": frozenset(_EDITIONS.values()),
    "conditions": frozenset(_CONDITIONS.values()),
}
# Most of a listing's sets are empty. Sharing one spares the garbage collector.
_NONE: frozenset[str] = frozenset()
_UNITS = {unit: (kind, size) for kind, units in _VOCABULARY["units"].items() for unit, size in units.items()}

_NUMBER = r"\d{1,9}(?:\.\d{1,4})?"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\( ?(?:r|tm) ?\)", " "),
        (r"\bmac os(?: ?x)?\b", "mac"),
        (r"(?<=[1-9]),(?=\d{3}\b)|(?<=\d0),(?=\d{3}\b)", ""),
        (r"(?<=\d)(?:,| \.)(?=\d)", "."),
        (r"(?<=[a-z]) ?'(?=[a-z]\b)", ""),
        (r"(?<=\d)[ -]1/2\b", ".5"),
        (r"""(?<=\d)(?: ?(?:"|''|'(?!\d))|-?in\b| in\b(?! \d| one))""", " inch "),
        (r"(?<=[a-z\d])\+(?!\w)", " plus"),
        (r"\b(?:(fl)[ .]+(oz)|(open|pre|second|b|x|xx)[ -](box|owned|hand|ware|large|small))\b", r"\1\2\3\4"),
        (r"(?<![\w/-])(?:v|ver|version)[ .]*(?=\d{1,2}(?:\.\d+)?\b)", ""),
        (r"\b(hard(?= cover)|soft(?= cover)|jewel(?= case)) ", r"\1"),
        (r"\b(micro|mini)(?=sd|usb|hdmi)", r"\1 "),
        (r"\bred[ -]eye\b", "redeye"),
        # A mobile network, not a weight.
        (r"(?<![\w.])([2-5])g\b", r"\1gen"),
        (r"(?<=\d)(?:st|nd|rd|th)(?= (?:gen|ed))", ""),
    )
]
_AMOUNT = re.compile(
    rf"(?<![\w.])(?<![a-z]-)(?:({_NUMBER}) ?x ?)?(?:({_NUMBER}) ?x ?)?"
    rf"({_NUMBER})[ -]?({_either(_UNITS)})s?\b(?!-?\d| ?/ )"
)
_PACK = re.compile(
    rf"(?<![\w.])(?<![a-z]-)(\d{{1,4}})[ /-]{{0,3}}(?:{_either(_fold(_VOCABULARY['pack']).split())})\b"
    rf"|\b(?:{_either(_fold(_VOCABULARY['pack_of']).split())}) (?:of|de|von|из) (\d{{1,4}})\b"
    r"|^(\d{1,3}) ?x (?=[^\W\d])|(?<=[^\W\d] )x ?(\d{1,3})$"
)
_NAMED_PACKS = {"twinpack": 2, "twin pack": 2, "double pack": 2, "doppelpack": 2, "triple pack": 3}
_CHUNK = re.compile(r"[^\W_]+(?:[-/.][^\W_]+)*")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_FIGURE = re.compile(_NUMBER)
_DIGIT = re.compile(r"\d")
_WITH = re.compile(r"\b(?:with|w ?/|incl|including|mit|con|avec|с)\s")
_BUNDLE = re.compile(r"\b(?:bundle|kit|combo|комплект)\b| \+ ")
_MADE_FOR = re.compile(r"\b(?:for|fits|compatible|fur|para|pour|для)\b")


@dataclass(slots=True)
class Traits:
    listing: ListingFacts
    # Of the title less its amounts and pack, in order, with one spelling for each colour, size and edition.
    words: tuple[str, ...]
    brand_words: tuple[str, ...]
    # Title, brand and part number: as a set of words, and run together with no punctuation.
    vocabulary: frozenset[str]
    squashed: str
    description: str
    brand: str
    mpn: str
    sku: str
    gtins: frozenset[str]
    # Each model code without punctuation, and as it was written.
    codes: dict[str, str]
    # Those that are no part of a code, an amount or the pack.
    numbers: frozenset[str]
    # Every number in the title.
    figures: frozenset[str]
    # By dimension: each value in the dimension's first unit, and as it was written.
    amounts: dict[str, dict[float, str]]
    pack: int | None
    colours: frozenset[str]
    sizes: frozenset[str]
    audiences: frozenset[str]
    platforms: frozenset[str]
    editions: frozenset[str]
    conditions: frozenset[str]
    accessories: frozenset[str]
    made_for: bool
    is_bundle: bool


def squash(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", _fold(text)) if text else ""


def read_traits(listing: ListingFacts) -> Traits:
    title = _fold(listing.title[:MAX_TITLE])
    for pattern, replacement in _REWRITES:
        title = pattern.sub(replacement, title)
    amounts, multiple = _amounts(title)
    rest = _AMOUNT.sub(" ", title) if amounts else title
    pack = _pack(rest) or multiple
    rest = _PACK.sub(" ", rest) if pack else rest
    extras = "".join(_WITH.split(rest, maxsplit=1)[1:])
    chunks = _CHUNK.findall(rest)
    codes = _codes(chunks)
    if len(mpn := squash(listing.mpn[:MAX_TITLE])) >= 3:
        codes[mpn] = listing.mpn
    words, brand_words = _tokens(rest), _tokens(_fold(listing.brand[:MAX_TITLE]))
    plain = set(_tokens(" ".join(filterfalse(_is_code, chunks)))).difference(brand_words)
    return Traits(
        listing=listing,
        words=words,
        brand_words=brand_words,
        vocabulary=frozenset((*words, *brand_words, *_tokens(_fold(listing.mpn[:MAX_TITLE])))),
        squashed=f"{_NOT_ALPHANUMERIC.sub('', title)} {''.join(brand_words)} {mpn}",
        description=squash(listing.description[:MAX_DESCRIPTION]),
        brand="".join(brand_words),
        mpn=mpn if len(mpn) >= 3 else "",
        sku=squash(listing.sku[:MAX_TITLE]),
        gtins=frozenset(gtin.zfill(14) for gtin in listing.gtins) or _NONE,
        codes=codes,
        numbers=frozenset(word for word in plain if word[0].isdigit()) or _NONE,
        figures=frozenset(number.removesuffix(".0") for number in _FIGURE.findall(title)),
        amounts=amounts,
        pack=pack,
        **{group: words & plain or _NONE for group, words in _TELLING_WORDS.items()},
        accessories=(_ACCESSORIES & plain).difference(_tokens(extras)) or _NONE,
        made_for=_MADE_FOR.search(title) is not None,
        is_bundle=_BUNDLE.search(title) is not None,
    )


def as_written(traits: Traits, words: Iterable[str]) -> list[str]:
    """Of `traits.words`, for people to read: "series", not its stem."""
    written = {_usual_word(word): word for word in _TOKEN.findall(_fold(traits.listing.title[:MAX_TITLE]))}
    return [written.get(word, word) for word in words]


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_usual_word, _TOKEN.findall(text))))) if text else ()


@lru_cache(2**16)
def _usual_word(word: str) -> str:
    stem = word.removesuffix(".0") if "." in word else _stem(word)
    return "" if stem in _FILLER else _USUAL.get(stem, stem)


@lru_cache(2**16)
def _is_code(chunk: str) -> bool:
    if chunk.isalpha() or chunk in _SIZES or not _DIGIT.search(chunk):
        return False
    # Short numbers are years, versions and sizes.
    return len(chunk) > 4 if chunk.replace(".", "", 1).isdigit() else len(chunk) > 2


def _codes(chunks: list[str]) -> dict[str, str]:
    return {_NOT_ALPHANUMERIC.sub("", chunk): chunk.upper() for chunk in filter(_is_code, chunks)}


def _amounts(title: str) -> tuple[dict[str, dict[float, str]], int | None]:
    """The amounts, and the pack that "6 x 330 ml" states. In "40 x 60 cm" both numbers are lengths."""
    amounts: dict[str, dict[float, str]] = {}
    pack = None
    for *factors, number, unit in _AMOUNT.findall(title):
        kind, size = _UNITS[unit]
        numbers = [factor for factor in factors if factor]
        if numbers and kind != "length":
            pack, numbers = int(float(numbers[0])), []
        amounts.setdefault(kind, {}).update({float(n) * size: f"{n} {unit}" for n in (*numbers, number)})
    return amounts, pack


def _pack(title: str) -> int | None:
    if found := _PACK.search(title):
        return int(next(filter(None, found.groups())))
    return next((count for name, count in _NAMED_PACKS.items() if name in title), None)
