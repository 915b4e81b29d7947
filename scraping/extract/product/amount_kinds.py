"""What an amount of money is, judged by its element and by the words before and after it."""

import re
from typing import Literal

from scraping.extract.product.layout import Layout, Line
from scraping.extract.product.wording import PHRASES, meanings, whole_meaning
from scraping.phrases import words_of

# "other" is an instalment, a unit price, a saving, a delivery charge or a members' price.
Kind = Literal["plain", "current", "regular", "former", "net", "other"]

_LABEL_WORDS = 6
_WHOLE_LABELS = {"reduced_from": "regular", "reduced_to": "current"}
_DIGIT = re.compile(r"\d")


def read_label(layout: Layout, line: Line, before: str, *, is_first: bool) -> set[str]:
    """The meanings of what is said before an amount, on its line or on the one above."""
    text = before or _neighbour(layout, line, -1)
    if meaning := _WHOLE_LABELS.get(whole_meaning(text) or ""):
        return {meaning}
    if before.rstrip().endswith("="):
        # "1 kg = 3,98 €"
        return {"not_the_price"}
    # In "Save 30% $28" the saving has been given already.
    label = meanings(" ".join(text.rpartition("%")[2].split()[-_LABEL_WORDS:]))
    has_colon = text.rstrip().endswith(":")
    if not is_first and not has_colon:
        # These words qualify the amount before.
        label -= _opening(before) & {"net", "gross"}
    is_badge = not before and not has_colon and "price" in line.roles
    return label - {"not_the_price"} if is_badge or "gross" in label else label


def amount_kind(layout: Layout, line: Line, label: set[str], after: str) -> Kind:
    sequel = _opening(after or _neighbour(layout, line, 1, glued=True))
    if "struck" in line.roles or "former" in line.roles:
        return "former"
    if "other_amount" in line.roles or "not_the_price" in label or "per_measure" in sequel:
        return "other"
    if "former" in label:
        return "former"
    if "net" in label | sequel | line.roles and "gross" not in label | sequel:
        return "net"
    for said in (label, line.roles):
        if "regular" in said or "current" in said:
            return "regular" if "regular" in said else "current"
    return "plain"


def _neighbour(layout: Layout, line: Line, step: int, *, glued: bool = False) -> str:
    """The line before or after, if it is only a label that stands in one small element with this line."""
    place = line.place + step
    if not 0 <= place < len(layout.lines) or place == layout.anchor:
        return ""
    other = layout.lines[place]
    box = line.box
    for _ in range(6):
        if box.parent and not box.first <= place < box.end:
            box = box.parent
    together = box.first <= place < box.end and box.end - box.first <= (2 if glued else 4)
    if "hidden" in other.roles or len(other.text) > 40 or _DIGIT.search(other.text):
        return ""
    marked = (
        other.text.startswith("/") if glued else other.text.endswith(":") or other.box.tag in ("th", "dt")
    )
    return other.text if marked or (together and not box.holds_heading) else ""


def _opening(text: str) -> set[str]:
    """The meaning of the phrase that `text` starts with."""
    return {phrase.meaning for phrase in PHRASES.find(words_of(text[:40])) if phrase.start == 0}
