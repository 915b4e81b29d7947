"""Making a stencil from a card that was read in full."""

import re
from collections.abc import Callable, Collection
from copy import copy

from scraping import urls
from scraping.extract.grid import roles as role
from scraping.extract.grid.cards import Card
from scraping.extract.grid.images import IMAGE_ATTRIBUTES, source_in
from scraping.extract.grid.parts import NAMING_ATTRIBUTES
from scraping.extract.grid.ratings import rating_texts
from scraping.extract.grid.stencil.numbers import learn_numbers
from scraping.extract.grid.stencil.reading import Stencil, is_prose
from scraping.extract.grid.stencil.tokens import (
    MARKUP,
    TEXT,
    cut,
    kinds_of,
    pattern_of,
    picker,
    text_of,
    value_of,
)
from scraping.extract.page import Page

_HEEDED = frozenset((MARKUP, TEXT, "class", "style", *NAMING_ATTRIBUTES))


class _Sample:
    """A card's tokens. Those that no value claims must be the same in every card that fits."""

    def __init__(self, markup: str) -> None:
        self.tokens = cut(markup)
        self.kinds = kinds_of(markup)
        self.unclaimed = set(range(len(self.tokens)))

    def claim(self, kinds: Collection[str], test: Callable[[str], object]) -> list[int]:
        places = [at for at in sorted(self.unclaimed) if self.kinds[at] in kinds and test(self.tokens[at])]
        self.unclaimed.difference_update(places)
        return places

    def claim_text(self, text: str | None, kinds: Collection[str] = (TEXT,)) -> list[int]:
        return self.claim(kinds, lambda token: text_of(token) == text)


def learn_stencil(page: Page, card: Card, markup: str) -> Stencil | None:
    """None unless the stencil reads this very card as the full reader did."""
    item, sample = card.item, _Sample(markup)
    links = sample.claim(
        ["href"], lambda token: urls.normalise(page.absolute(value_of(token)) or "") == item.url
    )
    links = [place for place in links if sample.tokens[place] == sample.tokens[links[0]]]
    titles = sample.claim_text(item.title)
    if not (links and titles and card.prices):
        return None
    is_titled = all(text.roles & role.TITLE for text in card.parts.texts if text.value == item.title)
    brands = sample.claim_text(item.brand)
    image = _claim_image(page, sample, item.image_url)
    rated = [sample.claim_text(text, (TEXT, "aria-label", "title")) for text in rating_texts(card.parts)]
    prose = sample.claim([TEXT], lambda token: is_titled and is_prose(text_of(token)))
    classes = sample.claim(["class"], lambda token: re.search(r"\d{3}|\b(?:first|last|odd|even)\b", token))
    # Digits in a style are a rating's stars, or a picture's size.
    sample.claim(["style"], lambda token: "url(" not in token and "none" not in token and "%" in token)
    numbered = sample.claim([TEXT], lambda token: re.search("[0-9]", token))
    numbers = learn_numbers(picker(numbered)(sample.tokens), card.prices)
    if numbers is None:
        return None
    free = {*range(len(sample.tokens))} - {place for place in sample.unclaimed if _is_heeded(sample, place)}
    stars = [places[0] for places in rated if places]
    wanted = [
        *links,
        *titles,
        *brands[:1],
        *([image[0]] if image else []),
        *stars,
        *prose,
        *classes,
        *numbered,
    ]
    group = {place: number for number, place in enumerate(sorted(set(wanted)))}
    stencil = Stencil(
        sample=copy(item),
        pattern=pattern_of(markup, free, group),
        pick_numbers=picker([group[place] for place in numbered]),
        numbers=numbers,
        links=[group[place] for place in links],
        titles=[group[place] for place in titles],
        is_titled=is_titled,
        brand=group[brands[0]] if brands else None,
        image=(group[image[0]], image[1]) if image else None,
        pick_rating=picker([group[place] for place in stars]),
        classes=[(group[place], role.roles_of("", sample.tokens[place])) for place in classes],
        prose=[group[place] for place in prose],
    )
    return stencil if stencil.read(page, markup) == item else None


def _claim_image(page: Page, sample: _Sample, url: str | None) -> tuple[int, str] | None:
    places = [place for place, kind in enumerate(sample.kinds) if kind in IMAGE_ATTRIBUTES]
    places.sort(key=lambda place: IMAGE_ATTRIBUTES.index(sample.kinds[place]))
    own = (place for place in places if url and page.absolute(_source_at(sample, place)) == url)
    return next(((place, sample.kinds[place]) for place in own), None)


def _source_at(sample: _Sample, place: int) -> str | None:
    return source_in(sample.kinds[place], value_of(sample.tokens[place]))


def _is_heeded(sample: _Sample, place: int) -> bool:
    kind, token = sample.kinds[place], sample.tokens[place]
    if kind in IMAGE_ATTRIBUTES:
        # Where the sample has a placeholder, another card may have its picture.
        return _source_at(sample, place) is None and not token.startswith("data:")
    return kind in _HEEDED
