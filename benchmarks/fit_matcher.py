"""Fit the matcher's weights: `python -m benchmarks.fit_matcher SET SET...`.

A set is a folder with mine.csv, theirs.csv and pairs.csv (`sku`, `url`, `same`, `split`).
Pairs whose split is `test` are left out of every step. The figures printed are cross-validated.
"""

import argparse
import csv
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from comparison.matcher.catalogues import candidate_pairs
from comparison.matcher.contest import MATCHED, UNLIKELY, Contender, contest_features, decisions
from comparison.matcher.features import DIRECTIONS, Pair, features
from comparison.matcher.listing import ListingFacts
from comparison.matcher.model import WEIGHTS
from comparison.matcher.verdicts import FLOOR, doubt_twins, verdict

FOLDS = 5
PAIR_TREES = {"max_iter": 150, "max_depth": 4, "learning_rate": 0.07, "max_features": 0.3}
CONTEST_TREES = {"max_iter": 60, "max_depth": 3, "learning_rate": 0.1}
CREDIT = (
    "Fitted on the training and validation pairs of Abt-Buy and Amazon-Google, by the Database Group Leipzig "
    "(Köpcke, Thor and Rahm), as split by DeepMatcher."
)

Key = tuple[int, int]


class LabelledSet(NamedTuple):
    name: str
    pairs: dict[Key, Pair]
    same: set[Key]
    labelled: set[Key]
    test: set[Key]


def read_set(folder: Path) -> LabelledSet:
    mine, theirs, labels = (
        list(csv.DictReader((folder / f"{name}.csv").read_text().splitlines()))
        for name in ("mine", "theirs", "pairs")
    )
    places = {row.get("sku") or row["url"]: n for rows in (mine, theirs) for n, row in enumerate(rows)}
    keyed = {(places[row["sku"]], places[row["url"]]): row for row in labels}
    test = {key for key, row in keyed.items() if row["split"] == "test"}
    same = {key for key in keyed.keys() - test if keyed[key]["same"] == "1"}
    found = candidate_pairs(list(map(_listing, mine)), list(map(_listing, theirs)))
    pairs = {(ours, other): pair for (ours, _), others in found for other, pair in others.items()}
    return LabelledSet(folder.name, pairs, same, keyed.keys() - test, test)


def _listing(row: dict[str, str]) -> ListingFacts:
    texts: dict[str, Any] = {name: row.get(name, "") for name in ("title", "brand", "mpn", "description")}
    return ListingFacts(**texts, price=float(row["price"] or 0) or None)


def fit(rows: Any, same: Any, directions: Sequence[int], shape: dict[str, Any]) -> Any:
    model = HistGradientBoostingClassifier(
        monotonic_cst=directions, l2_regularization=5, early_stopping=False, random_state=0, **shape
    )
    rows = np.array(rows, float)
    # It cannot fit a feature that is never known, as in a set without descriptions.
    return model.fit(np.where(np.isnan(rows).all(axis=0), 0, rows), same)


def worlds(data: LabelledSet) -> Iterator[tuple[set[int], set[int]]]:
    """Which of ours and theirs to take away: none, and halves, since real shops share only some items."""
    yield set(), set()
    for half in (0, 1):
        yield set(), {theirs for ours, theirs in data.same if ours % 2 == half}
        yield (
            {ours for ours, _ in data.pairs if ours // 2 % 2 == half},
            {theirs for ours, theirs in data.same if ours % 2 == half},
        )


def claims_in(
    data: LabelledSet, odds: dict[Key, float], without: tuple[set[int], set[int]]
) -> list[Contender]:
    verdicts: dict[int, dict[int, Any]] = defaultdict(dict)
    for (ours, theirs), pair in data.pairs.items():
        if ours not in without[0] and theirs not in without[1]:
            verdicts[ours][theirs] = verdict(pair, odds[ours, theirs])
    for found in verdicts.values():
        doubt_twins(list(found.values()))
    return [
        Contender(ours, theirs, one.likeness, bool(one.doubts), one.pack_ratio is not None)
        for ours, found in verdicts.items()
        for theirs, one in found.items()
        if one.likeness > FLOOR
    ]


def held_out_odds(sets: list[LabelledSet], *, by_set: bool) -> tuple[Any, list[dict[Key, float]]]:
    """The pair model, and each pair's odds from a model that saw nothing of its item, or of its set."""
    keys = [(number, key) for number, data in enumerate(sets) for key in data.pairs]
    rows = np.array([features(sets[number].pairs[key]) for number, key in keys], float)
    same = np.array([key in sets[number].same for number, key in keys])
    usable = np.array([key not in sets[number].test for number, key in keys])
    fold = np.array([n if by_set else zlib.crc32(b"%d" % key[0]) % FOLDS for n, key in keys])
    directions, odds = list(DIRECTIONS.values()), np.zeros(len(keys))
    for held in set(fold):
        taught = usable & (fold != held)
        model = fit(rows[taught], same[taught], directions, PAIR_TREES)
        odds[fold == held] = model.decision_function(rows[fold == held])
    by_key: list[dict[Key, float]] = [{} for _ in sets]
    for (number, key), value in zip(keys, odds.tolist(), strict=True):
        by_key[number][key] = value
    return fit(rows[usable], same[usable], directions, PAIR_TREES), by_key


def fit_contest(sets: list[LabelledSet], odds: list[dict[Key, float]]) -> Any:
    rows, same = [], []
    for data, known in zip(sets, odds, strict=True):
        for without in worlds(data):
            claims = claims_in(data, known, without)
            for claim, standing in zip(claims, contest_features(claims), strict=True):
                if claim[:2] not in data.test:
                    rows.append(standing)
                    same.append(claim[:2] in data.same)
    return fit(rows, same, [1, 1, 1], CONTEST_TREES)


def report(data: LabelledSet, odds: dict[Key, float], contest: Any) -> str:
    def states(without: tuple[set[int], set[int]]) -> dict[Any, str]:
        claims = claims_in(data, odds, without)
        standings = contest_features(claims)
        made = decisions(claims, standings, contest.decision_function(standings))
        return {claim[:2]: decision.state for claim, decision in zip(claims, made, strict=True)}

    def quality(made: dict[Any, str], same: set[Key]) -> str:
        matched = {key for key, state in made.items() if state == MATCHED} & data.labelled
        right = len(matched & same)
        return f"F1 {2 * right / (len(matched) + len(same)):.3f}, precision {right / len(matched):.3f}"

    whole, halved = list(worlds(data))[:2]
    found, fewer = states(whole), states(halved)
    offered = {key for key, state in found.items() if state != UNLIKELY}
    still_there = {key for key in data.same if key[1] not in halved[1]}
    alone = {ours for ours, _ in data.same if ours % 2 == 0}
    forced = {key[0] for key, state in fewer.items() if state == MATCHED and key not in data.test}
    return (
        f"{data.name}: {quality(found, data.same)}, "
        f"offered {len(offered & data.same) / len(data.same):.3f} among {len(offered)}, "
        f"alone {1 - len(forced & alone) / len(alone):.3f}; "
        f"with half of the partners removed: {quality(fewer, still_there)}"
    )


def stored(model: Any) -> dict[str, Any]:
    """The form that `comparison.matcher.model.Trees` reads. A shallow leaf is repeated down to the depth."""
    trees: dict[str, Any] = defaultdict(list)
    for (predictor,) in model._predictors:
        level, splits = [predictor.nodes[0]], []
        for _ in range(model.max_depth):
            splits += level
            level = [
                node if node["is_leaf"] else predictor.nodes[node[side]]
                for node in level
                for side in ("left", "right")
            ]
        trees["feature"].append([int(node["feature_idx"]) for node in splits])
        trees["threshold"].append([round(min(float(node["num_threshold"]), 1e9), 5) for node in splits])
        trees["unknown_goes_right"].append([int(not node["missing_go_to_left"]) for node in splits])
        trees["leaf"].append([round(float(node["value"]), 4) for node in level])
    return {"base": round(model._baseline_prediction.item(), 4), **trees}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET")
    parser.add_argument(
        "--across", action="store_true", help="test each set on the others' pair model; save nothing"
    )
    options = parser.parse_args()
    sets = list(map(read_set, options.sets))
    pair_model, odds = held_out_odds(sets, by_set=options.across)
    contest = fit_contest(sets, odds)
    for data, known in zip(sets, odds, strict=True):
        print(report(data, known, contest))
    if not options.across:
        weights = {
            "credit": CREDIT,
            "features": list(DIRECTIONS),
            "pair": stored(pair_model),
            "contest": stored(contest),
        }
        WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
