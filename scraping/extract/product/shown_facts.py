"""The specifications, codes and description that a page shows."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scraping.extract.markup.plain_text import element_paragraphs, one_line
from scraping.extract.markup.products import MAX_SPECS
from scraping.extract.product.layout import Layout, LayoutBox, Line
from scraping.extract.product.wording import split_label

_MAX_LABEL = 60
_MAX_ROW_LINES = 10
_MIN_DESCRIPTION = 40
# Lines from the heading.
_DESCRIPTION_REACH = 300
_CODE = re.compile(r"[^\W_][\w./+-]{1,39}+(?: [A-Z\d][A-Z\d./-]{0,11}+(?![\w:])){0,3}")
_BYLINE_REACH = 3
_BRAND_PAGE = re.compile(
    r"/(?:brands?|manufacturers?|marques?|marcas?|marken?|hersteller)/[^/]|/vendors\?q=", re.I
)
_BY = re.compile(r"^(?:by|von|par)(?: |$)|^(?:view|shop|see|more|visit|all)\b.*", re.IGNORECASE)
_NOT_FACTS = frozenset(("button", "price"))


def read_specs(layout: Layout, lines: list[Line]) -> dict[str, str]:
    own = {line.place for line in lines}
    specs: dict[str, str] = {}
    for box in layout.boxes:
        if box.first in own and _NOT_FACTS.isdisjoint(box.roles) and len(specs) < MAX_SPECS:
            for label, value in _pairs(box, layout):
                name, text = one_line(label.rstrip(":： ")), one_line(value)
                if name and text and len(name) <= _MAX_LABEL and name != text:
                    specs.setdefault(name, text)
    return dict(list(specs.items())[:MAX_SPECS])


def read_labelled(layout: Layout, lines: list[Line]) -> dict[str, list[str]]:
    """The values under each kind of label, the nearest to the heading first."""
    found: dict[str, list[str]] = {"sku": [], "mpn": [], "model": [], "gtin": [], "brand": []}
    short = [line for line in lines if len(line.text) < 120]
    for line in sorted(short, key=lambda line: ("hidden" in line.roles, layout.distance(line))):
        for part in re.split(r" ?[|•·] ?", line.text):
            if labelled := split_label(part):
                kind, rest = labelled
                # "Brand new" is no label, and a link called "Brand" is a menu.
                if kind == "brand" and ":" not in part and (rest or line.box.linked):
                    continue
                value = rest or _next_text(layout, line)
                if value := (
                    value if kind == "brand" and len(value) <= _MAX_LABEL else _code(value, ":" in part)
                ):
                    found[kind].append(value)
    return found


def read_byline(layout: Layout, lines: list[Line]) -> str | None:
    """The brand by the heading, with no label: a link to a brand's page, or an element named so."""
    for line in (line for line in lines if abs(line.place - layout.anchor) <= _BYLINE_REACH):
        for text, box in line.pieces if "hidden" not in line.roles else ():
            link = box if box.tag == "a" else box.parent or box
            is_brand = "brand" in box.roles or _BRAND_PAGE.search(link.node.attrs.get("href") or "")
            name = _BY.sub("", text)
            if is_brand and 1 < len(name) <= _MAX_LABEL and len(name.split()) <= 4 and not split_label(name):
                return name
    return None


def read_description(layout: Layout, lines: list[Line]) -> str | None:
    """The longest of the first few elements named for a description."""
    own = {line.place for line in lines}
    outermost = [
        box
        for box in layout.boxes
        if "description" in box.roles
        and box.parent is not None
        and "description" not in box.parent.roles
        and box.first in own
        and layout.distance(layout.lines[box.first]) <= _DESCRIPTION_REACH
        and _NOT_FACTS.isdisjoint(box.roles)
    ]
    texts = [element_paragraphs(box.node) or "" for box in outermost[:5]]
    return max((text for text in texts if len(text) >= _MIN_DESCRIPTION), key=len, default=None)


def _pairs(box: LayoutBox, layout: Layout) -> Iterator[tuple[str, str]]:
    cells = box.children
    if box.tag == "dl":
        pairs = [(one, other) for one, other in pairwise(cells) if (one.tag, other.tag) == ("dt", "dd")]
    elif len(cells) == 2 and _is_row(box):
        pairs = [(cells[0], cells[1])]
    else:
        pairs = []
    for label, value in pairs:
        if value.end - label.first <= _MAX_ROW_LINES and len(names := _cell(label, layout)) == 1:
            yield names[0], ", ".join(_cell(value, layout))
    if box.tag in ("li", "p") and "specs" in box.roles and box.end - box.first == 1:
        name, _, text = layout.lines[box.first].text.partition(": ")
        yield name, text


def _cell(box: LayoutBox, layout: Layout) -> list[str]:
    """A cell's lines, without its help buttons and their tips."""
    return [line.text for line in layout.lines_of(box) if _NOT_FACTS.isdisjoint(line.roles)]


def _is_row(box: LayoutBox) -> bool:
    label, value = box.children
    if box.tag == "tr":
        return value.tag == "td" and not box.holds_heading
    two_lines = "specs" in box.roles and box.end - box.first <= 3 and label.tag not in ("li", "tr", "p")
    return label.tag == "dt" or (two_lines and "heading" not in label.roles and box.tag != "tbody")


def _next_text(layout: Layout, line: Line) -> str:
    following = layout.lines[line.place + 1 : line.place + 2]
    return following[0].text if following and "price" not in following[0].roles else ""


def _code(text: str, is_surely_labelled: bool) -> str:
    """The code that `text` starts with: it has a digit or is like AB-CD, and no sentence follows."""
    code = _CODE.match(text)
    if not code or text[code.end() :].strip()[:1].islower():
        return ""
    is_word = (
        is_surely_labelled and code[0] == text and " " not in text and not (text.islower() or "/" in text)
    )
    coded = is_word or any(map(str.isdigit, code[0])) or (code[0].isupper() and "-" in code[0])
    return code[0].rstrip("./-") if coded else ""
