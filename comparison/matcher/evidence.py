"""A verdict in plain words."""

from comparison.matcher.differences import shared_amounts
from comparison.matcher.traits import as_written
from comparison.matcher.verdicts import Verdict, same_gtin, same_part_number

_WORDS_SHOWN = 6


def evidence(verdict: Verdict) -> list[str]:
    """The doubts, then what agrees, then what only one side says."""
    pair = verdict.pair
    ours, theirs = pair.ours, pair.theirs
    said = list(verdict.doubts)
    if same_gtin(pair):
        gtin = next(gtin for gtin in ours.listing.gtins if gtin.zfill(14) in theirs.gtins)
        return [*said, f"Same GTIN: {gtin}."]
    if same_part_number(pair):
        said.append(f"Same part number: {ours.listing.mpn or theirs.listing.mpn}.")
    elif code := pair.codes.shared or pair.codes.described or pair.codes.partial:
        exactly = "Similar" if code == pair.codes.partial else "Same"
        said.append(f"{exactly} model code: {ours.codes.get(code) or theirs.codes[code]}.")
    if pair.brand > 0 and (brand := ours.listing.brand or theirs.listing.brand):
        said.append(f"Same brand: {brand}.")
    if agreed := [*shared_amounts(ours, theirs), *sorted(ours.colours & theirs.colours)]:
        said.append(f"Both say {', '.join(agreed)}.")
    if any(side.words_left for side in pair.coverages):
        said.append(
            f"The titles share {sum(side.share for side in pair.coverages) / 2:.0%} of their wording."
        )
    else:
        said.append(f"The titles {'otherwise ' * bool(verdict.doubts)}have the same words.")
    for name, traits, side in zip(("first", "second"), (ours, theirs), pair.coverages, strict=True):
        if side.words_left:
            said.append(
                f"Only the {name} says: {', '.join(as_written(traits, side.words_left[:_WORDS_SHOWN]))}."
            )
    if pair.price_ratio and not verdict.pack_ratio:
        said.append(f"The prices are {pair.price_ratio - 1:.0%} apart.")
    return said
