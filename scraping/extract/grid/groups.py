"""Sets of elements that repeat: same tag, same kind of class, under ancestors that are alike.

Comparing ancestors, not just parents, joins a grid that is split into rows or sections.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from scraping.extract.grid.survey import SurveyBox
from scraping.lazy import cached_property

_POSITION = re.compile(
    r"odd|even|first|last|alt|active|current|selected|clear\w*|sale|on-?sale|new|featured|sold-?out|out-?of-?stock"
)
_VARYING_PART = re.compile(r"\d+|(?:[-_]{1,2}(?:odd|even|first|last|alt)|Odd|Even|Alt)$")
_OFFERS_ON_A_CARD = 3
_DEPTH_OF_A_CARD = 25
# Levels up to the element that holds a grid and its twins.
_REACH_OF_TWINS = 4
# A page's columns are few and full of links. Cards with as many, for their colours, come in numbers.
_COLUMNS = 3
_LINKS_OF_A_COLUMN = 40


@dataclass(eq=False)
class Group:
    # Each member is one element, or a run of siblings that share no wrapper.
    members: list[list[SurveyBox]]
    depth: int
    doubtful: bool
    outer: "Group | None"

    @cached_property
    def pictured_cards(self) -> int:
        return sum(member[0].pictured and member[0].priced for member in self.members)

    def enclosing(self) -> Iterator["Group"]:
        group = self.outer
        while group is not None and self.depth - group.depth <= _DEPTH_OF_A_CARD:
            yield group
            group = group.outer

    def nodes(self) -> list[list[LexborNode]]:
        return [[box.node for box in member] for member in self.members]


def repeating_groups(root: SurveyBox) -> Iterator[Group]:
    pending = [([root], Group([], 0, False, None))]
    while pending:
        parents, outer = pending.pop()
        children = [child for parent in parents for child in parent.children if child.links or child.children]
        for cohort in _cohorts(children):
            members = [[box] for box in cohort if _may_be_card(box, len(cohort))]
            group = Group(members, outer.depth + 1, outer.doubtful or cohort[0].doubtful, outer)
            pending.append((cohort, group))
            if members and not _are_offers(group):
                yield group
        runs = [run for parent in parents if parent.links > 1 and parent.priced for run in _runs(parent)]
        group = Group(runs, outer.depth + 1, outer.doubtful, outer)
        if runs and not _are_offers(group):
            yield group


def with_twins(group: Group, groups: list[Group]) -> Group:
    """The group, and nearby cards that are built like its own but wrapped otherwise."""
    own = [_unwrapped(member[0]) for member in group.members if len(member) == 1]
    looks = {_look(box) for box in own if box.classes}
    around = set(islice(group.enclosing(), _REACH_OF_TWINS))
    nearby = (
        _unwrapped(member[0])
        for other in groups
        if not other.doubtful and group not in other.enclosing()
        if not around.isdisjoint(islice(other.enclosing(), _REACH_OF_TWINS))
        for member in other.members
        if len(member) == 1
    )
    places = {box.place for box in own}
    twins = {
        box.place: [box] for box in nearby if box.priced and _look(box) in looks and box.place not in places
    }
    if not twins or group.doubtful or len(own) < 2:
        return group
    return replace(
        group, members=sorted([*group.members, *twins.values()], key=lambda member: member[0].place)
    )


def _unwrapped(box: SurveyBox) -> SurveyBox:
    while len(box.children) == 1 and box.children[0].priced and box.children[0].links == box.links:
        box = box.children[0]
    return box


def _look(box: SurveyBox) -> tuple[object, ...]:
    return tuple((one.tag, _stable_names(one.classes)) for one in (box, *box.children))


def _may_be_card(box: SurveyBox, alike: int) -> bool:
    has_offers = box.pictured and alike > 1 and not box.holds_pictured_cards
    is_column = box.links > _LINKS_OF_A_COLUMN and alike <= _COLUMNS
    return box.links > 0 and not is_column and (has_offers or not box.plural)


def _are_offers(group: Group) -> bool:
    """A few priced links in each pictured card are its parts or its other sellers, not products."""
    if group.pictured_cards:
        return False
    enclosing = (outer.pictured_cards for outer in group.enclosing())
    return any(cards > 1 and len(group.members) <= _OFFERS_ON_A_CARD * cards for cards in enclosing)


def _cohorts(boxes: list[SurveyBox]) -> list[list[SurveyBox]]:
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
    return frozenset(_VARYING_PART.sub("", name) for name in classes.split() if not _POSITION.fullmatch(name))


def _runs(parent: SurveyBox) -> list[list[SurveyBox]]:
    """Cards with no element of their own: a link, then its price, then the next product's link."""
    runs: list[list[SurveyBox]] = []
    for child in parent.children:
        if child.links and child.priced:
            return []
        if child.links and (not runs or child.first_link != runs[-1][0].first_link):
            runs.append([child])
        elif runs:
            runs[-1].append(child)
    priced = [run for run in runs if any(box.priced for box in run)]
    return priced if len(priced) > 1 else []
