"""All that a card could be read as, as plain data that outlives the page."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
from selectolax.lexbor import LexborNode

from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card as GridCard
from scraping.extract.grid.stock import is_buy_label, stock_of

BUY_BUTTON = "buy button"
_DIGIT = re.compile(r"\d")
_STOCK_CLASS = re.compile(r"(?i)in[-_]?stock|out[-_]?of[-_]?stock|sold[-_]?out")
# Such as `stock-0`. Other names with a number belong to one product or one position.
_STOCK_LEVEL = re.compile(r"(?i)\S*(?:stock|avail|status|inventory|qty|lager)[^\d\s]*\d$")
_LONGEST_MARK = 40


class CardEvidence(msgspec.Struct, omit_defaults=True):
    """A place is a path inside the card, such as `div.price > del`; `#2` marks a second value there."""

    # Place -> candidate.
    titles: dict[str, str] = {}
    amounts: dict[str, Decimal] = {}
    # Known signs of stock, such as `span.badge: out_of_stock`.
    stock_signs: list[str] = []
    # Short texts and class names, of which one may be a sign that Gifty does not know.
    marks: list[str] = []
    ids: list[str] = []


def evidence_of(card: GridCard) -> CardEvidence:
    roots = {node.mem_id for node in card.nodes}
    visible = [text for text in card.parts.texts if not text.roles & role.HIDDEN]
    elements = [each for node in card.nodes if node.is_element_node for each in node.traverse()]
    classes = {name for each in elements for name in lasting_classes(each.attrs.get("class") or "")}
    signs = {f".{name}" for name in classes if _STOCK_CLASS.search(name)}
    for text in visible:
        if kind := BUY_BUTTON if is_buy_label(text.value) else stock_of(text.value, 3):
            signs.add(f"{place_of(text.owner, roots)}: {kind}")
    words = {
        text.value for text in visible if len(text.value) < _LONGEST_MARK and not _DIGIT.search(text.value)
    }
    classes.update(name for each in elements for name in _stock_levels(each.attrs.get("class") or ""))
    states = {"[disabled]" for each in elements if "disabled" in each.attrs}
    return CardEvidence(
        titles=_by_place(card.titles, roots),
        amounts=_by_place(card.amounts, roots),
        stock_signs=sorted(signs),
        marks=sorted({*words, *states, *(f".{name}" for name in classes)}),
        ids=sorted(set(card.ids.values())),
    )


def place_of(node: LexborNode | None, roots: set[int]) -> str:
    steps = []
    while node is not None and node.mem_id not in roots:
        steps.append(".".join([node.tag or "", *lasting_classes(node.attrs.get("class") or "")[:2]]))
        node = node.parent
    return " > ".join(reversed(steps[:3])) or "card"


@lru_cache(maxsize=8192)
def lasting_classes(names: str) -> tuple[str, ...]:
    """A name with a digit in it usually belongs to one product or one position."""
    return tuple(name for name in names.split() if not _DIGIT.search(name))


@lru_cache(maxsize=8192)
def _stock_levels(names: str) -> tuple[str, ...]:
    return tuple(name for name in names.split() if len(name) < _LONGEST_MARK and _STOCK_LEVEL.match(name))


def _by_place(candidates: Iterable[Any], roots: set[int]) -> dict[str, Any]:
    seen: Counter[str] = Counter()
    values = {}
    for candidate in candidates:
        seen[place := place_of(candidate.node, roots)] += 1
        values[place if seen[place] == 1 else f"{place} #{seen[place]}"] = candidate.value
    return values
