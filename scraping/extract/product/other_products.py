"""Telling the lines about other products from the page's own, where no class name gives them away."""

from collections import Counter
from collections.abc import Iterator

from scraping.extract.pricing.amounts import has_amount
from scraping.extract.product.layout import Layout, LayoutBox, Line
from scraping.extract.product.wording import meanings

_MAX_CARD_LINES = 25
_MAX_SIDE_BOX_LINES = 5


def own_lines(layout: Layout) -> list[Line]:
    """The lines outside product cards and outside sections headed "You may also like"."""
    # Each section adds one where it starts and takes it back where it ends.
    steps = Counter[int]()
    for first, end in (*_cards(layout), *_headed_sections(layout)):
        steps[first] += 1
        steps[end] -= 1
    kept, depth = [], 0
    for line in layout.lines:
        depth += steps.get(line.place, 0)
        if not depth:
            kept.append(line)
    return kept


def _cards(layout: Layout) -> Iterator[tuple[int, int]]:
    """Short siblings of one shape, each with a link to another page and its picture or its price."""
    for box in layout.boxes:
        if box.has_link and len(box.children) > 1:
            cards = [(child, _shape(child)) for child in box.children if _could_be_card(child, layout)]
            shapes = Counter(shape for _, shape in cards)
            yield from ((card.first, card.end) for card, shape in cards if shapes[shape] > 1)


def _could_be_card(box: LayoutBox, layout: Layout) -> bool:
    if not box.has_link or box.holds_heading or box.end - box.first > _MAX_CARD_LINES:
        return False
    lines = layout.lines_of(box)
    is_entry = box.tag == "li" and len(lines) <= 3 and lines[0].box.linked
    return box.has_linked_picture or (is_entry and any(has_amount(line.text[:200]) for line in lines))


def is_by_other_product(line: Line) -> bool:
    """Whether the line shares a small box with a picture that links to another page, as in a side box."""
    box: LayoutBox | None = line.box
    while box is not None and not box.holds_heading and box.end - box.first <= _MAX_SIDE_BOX_LINES:
        if box.has_linked_picture:
            return True
        box = box.parent
    return False


def _shape(box: LayoutBox) -> tuple[str, ...]:
    return box.tag, *(box.node.attributes.get("class") or "").split()[:1]


def _headed_sections(layout: Layout) -> Iterator[tuple[int, int]]:
    for line in layout.lines:
        if "heading" in line.roles and len(line.text) < 80 and "others" in meanings(line.text):
            section = line.box
            while section.parent and section.end <= line.place + 2 and not section.holds_heading:
                section = section.parent
            if not section.holds_heading:
                yield line.place, section.end
            elif line.place > layout.anchor:
                yield line.place, min(section.end or len(layout.lines), line.place + _MAX_CARD_LINES)
