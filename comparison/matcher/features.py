"""A pair as the numbers that the model weighs. They are the same whichever side is ours."""

import math
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein

from comparison.matcher.codes import CodeComparison, compare_codes
from comparison.matcher.differences import Difference, differences, pack_ratio, shared_amounts
from comparison.matcher.traits import Traits

UNKNOWN = float("nan")
_RARE = 0.95
_VOWELS = frozenset("aeiouаеиоуыэюя")
# Each feature, and whether more of it may only speak for a match (1), only against (-1) or either way.
DIRECTIONS = {
    "shared_weight": 1,
    "least_covered": 1,
    "most_covered": 1,
    "least_left": -1,
    "most_left": -1,
    "least_rarest_left": -1,
    "most_rarest_left": -1,
    "least_undescribed": -1,
    "most_undescribed": -1,
    "least_left_inside": -1,
    "most_left_inside": -1,
    "least_start_covered": 1,
    "most_start_covered": 1,
    "shared_neighbours": 1,
    "shared_rare_word": 1,
    "main_codes_found": 1,
    "shared_platform": 1,
    "spelling": 1,
    "spelling_within": 1,
    "joined_word": 1,
    "code_stem": 1,
    "code_in_text": 1,
    "shared_code": 1,
    "partial_code": 1,
    "closest_code": 1,
    "twin_codes": -1,
    "least_codes_left": -1,
    "most_codes_left": -1,
    "codes_not_shared": -1,
    "main_code_distance": -1,
    "described_code": 1,
    "described_numbers": 1,
    "described_colours": 1,
    "shared_numbers": 1,
    "numbers_left": -1,
    "shared_amounts": 1,
    "shared_colour": 1,
    "brand": 1,
    "price_gap": -1,
    "other_number": -1,
    "other_colour": -1,
    "other_edition": -1,
    "other_kind": -1,
    "other_amount": -1,
}

Rarities = Mapping[str, float]


class Coverage(NamedTuple):
    """One title's words against the other listing, weighed by rarity."""

    found: float
    left: float
    rarest_left: float
    # What is left when the other's description counts too.
    undescribed: float
    words_left: list[str]
    # What is left between found words. Titles add blurb at their ends, and change the name in the middle.
    left_inside: float
    # The share found, with early words counting most.
    start_share: float
    # The length of the longest rare word found, which may be a code without digits.
    rare_word: int

    @property
    def share(self) -> float:
        return self.found / (self.found + self.left or 1)


class Pair(NamedTuple):
    ours: Traits
    theirs: Traits
    coverages: tuple[Coverage, Coverage]
    codes: CodeComparison
    differences: list[Difference]
    pack_ratio: float | None
    # 1 if one's brand is in the other, -1 if both state brands and neither is, else 0.
    brand: int
    # The dearer price as a multiple of the cheaper.
    price_ratio: float | None


def compare(ours: Traits, theirs: Traits, rarities: Rarities) -> Pair:
    packs = pack_ratio(ours, theirs)
    return Pair(
        ours,
        theirs,
        (_coverage(ours, theirs, rarities), _coverage(theirs, ours, rarities)),
        compare_codes(ours, theirs),
        list(differences(ours, theirs)),
        packs,
        _brand(ours, theirs),
        _price_ratio(ours, theirs),
    )


def features(pair: Pair) -> list[float]:
    """In the order of `DIRECTIONS`."""
    ours, theirs, (one, other), codes = pair[:4]
    kinds = {kind for kind, _, _ in pair.differences}
    numbers_left = len(ours.numbers - theirs.figures) + len(theirs.numbers - ours.figures)
    return [
        min(one.found, other.found),
        *sorted((one.share, other.share)),
        *sorted((one.left, other.left)),
        *sorted((one.rarest_left, other.rarest_left)),
        *sorted((one.undescribed, other.undescribed)),
        *sorted((one.left_inside, other.left_inside)),
        *sorted((one.start_share, other.start_share)),
        _shared_neighbours(ours, theirs),
        min(one.rare_word, other.rare_word),
        _has_main_code(ours, theirs) + _has_main_code(theirs, ours),
        bool(ours.platforms & theirs.platforms) if ours.platforms or theirs.platforms else UNKNOWN,
        fuzz.ratio(" ".join(sorted(ours.vocabulary)), " ".join(sorted(theirs.vocabulary))),
        fuzz.token_set_ratio(" ".join(ours.vocabulary), " ".join(theirs.vocabulary)),
        max(_joined_word(ours, theirs), _joined_word(theirs, ours)),
        min(codes.stem, 9),
        max([*_codes_in_text(ours, theirs), *_codes_in_text(theirs, ours)], default=UNKNOWN),
        min(max(len(codes.shared), len(codes.described)), 9),
        min(max(len(codes.shared), len(codes.described), len(codes.partial)), 9),
        codes.closest,
        bool(codes.twins) + codes.twins_differ_in_digits,
        *sorted(codes.unanswered),
        *_code_distances(ours, theirs),
        *_in_descriptions(ours, theirs),
        len(ours.numbers & theirs.figures | theirs.numbers & ours.figures),
        numbers_left,
        len(shared_amounts(ours, theirs)),
        bool(ours.colours & theirs.colours),
        pair.brand,
        math.log(pair.price_ratio) if pair.price_ratio else UNKNOWN,
        "number" in kinds,
        "colour" in kinds,
        "edition" in kinds,
        "kind" in kinds,
        bool(kinds - {"number", "colour", "edition", "kind"}),
    ]


def _shared_neighbours(one: Traits, other: Traits) -> float:
    pairs, other_pairs = set(pairwise(one.words)), set(pairwise(other.words))
    return len(pairs & other_pairs) / (min(len(pairs), len(other_pairs)) or 1)


def _has_main_code(one: Traits, other: Traits) -> bool:
    """Of K-200 and K-200W, the longer names the product."""
    return bool(one.codes) and max(one.codes, key=len) in other.squashed


def _code_distances(ours: Traits, theirs: Traits) -> tuple[float, float]:
    if not (ours.codes and theirs.codes):
        return UNKNOWN, UNKNOWN
    main_codes = max(ours.codes, key=len), max(theirs.codes, key=len)
    return len(ours.codes.keys() ^ theirs.codes.keys()), Levenshtein.distance(*main_codes)


def _in_descriptions(ours: Traits, theirs: Traits) -> tuple[float, float, float]:
    """How far each title's codes, numbers and colours are borne out by the other's description."""
    codes: list[float] = []
    numbers: list[bool] = []
    colours: list[bool] = []
    for one, other in ((ours, theirs), (theirs, ours)):
        if text := other.description:
            codes += (fuzz.partial_ratio(code, text) for code in one.codes if len(code) > 4)
            numbers += (each in text or each in other.figures for each in one.figures if len(each) > 1)
            colours += (each in text or each in other.colours for each in one.colours)
    return max(codes, default=UNKNOWN), _share(numbers), _share(colours)


def _share(found: list[bool]) -> float:
    return sum(found) / len(found) if found else UNKNOWN


def _joined_word(one: Traits, other: Traits) -> int:
    """The longest word that the other writes in parts, as it may a code that has no digit."""
    return max((len(w) for w in one.words if w not in other.vocabulary and w in other.squashed), default=0)


def _codes_in_text(one: Traits, other: Traits) -> list[float]:
    return [fuzz.partial_ratio(code, other.squashed) for code in one.codes if len(code) > 3]


def _coverage(one: Traits, other: Traits, rarities: Rarities) -> Coverage:
    found = left = rarest = undescribed = inside = before = early_found = early = 0.0
    words_left, rare_word = [], 0
    for place, word in enumerate(one.words):
        weight = rarities.get(word, 1)
        early += weight / (place + 2)
        if word in other.vocabulary or _is_respelled(word, other):
            before = before if found else left
            found, inside = found + weight, left - before
            early_found += weight / (place + 2)
            if weight > _RARE and word in other.squashed:
                rare_word = max(rare_word, len(word))
        elif word not in one.brand_words:
            left += weight
            rarest = max(rarest, weight)
            words_left.append(word)
            if len(word) < 3 or word not in other.description:
                undescribed += weight
    return Coverage(
        found, left, rarest, undescribed, words_left, inside, early_found / (early or 1), rare_word
    )


def _is_respelled(word: str, other: Traits) -> bool:
    """Whether the other title has the word joined to its neighbour, cut short or mistyped."""
    if word[0].isdigit():
        return word in other.figures
    if len(word) > 3 and word in other.squashed:
        return True
    return len(word) > 2 and any(
        known[0] == word[0] and _is_spelling_of(word, known) for known in other.words
    )


@lru_cache(2**14)
def _is_spelling_of(one: str, other: str) -> bool:
    """Such as "vol" of "volume", "wrkgrp" of "workgroup" and "expresso" of "espresso"."""
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and fuzz.ratio(one, other) >= 84:
        return True
    if len(short) < 3 or len(long) < len(short) + 2:
        return False
    if _VOWELS.isdisjoint(short[1:]):
        return LCSseq.similarity(short, long) == len(short)
    return long.startswith(short)


def _brand(ours: Traits, theirs: Traits) -> int:
    for one, other in ((ours, theirs), (theirs, ours)):
        # Most titles begin with the brand.
        name = (one.brand_words or one.words)[:1]
        if name and (name[0] in other.vocabulary or _is_respelled(name[0], other)):
            return 1
    return -1 if ours.brand and theirs.brand else 0


def _price_ratio(ours: Traits, theirs: Traits) -> float | None:
    one, other = ours.listing, theirs.listing
    if not (one.price and other.price) or len({one.currency, other.currency} - {""}) > 1:
        return None
    return max(one.price, other.price) / min(one.price, other.price)
