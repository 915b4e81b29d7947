"""Sets of elements that repeat: same tag, same kind of class, under ancestors that are alike.

Comparing ancestors, not just parents, joins a grid that is split into rows or sections.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from scraping.extract.grid.survey import Box

_POSITION = re.compile(
    r"odd|even|first|last|alt|active|current|selected|clear\w*|sale|on-?sale|new|featured|sold-?out|out-?of-?stock"
)


@dataclass(slots=True)
class Group:
    # Each member is one element, or a run of siblings that share no wrapper.
    members: list[list[Box]]
    depth: int
    doubtful: bool

    def nodes(self) -> list[list[LexborNode]]:
        return [[box.node for box in member] for member in self.members]


def repeating_groups(root: Box) -> Iterator[Group]:
    pending = [([root], 0, False)]
    while pending:
        parents, depth, doubtful = pending.pop()
        children = [child for parent in parents for child in parent.children if child.links or child.children]
        for cohort in _cohorts(children):
            within_doubt = doubtful or cohort[0].doubtful
            pending.append((cohort, depth + 1, within_doubt))
            if members := [[box] for box in cohort if box.links and not box.plural]:
                yield Group(members, depth + 1, within_doubt)
        runs = [run for parent in parents if parent.links > 1 and parent.priced for run in _runs(parent)]
        if runs:
            yield Group(runs, depth + 1, doubtful)


def _cohorts(boxes: list[Box]) -> list[list[Box]]:
    """Boxes sorted by their tag and by the class that each shares with the most others."""
    if len(boxes) < 2:
        return [boxes] if boxes else []
    usage = Counter((box.tag, name) for box in boxes for name in _stable_names(box.classes))
    name_of_shape: dict[tuple[object, ...], str] = {}
    cohorts = defaultdict(list)
    for box in boxes:
        name = max(_stable_names(box.classes), key=lambda name: (usage[box.tag, name], name), default="")
        if box.links and box.priced and not box.plural:
            # Cards that are built alike belong together, whatever hash or state their classes hold.
            shape = box.tag, *((child.tag, _stable_names(child.classes)) for child in box.children)
            name = name_of_shape.setdefault(shape, name) if usage[box.tag, name] < len(boxes) else name
        cohorts[box.tag, name, box.doubtful].append(box)
    return list(cohorts.values())


@lru_cache(maxsize=4096)
def _stable_names(classes: str) -> frozenset[str]:
    return frozenset(re.sub(r"\d+", "", name) for name in classes.split() if not _POSITION.fullmatch(name))


def _runs(parent: Box) -> list[list[Box]]:
    """Cards with no element of their own: a link, then its price, then the next product's link."""
    runs: list[list[Box]] = []
    for child in parent.children:
        if child.links and child.priced:
            return []
        if child.links and (not runs or child.first_link != runs[-1][0].first_link):
            runs.append([child])
        elif runs:
            runs[-1].append(child)
    priced = [run for run in runs if any(box.priced for box in run)]
    return priced if len(priced) > 1 else []
