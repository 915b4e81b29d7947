"""Choosing, among a page's repeating elements, the grid of its products."""

import math
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.classify.empty_pages import says_empty
from scraping.extract.grid.cards import Card, read_cards
from scraping.extract.grid.groups import Group, repeating_groups, with_twins
from scraping.extract.grid.non_products import CARD_NAME, products_among
from scraping.extract.grid.stated import StatedProducts
from scraping.extract.grid.survey import Survey, SurveyBox
from scraping.extract.navigation.totals import is_whole_list
from scraping.extract.page import Page
from scraping.extract.words import spaced

# A priced product adds 1 to its group's score, and an unpriced one 0.3. The other two are factors.
_UNPRICED = 0.3
_DOUBTFUL = 0.05
_SECTION = 0.9
_TOO_MANY_FOR_A_SHOWCASE = 10
_MAX_GROUPS_READ = 25
_MAX_BREAKS_TRIED = 2


@dataclass(slots=True)
class Grid:
    cards: list[Card] = field(default_factory=list)
    # Carousels, suggestions and the like.
    left_out: list[LexborNode] = field(default_factory=list)
    # The cards are "featured" or the like, and stand in for a list that the page lacks.
    is_showcase: bool = False
    # Where in the page's order the list ends, and where it might end sooner.
    end: int = 0
    breaks: list[int] = field(default_factory=list)


def find_grid(page: Page, stated: StatedProducts) -> Grid:
    survey = Survey(page)
    grid = _best_grid(page, survey, stated)
    if not grid.cards and survey.has_veiled_grid and not says_empty(page):
        # Some shops hide their list until a script has run.
        return _best_grid(page, Survey(page, unveil=True), stated)
    if grid.end < survey.headline_place and 0 < len(grid.cards) < _TOO_MANY_FOR_A_SHOWCASE:
        # A few products ahead of the page's heading are a side column, if others follow the heading.
        below = _best_grid(page, survey, stated, start=survey.headline_place)
        if any(card.price for card in below.cards) and not below.is_showcase:
            below.left_out += [node for card in grid.cards for node in card.nodes]
            return below
    for end in grid.breaks[:_MAX_BREAKS_TRIED]:
        # What follows all the products that the page counts is suggestions, whatever its heading says.
        first = _best_grid(page, survey, stated, end=end)
        if first.cards and not first.is_showcase and is_whole_list(page, len(first.cards)):
            kept = {card.item.url for card in first.cards}
            first.left_out += [
                node for card in grid.cards if card.item.url not in kept for node in card.nodes
            ]
            return first
    return grid


def _breaks(survey: Survey, groups: list[Group], cards: list[Card]) -> list[int]:
    """The places of the headings that follow a card and stand before the last of `cards`."""
    own = {card.nodes[0].mem_id for card in cards}
    members = [member for group in groups if not group.doubtful for member in group.members]
    last = max((member[0].place for member in members if member[0].node.mem_id in own), default=0)
    spans = [(m[0].place, m[-1].end) for m in members if m[0].pictured and any(box.priced for box in m)]
    steps = sorted(
        [
            *((start, 1) for start, _ in spans),
            *((end, -1) for _, end in spans),
            *((place, 0) for place in survey.headings),
        ]
    )
    breaks, depth, follows_card = [], 0, False
    for place, step in steps:
        depth += step
        if not step and not depth and follows_card and place < last:
            breaks.append(place)
        follows_card = bool(step)
    return breaks


def _best_grid(
    page: Page, survey: Survey, stated: StatedProducts, *, start: int = 0, end: float = math.inf
) -> Grid:
    """The cards must lie between the places `start` and `end` of the page."""
    groups = list(repeating_groups(survey.root)) if survey.root else []
    for group in groups:
        group.members = [
            member
            for member in group.members
            if member[0].node.mem_id not in survey.headline
            and start <= member[0].place
            and member[-1].end < end
        ]
    # A home page's featured products are all the list it has.
    least = 0 if addresses.is_home(urls.normalise(page.url)) else _DOUBTFUL * _TOO_MANY_FOR_A_SHOWCASE
    likely = [group for group in groups if not group.doubtful or _promise(group)[0] >= least]
    best_score, best = 0.0, Grid()
    settled: list[Group] = []
    for group in sorted(likely, key=_promise, reverse=True)[:_MAX_GROUPS_READ]:
        if _promise(group)[0] <= best_score:
            break
        if _is_part_of(group, settled):
            continue
        read = read_cards(page, with_twins(group, groups).nodes(), stated)
        cards = products_among(page, read)
        priced = sum(card.price is not None for card in cards)
        score = _score(priced, len(cards), group)
        if len(cards) == 1 < len(read):
            # Siblings of which only one is a product are the page's sections. The real card is further in.
            score *= _SECTION
        elif 2 * priced >= len(group.members) > 1:
            settled.append(group)
        if score > best_score and not (group.doubtful and (score < least or says_empty(page))):
            best_score, best.cards, best.is_showcase = score, cards, group.doubtful
            best.end = max(box.end for box in group.members[-1])
    doubtful = [box.node for group in groups if group.doubtful for member in group.members for box in member]
    best.left_out = survey.left_out + doubtful
    best.breaks = _breaks(survey, groups, best.cards)
    return best


def _is_part_of(group: Group, settled: list[Group]) -> bool:
    """Read alone, a card's inner part would lose the label that marks it as an advertisement."""
    return any(outer in settled and len(outer.members) >= len(group.members) for outer in group.enclosing())


def _score(priced: int, total: int, group: Group) -> float:
    return (priced + _UNPRICED * (total - priced)) * (_DOUBTFUL if group.doubtful else 1)


def _promise(group: Group) -> tuple[float, bool, int, int]:
    """The most that a group can score, then what decides between a card and its wrappers or parts."""
    boxes = [box for member in group.members for box in member]
    priced = sum(any(box.priced for box in member) for member in group.members)
    pictured = any(box.pictured for box in boxes)
    named = bool(boxes) and _is_named_card(boxes[0])
    if not (priced or pictured or named):
        return 0, False, False, 0
    score = _score(priced, len(group.members), group)
    if len(group.members) > 1:
        return score, True, True, -group.depth
    return score, pictured, named + (boxes[0].tag in ("li", "tr")), -group.depth if named else group.depth


def _is_named_card(box: SurveyBox) -> bool:
    return box.tag in ("li", "article", "tr") or any(
        CARD_NAME.search(spaced(name)) for name in box.classes.split()
    )
