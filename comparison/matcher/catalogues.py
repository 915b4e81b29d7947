"""Matching two whole catalogues in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from comparison.matcher.candidates import CandidateFinder, rarity, terms
from comparison.matcher.contest import UNLIKELY, Contender, decide
from comparison.matcher.evidence import evidence
from comparison.matcher.features import Pair, compare
from comparison.matcher.listing import ListingFacts
from comparison.matcher.traits import read_traits
from comparison.matcher.verdicts import judge_shops

_BATCH = 500


class FoundPair(NamedTuple):
    # Places in the two catalogues.
    ours: int
    theirs: int
    state: str
    score: float
    evidence: list[str]


def match_catalogues(
    ours: Sequence[ListingFacts], theirs: Sequence[ListingFacts], shops: Sequence[str] | None = None
) -> list[FoundPair]:
    """The matched and suggested pairs. `shops` names the shop of each of theirs, if there are several."""
    claims, places, reasons = [], [], []
    rest = candidate_pairs(ours, theirs, shops)
    while pairs := dict(islice(rest, _BATCH)):
        for (place, shop), other, verdict in judge_shops(pairs):
            other_pack = verdict.pack_ratio is not None
            claims.append(Contender((place, shop), other, verdict.likeness, bool(verdict.doubts), other_pack))
            places.append((place, other))
            reasons.append(evidence(verdict))
    decided = zip(places, decide(claims), reasons, strict=True)
    found = [
        FoundPair(*pair, *decision, words) for pair, decision, words in decided if decision.state != UNLIKELY
    ]
    return sorted(found, key=lambda pair: (pair.ours, -pair.score))


def candidate_pairs(
    ours: Sequence[ListingFacts], theirs: Sequence[ListingFacts], shops: Sequence[str] | None = None
) -> Iterator[tuple[tuple[int, str], dict[int, Pair]]]:
    """For each of ours and each shop, its comparisons with that shop's candidates."""
    our_traits, their_traits = list(map(read_traits, ours)), list(map(read_traits, theirs))
    uses = Counter(word for traits in (*our_traits, *their_traits) for word in traits.words)
    rarities = {word: rarity(count, len(ours) + len(theirs)) for word, count in uses.items()}
    holders = defaultdict(list)
    for place, traits in enumerate(their_traits):
        for term in terms(traits):
            holders[term].append(place)
    finder = CandidateFinder(holders, lambda other: shops[other] if shops else "")
    for place, traits in enumerate(our_traits):
        for shop, others in finder.find(terms(traits)).items():
            yield (place, shop), {other: compare(traits, their_traits[other], rarities) for other in others}
