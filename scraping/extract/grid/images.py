"""The picture of a product card, wherever lazy loading has put its address."""

import re

from scraping.extract.grid import roles as role
from scraping.extract.grid.parts import Attributes, Parts

IMAGE_ATTRIBUTES = (
    *("data-src", "data-original", "data-lazy-src", "data-lazy", "data-echo", "src"),
    *("data-srcset", "data-lazy-srcset", "srcset", "data-image", "data-bg"),
)
_PLACEHOLDER = re.compile(
    r"[/_-](?:blank|spacer|pixel|loader|loading|lazy\w*|placeholder|transparent|1x1)[^/]{0,12}$"
)
_DECORATION = role.BADGE | role.RATING | role.BUTTON | role.BRAND | role.OPTION


def image_source(attributes: Attributes) -> str | None:
    for name in IMAGE_ATTRIBUTES:
        if (value := attributes.get(name)) and (source := source_in(name, value)):
            return source
    return None


def source_in(attribute: str, value: str) -> str | None:
    if not (source := value.strip()) or source.startswith("data:"):
        return None
    if attribute.endswith("srcset"):
        source = source.split()[0].rstrip(",")
    return None if _PLACEHOLDER.search("/" + source[-30:].lower()) else source.replace("{width}", "600")


def card_image(parts: Parts, hrefs: set[str]) -> str | None:
    """The first picture inside a link to the product, or else the first that is no decoration."""
    images = parts.images
    if len(images) > 1:
        images = sorted(images, key=lambda image: (bool(image[1] & _DECORATION), image[2] not in hrefs))
    for attributes, roles, href in images:
        if (href in hrefs or not roles & (role.RATING | role.BUTTON)) and (
            source := image_source(attributes)
        ):
            return source
    return None
