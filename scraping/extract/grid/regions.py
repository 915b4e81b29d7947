"""Parts of a page whose products are not its own list: menus, side columns, carousels, suggestions."""

import re
from enum import IntEnum
from functools import lru_cache

from scraping.extract.words import any_of, spaced


class Region(IntEnum):
    """In rising order of certainty."""

    PLAIN = 0
    # Probably a showcase, if it holds several products.
    FEATURED = 1
    SIDE = 2
    # Cards have headers and footers too; only those full of links are the page's.
    FRAME = 3
    # Left out if it holds several products; a card may have a carousel of its own pictures.
    SHOWCASE = 4
    FOREIGN = 5


_BY_TAG = {
    "nav": Region.FRAME,
    "header": Region.FRAME,
    "footer": Region.FRAME,
    "aside": Region.SIDE,
    "dialog": Region.FOREIGN,
}
_NAMES = (
    (Region.FOREIGN, r"\b(?:mini ?(?:cart|basket)|cart (?:drawer|dropdown|preview))\b"),
    (Region.FOREIGN, r"\b(?:mega ?menu|recently ?viewed|predictive search)\b"),
    (Region.SHOWCASE, r"carr?ousel|\b(?:swiper|slick|owl|splide|flickity|glide|bxslider)\b"),
    (Region.SHOWCASE, r"\b(?:related|up ?sells?|cross ?sells?|recommend\w*|also (?:like|bought)|viewed)\b"),
    (Region.SHOWCASE, r"\b(?:ads|adverts|sponsored)\b"),
    (Region.FRAME, r"^(?:(?:site|page|main|global|top|mobile) )?(?:header|footer|nav|navbar|navigation)$"),
    (Region.FRAME, r"^(?:(?:site|main|top|mobile|dropdown|sub) ?)?menu$"),
    (Region.SIDE, r"^(?:(?:left|right|shop|page|col) )?side ?bar(?: left| right| additional| main)?$"),
    (Region.SIDE, r"^(?:column (?:left|right)|(?:left|right) column|col left|modal|drawer)$"),
    (Region.SIDE, r"^(?:side ?box|(?:left|right) box container)\b"),
    (Region.FEATURED, r"\b(?:featured|best ?sellers?|popular|trending|slider|promo)\b"),
)
_BY_NAME = [(region, re.compile(pattern)) for region, pattern in _NAMES]
_STATE = re.compile(r"(?:has|no|not|with|without)\b")
_CONTROL_TAGS = ("button", "label", "summary", "form", "li", "a")
_CONTROL_NAME = re.compile("sort|filter|facet|refine|toolbar|dropdown|select", re.IGNORECASE)
_NOT_PRODUCTS = re.compile(r"search|filter|\bsort|(?:categories|collections|brands|tags|use|age)$")
_SHOWCASE_HEADING = re.compile(rf"\W*(?:\w+ )?(?:{any_of('related')}|{any_of('featured')})")


@lru_cache(maxsize=8192)
def region_of(tag: str, names: str) -> Region:
    found = [_BY_TAG.get(tag, Region.PLAIN)]
    for words in map(spaced, names.split()[:40]):
        if not _STATE.match(words):
            found += [region for region, pattern in _BY_NAME if pattern.search(words)]
    return max(found)


def is_control(tag: str, classes: str) -> bool:
    """ "Featured" and "Recommended" are also ways to sort and filter a list."""
    return tag in _CONTROL_TAGS or _CONTROL_NAME.search(classes) is not None


def heads_showcase(heading: str) -> bool:
    """Whether the products under this lower-case heading are suggestions."""
    return _SHOWCASE_HEADING.match(heading) is not None and not _NOT_PRODUCTS.search(heading)
