"""What a pair is worth by itself: GTIN first, then brand with part number, then the text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from comparison.matcher.codes import compare_codes
from comparison.matcher.differences import CONTENTS, differences, pack_ratio
from comparison.matcher.features import Pair, Rarities, compare, features
from comparison.matcher.model import trees
from comparison.matcher.text_doubts import SIMILAR_PRICE, imitation, may_be_an_accessory, text_doubts
from comparison.matcher.traits import Traits

# Log-odds. A sure pair needs no contest, and one below the floor is not worth keeping.
SURE = 12.0
FLOOR = -5.5
_SAME_WORDS = 4.0
_HALF_PRICE = 2
_OTHER_THING = -3.5
_DOUBT_COSTS = 1.5
_TOO_CLOSE_TO_CALL = 1.0
# Titles are careless with these, so they tell no twins apart.
_WEAK = ("number", "edition", "kind")
# Differences that count despite one part number. Others, such as two lengths, may describe different parts.
_UNDER_ONE_PART_NUMBER = {"colour", "size", "wearer", "condition", "storage", *CONTENTS}
_ALSO_HAS = "The shop also has"

Ours = TypeVar("Ours")
Theirs = TypeVar("Theirs")


class Verdict(NamedTuple):
    pair: Pair
    likeness: float
    # Why the pair may not be matched unasked, in words.
    doubts: list[str]
    pack_ratio: float | None


def judge_shops(pairs: Mapping[Ours, Mapping[Theirs, Pair]]) -> Iterator[tuple[Ours, Theirs, Verdict]]:
    """The verdicts worth keeping. Each inner mapping holds one listing's pairs in one shop."""
    odds = iter(trees("pair").log_odds([features(pair) for shop in pairs.values() for pair in shop.values()]))
    for ours, shop in pairs.items():
        verdicts = {theirs: verdict(pair, next(odds)) for theirs, pair in shop.items()}
        doubt_twins(list(verdicts.values()))
        yield from ((ours, theirs, found) for theirs, found in verdicts.items() if found.likeness > FLOOR)


def turned(found: Verdict, rarities: Rarities) -> Verdict:
    """The same verdict, worded from the other side."""
    other = verdict(compare(found.pair.theirs, found.pair.ours, rarities), found.likeness)
    twins = [doubt for doubt in found.doubts if doubt.startswith(_ALSO_HAS)]
    return other._replace(likeness=found.likeness, doubts=other.doubts + twins)


def verdict(pair: Pair, text_odds: float) -> Verdict:
    ours, theirs = pair.ours, pair.theirs
    if text_odds < FLOOR and not (same_gtin(pair) or same_part_number(pair) or _same_words(pair)):
        return Verdict(pair, text_odds, [], None)
    packs = _other_pack(pair)
    doubts = [] if packs is None else [f"Another pack size: {_pack_words(pair)}. Compare by unit price."]
    if same_gtin(pair):
        # Shops reuse a GTIN for a refurbished piece or a multipack, and for little else.
        doubts += _stated(pair, {"condition"})
        return Verdict(pair, _SAME_WORDS if doubts else SURE, doubts, packs)
    kinds = {kind for kind, _, _ in pair.differences}.difference(CONTENTS if packs else ())
    coded = same_part_number(pair) or (len(pair.codes.shared) > 4 and not pair.codes.twins)
    if coded:
        kinds -= {"number", "edition"}
    if not may_be_an_accessory(pair, coded=coded):
        kinds.discard("kind")
    if ours.mpn and ours.mpn == theirs.mpn:
        kinds.discard("kind")
        if not (ours.listing.variant_of or theirs.listing.variant_of) and _has_similar_price(pair):
            kinds &= _UNDER_ONE_PART_NUMBER
    others = (
        _stated(pair, kinds) + _code_doubts(pair) + imitation(pair) + ([] if coded else text_doubts(pair))
    )
    if ours.gtins and theirs.gtins and not packs:
        others.append("The GTINs differ.")
    if same_part_number(pair) and not (doubts or others):
        return Verdict(pair, SURE, [], None)
    alike = _same_words(pair) and (packs or (pair.price_ratio or 1) < _HALF_PRICE)
    likeness = max(text_odds, _SAME_WORDS) if alike or same_part_number(pair) else text_odds
    if packs and kinds.difference(_WEAK):
        # Another pack of another colour or size is nothing to compare with.
        likeness = min(likeness, _OTHER_THING)
    if others:
        likeness = min(likeness, _SAME_WORDS) - _DOUBT_COSTS * len(others)
    return Verdict(pair, min(likeness, SURE - 1), doubts + others, packs)


def doubt_twins(verdicts: Sequence[Verdict]) -> None:
    """Of one shop's candidates that differ from each other, only a clear best may be the same as ours."""
    likely = [found for found in verdicts if found.likeness > -1 and not found.doubts]
    likely.sort(key=lambda found: -found.likeness)
    for better, worse in combinations(likely[:20], 2):
        one, other = better.pair.theirs, worse.pair.theirs
        if _are_twins(one, other):
            for doubted, rival in ((worse, better), (better, worse)):
                beaten = doubted.likeness < rival.likeness + _TOO_CLOSE_TO_CALL
                if beaten and doubted.likeness < SURE and not doubted.doubts:
                    doubted.doubts.append(f"{_ALSO_HAS} “{rival.pair.theirs.listing.title}”.")


def _are_twins(one: Traits, other: Traits) -> bool:
    if one.listing.variant_of and one.listing.variant_of == other.listing.variant_of:
        return True
    # Shops number their own listings, so codes of digits alone tell nothing here.
    codes = compare_codes(one, other).twins or ("0", "0")
    stated = any(kind not in _WEAK for kind, _, _ in differences(one, other))
    return stated or pack_ratio(one, other) is not None or not codes[0].isdigit()


def same_gtin(pair: Pair) -> bool:
    return not pair.ours.gtins.isdisjoint(pair.theirs.gtins)


def same_part_number(pair: Pair) -> bool:
    """One states an MPN that the other repeats, and the rest of them shows that it is no coincidence."""
    for one, other in ((pair.ours, pair.theirs), (pair.theirs, pair.ours)):
        if one.mpn and (one.mpn in (other.mpn, other.sku) or one.mpn in other.codes):
            overlap = max(coverage.share for coverage in pair.coverages)
            if pair.brand > 0:
                return overlap > 0.25 or len(one.mpn) > 5
            return overlap > 0.4 and len(one.mpn) > 5
    return False


def _same_words(pair: Pair) -> bool:
    return all(side.found and not side.words_left for side in pair.coverages)


def _has_similar_price(pair: Pair) -> bool:
    return (pair.price_ratio or 1) < SIMILAR_PRICE


def _other_pack(pair: Pair) -> float | None:
    """A count that only one title states is no difference between equal codes at similar prices."""
    both_state = pair.ours.pack and pair.theirs.pack
    contents_differ = any(kind in CONTENTS for kind, _, _ in pair.differences)
    similar_price = _has_similar_price(pair)
    if pair.pack_ratio and not (both_state or contents_differ) and same_part_number(pair):
        # Twice the price is no sign of a hundred times the quantity.
        similar_price |= (pair.price_ratio or 1) ** 2 < max(pair.pack_ratio, 1 / pair.pack_ratio)
    if same_gtin(pair):
        return pair.pack_ratio if (both_state and not contents_differ) or not similar_price else None
    coded = same_part_number(pair) or len(pair.codes.shared) > 4
    return None if coded and similar_price and not (both_state or contents_differ) else pair.pack_ratio


def _pack_words(pair: Pair) -> str:
    def words(pack: int | None, amounts: dict[str, dict[float, str]]) -> str:
        contents = [written for kind in CONTENTS for written in amounts.get(kind, {}).values()]
        return " × ".join([*([str(pack)] if pack else []), *contents[:1]]) or "1"

    return " against ".join(words(side.pack, side.amounts) for side in (pair.ours, pair.theirs))


def _stated(pair: Pair, kinds: set[str]) -> list[str]:
    return [
        f"Another {kind}: {ours} against {theirs}."
        for kind, ours, theirs in pair.differences
        if kind in kinds
    ]


def _code_doubts(pair: Pair) -> list[str]:
    ours, theirs, codes = pair.ours, pair.theirs, pair.codes
    if same_part_number(pair):
        return []
    unrelated = ours.mpn not in theirs.squashed and theirs.mpn not in ours.squashed
    # A shop may give its own number as the MPN. Then the model code in both titles counts for more.
    if ours.mpn and theirs.mpn and unrelated and (codes.twins or len(codes.shared) < 5):
        return [f"Another part number: {ours.listing.mpn} against {theirs.listing.mpn}."]
    if codes.twins and max(len(codes.shared), len(codes.partial)) < max(len(codes.twins[0]), 4):
        return [f"Another model code: {codes.twins[0]} against {codes.twins[1]}."]
    return []
