"""Finding the few listings worth comparing with one, by the rare terms that they share."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from comparison.matcher.traits import Traits

# A term with more holders than this finds nobody, which keeps the cost of a search flat.
MOST_HOLDERS = 400
CANDIDATES_A_SHOP = 15
MOST_CANDIDATES = 30
# A candidate needs this share of the best one's weight.
_WORTH_A_LOOK = 0.25
# And this share of the weight of all the wanted terms, unless it has about that of one rare code.
_LEAST_SHARE, _ENOUGH_WEIGHT = 0.08, 12
_CODE_STEM = re.compile(r"\D*\d+")

Shop = TypeVar("Shop")


def terms(traits: Traits) -> set[str]:
    """Words, neighbouring words, codes and their stems, and GTINs. `K 200` and `K-200W` share `k200`."""
    found = {*traits.words, *traits.brand_words, *traits.codes}
    found.update(first + second for first, second in pairwise(traits.words))
    found.update(stem[0] for code in traits.codes if (stem := _CODE_STEM.match(code)))
    found.update(f"{kind} {value:.2g}" for kind, values in traits.amounts.items() for value in values)
    found.update([traits.sku] if len(traits.sku) > 4 else [])
    found.update(f"#{gtin}" for gtin in traits.gtins)
    # Where every word is common, all of them together may still be rare.
    found.add(" ".join(sorted(set(traits.words).difference(traits.brand_words))))
    return found


class CandidateFinder(Generic[Shop]):
    """Searches all shops but those `not_in`. One serves a whole batch, whose listings share many terms."""

    def __init__(
        self,
        holders: Mapping[str, Sequence[int]],
        shop_of: Callable[[int], Shop],
        not_in: Collection[Shop] = (),
    ) -> None:
        self._holders, self._shop_of, self._not_in = holders, shop_of, not_in
        self._weighed: dict[str, tuple[float, Sequence[int]]] = {}

    def find(self, wanted: Iterable[str]) -> dict[Shop, list[int]]:
        """For each shop that has any, the holders that share most with the wanted terms."""
        weights: dict[int, float] = defaultdict(float)
        by_gtin: list[int] = []
        total = 0.0
        for term in sorted(wanted):
            weight, found = self._weighed.get(term) or self._weigh(term)
            total += weight
            if term.startswith("#"):
                by_gtin += found
            for holder in found:
                weights[holder] += weight
        candidates: dict[Shop, list[int]] = defaultdict(list)
        for holder in dict.fromkeys(by_gtin):
            candidates[self._shop_of(holder)].append(holder)
        least, taken = min(_LEAST_SHARE * total, _ENOUGH_WEIGHT), 0
        for holder in sorted(weights, key=weights.__getitem__, reverse=True):
            if weights[holder] < least or taken >= MOST_CANDIDATES + len(candidates):
                break
            if holder not in by_gtin:
                least = max(least, _WORTH_A_LOOK * weights[holder])
                if len(of_shop := candidates[self._shop_of(holder)]) < CANDIDATES_A_SHOP:
                    of_shop.append(holder)
                    taken += 1
        return candidates

    def _weigh(self, term: str) -> tuple[float, Sequence[int]]:
        """The term's weight, and those of its holders that may be found."""
        if (found := self._holders.get(term)) is None:
            return math.log(4 * MOST_HOLDERS), ()
        if not 0 < len(found) <= MOST_HOLDERS:
            return 0, ()
        weight = math.log(4 * MOST_HOLDERS / len(found)) * (2 if len(term) > 4 and not term.isalpha() else 1)
        if self._not_in:
            found = [holder for holder in found if self._shop_of(holder) not in self._not_in]
        self._weighed[term] = weight, found
        return weight, found


def rarity(uses: int, listings: int) -> float:
    """From 0 for a word in every listing to 1 for one in a thousand. A few listings prove no word common."""
    return min(1, math.log((listings + 500) / max(uses, 1)) / math.log(1000))
