"""Doubts that need no vocabulary: they lie in how two titles differ."""

import re
from itertools import islice, pairwise
from string import ascii_lowercase

from comparison.matcher.features import Pair
from comparison.matcher.traits import Traits, as_written

# Prices further apart than these say "another pack or an accessory", and "another thing".
SIMILAR_PRICE, FAR_PRICE = 1.5, 2.5
_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
_STAND_INS = frozenset(("replacement", "compatible", "ersatz"))
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORT_CAPITALS = re.compile(r"\b[A-Z]{2,4}\b")


def text_doubts(pair: Pair) -> list[str]:
    doubts: list[str] = []
    if not pair.differences:
        in_wording = (check(pair) for check in (_swap, _swap_in_place, _lettered, _suffix, _bundle))
        doubts += islice(filter(None, in_wording), 1)
    if pair.brand < 0:
        doubts.append(f"Another brand: {pair.ours.listing.brand} against {pair.theirs.listing.brand}.")
    far = FAR_PRICE if any(side.words_left for side in pair.coverages) else 2 * FAR_PRICE
    if pair.price_ratio and pair.price_ratio >= far and not pair.pack_ratio:
        doubts.append(f"One costs {pair.price_ratio:.0f} times as much as the other.")
    return doubts


def imitation(pair: Pair) -> list[str]:
    """Another maker's replacement names the original's brand and part number."""
    ours, theirs = pair.ours, pair.theirs
    if ours.brand and theirs.brand and set(ours.brand_words).isdisjoint(theirs.brand_words):
        for one, other in _both_ways(pair):
            named_as_stand_in = _STAND_INS & (one.accessories - other.accessories)
            stands_in = named_as_stand_in or (one.made_for and not other.made_for)
            if stands_in and other.brand_words[0] in one.words and one.brand not in other.squashed:
                return [f"{one.listing.brand} may make this for a product by {other.listing.brand}."]
    return []


def may_be_an_accessory(pair: Pair, *, coded: bool) -> bool:
    """Yes if only one is "for" something, the prices are far apart, or an unpriced one only adds words."""
    for one, other in _both_ways(pair):
        if one.made_for and one.accessories and not other.made_for:
            return True
    if pair.price_ratio:
        return pair.price_ratio >= (2 if coded else SIMILAR_PRICE)
    return any(not side.words_left for side in pair.coverages)


def _swap(pair: Pair) -> str | None:
    """The titles are the same but for a word, or two in a row, on each side: Vanilla and Black Cherry."""
    ours, theirs = (side.words_left for side in pair.coverages)
    if not (0 < len(ours) <= 2 and 0 < len(theirs) <= 2):
        return None
    if not _are_plain(pair, *ours, *theirs):
        return None
    before = _word_before(pair.ours, ours), _word_before(pair.theirs, theirs)
    # A word that leads only one of the titles is the maker's name.
    single = len(ours) == len(theirs) == 1 and ("" in before) == (before[0] == before[1] == "")
    if single or (before[0] is not None and before[0] == before[1] and len(ours) == len(theirs)):
        return _other_wording(pair.ours, ours, pair.theirs, theirs)
    return None


def _swap_in_place(pair: Pair) -> str | None:
    """One word is replaced by another at the same place in the title: Maxi Adult and Maxi Puppy Food."""
    # Where titles have codes, those name the product and the words only describe it.
    if pair.ours.codes or pair.theirs.codes:
        return None
    for (one, other), own, others in zip(_both_ways(pair), pair.coverages, pair.coverages[::-1], strict=True):
        if len(own.words_left) == 1 and own.undescribed and (before := _word_before(one, own.words_left)):
            word, instead = own.words_left[0], dict(pairwise(other.words)).get(before, "")
            if instead in others.words_left and _are_plain(pair, word, instead):
                return _other_wording(one, [word], other, [instead])
    return None


def _other_wording(one: Traits, words: list[str], other: Traits, instead: list[str]) -> str:
    said, said_instead = " ".join(as_written(one, words)), " ".join(as_written(other, instead))
    return f"The wording differs: “{said}” against “{said_instead}”."


def _lettered(pair: Pair) -> str | None:
    """A letter after a short code makes another model: 265S. After a long one it is mostly the colour."""
    for one, other in _both_ways(pair):
        for code, written in one.codes.items():
            stem = code.rstrip(ascii_lowercase)
            if len(code) < 5 and code not in other.squashed and stem in other.listing.title.lower().split():
                return f"Another model code: {written} against {stem.upper()}."
    return None


def _are_plain(pair: Pair, *words: str) -> bool:
    """No part of a code, and no platform, which titles name or leave out as they please."""
    codes = "".join((*pair.ours.codes, *pair.theirs.codes))
    known = pair.ours.platforms | pair.theirs.platforms
    return all(word.isalpha() and word not in codes and word not in known for word in words)


def _suffix(pair: Pair) -> str | None:
    """One title only adds a short word in the middle of the name, as models are named: Encore ESP Grinder."""
    for (one, other), adds, lacks in zip(
        _both_ways(pair), pair.coverages, reversed(pair.coverages), strict=True
    ):
        if len(adds.words_left) <= 2 and not lacks.words_left and adds.undescribed:
            title = one.listing.title
            capitals = [] if title.isupper() else [word.lower() for word in _SHORT_CAPITALS.findall(title)]
            for word in adds.words_left:
                is_short = word.isalpha() and (len(word) < 3 or word in capitals)
                if is_short and word not in "".join(one.codes) and _is_in_the_name(word, one, other):
                    return f"Only one is called “{word.upper()}”."
    return None


def _is_in_the_name(word: str, one: Traits, other: Traits) -> bool:
    """It stands by itself, outside brackets, between two words that the other title has."""
    unbracketed = _LETTERS.findall(_BRACKETS.sub(" ", one.listing.title.lower()))
    if word not in one.words[1:-1] or word not in unbracketed:
        return False
    at = one.words.index(word)
    return {one.words[at - 1], one.words[at + 1]} <= other.vocabulary


def _bundle(pair: Pair) -> str | None:
    for (one, other), adds, lacks in zip(_both_ways(pair), pair.coverages, pair.coverages[::-1], strict=True):
        says_so = "bundle" in adds.words_left or (" + " in one.listing.title and bool(adds.words_left))
        adds_things = says_so or len(adds.words_left) > 2 + len(lacks.words_left)
        if one.is_bundle and not other.is_bundle and adds_things and (pair.price_ratio or 2) > 1.1:
            return "One may be a bundle with more in it."
    return None


def _word_before(traits: Traits, run: list[str]) -> str | None:
    """Empty at the title's start, and None if the words are not in a row."""
    start = traits.words.index(run[0])
    if traits.words[start : start + len(run)] != tuple(run):
        return None
    return traits.words[start - 1] if start else ""


def _both_ways(pair: Pair) -> tuple[tuple[Traits, Traits], ...]:
    return (pair.ours, pair.theirs), (pair.theirs, pair.ours)
