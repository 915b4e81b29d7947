"""A card's markup cut at every quote and angle bracket, which leaves texts and attribute values whole."""

import html
import re
from collections.abc import Callable, Collection, Sequence
from operator import itemgetter

TEXT = "#text"
MARKUP = "#markup"

Picker = Callable[[Sequence[str]], tuple[str, ...]]


def cut(markup: str) -> list[str]:
    return markup.replace("<", '"').replace(">", '"').split('"')


def kinds_of(markup: str) -> list[str]:
    """For each token of `cut`: TEXT, MARKUP, or the name of the attribute whose value it is."""
    kinds = [TEXT]
    for token, delimiter in re.findall(r'([^<>"]*)([<>"])', markup):
        kind = kinds[-1]
        if kind == TEXT:
            kind = MARKUP if delimiter == "<" else TEXT
        elif kind == MARKUP:
            kind = token.rpartition(" ")[2].removesuffix("=") if delimiter == '"' else TEXT
        elif delimiter == '"':
            kind = MARKUP
        kinds.append(kind)
    return kinds


def pattern_of(markup: str, free: Collection[int], wanted: Collection[int]) -> re.Pattern[str]:
    """Matches markup that differs only in the `free` tokens, with a group for each `wanted` one."""
    kinds = kinds_of(markup)
    pieces: list[str] = []
    for place, (token, end) in enumerate(re.findall(r'([^<>"]*)([<>"]|\Z)', markup)[: len(kinds)]):
        # A class of one character is scanned several times faster.
        stops = end if end == ("<" if kinds[place] == TEXT else '"') else '<>"'
        piece = f"[^{stops}]*+" if place in free else re.escape(token)
        pieces += f"({piece})" if place in wanted else piece, end
    return re.compile("".join(pieces))


def value_of(token: str) -> str:
    return html.unescape(token) if "&" in token else token


def text_of(token: str) -> str:
    return " ".join(value_of(token).split())


def picker(places: Sequence[int]) -> Picker:
    """A function that takes the tokens at these places, in one step."""
    if len(places) > 1:
        return itemgetter(*places)
    return (lambda tokens: (tokens[places[0]],)) if places else lambda tokens: ()
