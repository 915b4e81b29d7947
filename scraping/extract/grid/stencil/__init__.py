"""Reading cards by stencil, which costs a tenth of reading them in full.

A shop prints all its cards from one template. The first card of each look is read in full and becomes a
stencil; a later card whose markup differs only in its values is read by picking those out.
"""

import html
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice

from selectolax.lexbor import LexborNode

from scraping.extract.grid.cards import Card, read_card
from scraping.extract.grid.parts import Parts
from scraping.extract.grid.stencil.learning import learn_stencil
from scraping.extract.grid.stencil.reading import Stencil
from scraping.extract.page import Page
from scraping.item import Item

# Where every card is different, learning would cost more than it saves.
_MAX_LESSONS = 40
_MAX_CHARACTERS = 30_000


@dataclass(slots=True)
class _Stencils:
    """One list layout's stencils, by their number of tags. Threads only ever append."""

    by_length: defaultdict[int, list[Stencil]] = field(default_factory=lambda: defaultdict(list))
    lessons: int = 0


@lru_cache(maxsize=512)
def _stencils_for(host: str, language: str | None, item_selector: str) -> _Stencils:
    return _Stencils()


def read_by_stencil(page: Page, nodes: list[LexborNode], item_selector: str) -> list[Item | Card | None]:
    """For each node its product if a stencil fits, or else what the full reader makes of it."""
    stencils = _stencils_for(page.host, page.language, item_selector)
    markups = [node.html or "" for node in nodes]
    is_shared = partial(_is_in_several, markups)
    found: list[Item | Card | None] = []
    for node, markup in zip(nodes, markups, strict=True):
        length = markup.count("<")
        for stencil in stencils.by_length.get(length, ()):
            if item := stencil.read(page, markup):
                found.append(item)
                break
        else:
            card = read_card(page, [node], Parts([node]), is_shared)
            found.append(card)
            if card and card.prices and stencils.lessons < _MAX_LESSONS and len(markup) < _MAX_CHARACTERS:
                stencils.lessons += 1
                if learned := learn_stencil(page, card, markup):
                    stencils.by_length[length].append(learned)
    return found


def _is_in_several(markups: list[str], href: str) -> bool:
    written = f'href="{html.escape(href, quote=False)}"'
    return len(list(islice((markup for markup in markups if written in markup), 2))) > 1
