"""A product's pictures: those that the page states, or else those that it shows."""

import re
from collections.abc import Iterator
from posixpath import splitext

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
from scraping.extract.grid.images import image_source
from scraping.extract.markup.products import MAX_IMAGES
from scraping.extract.page import Page
from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.heading import likeness
from scraping.extract.product.roles import roles_of

_GALLERY = re.compile(r"gallery|thumbnails|product[-_]{0,2}(?:images|media|photos)", re.IGNORECASE)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif)(?:\?|$)", re.IGNORECASE)
_SIZE = re.compile(r"[-_](?:\d{2,4}x\d{0,4}|small|medium|large|grande|thumb\w*|scaled)$")
_MAX_ELEMENTS = 200
_LEVELS = 8


def settle_pictures(draft: Draft, claims: list[Claim], page: Page) -> None:
    draft.take(claims, "image_url")
    fullest = max(claims, key=lambda claim: len(claim.item.images))
    others, origin = fullest.item.images, fullest.origin
    if len(others) < 2 and (shown := list(_shown(draft.item.title or "", page, draft.lacks("image_url")))):
        others, origin = shown, VISIBLE
    draft.offer("image_url", next(iter(others), None), origin)
    distinct: dict[str, str] = {}
    for address in filter(None, [draft.item.image_url, *others]):
        distinct.setdefault(_without_size(address), address)
    draft.set(
        "images",
        list(distinct.values())[:MAX_IMAGES],
        origin if others else draft.origins.get("image_url", ""),
    )


def _shown(title: str, page: Page, by_name: bool) -> Iterator[str]:
    """The pictures of the gallery. `by_name` adds the first that is described by the product's name."""
    for image in page.tree.tags("img")[:_MAX_ELEMENTS]:
        is_named = by_name and likeness((image.attrs.get("alt") or "")[:300], title) >= 0.7
        around = list(lineage(image, _LEVELS))
        if not (is_named or any(_GALLERY.search(node.attrs.get("class") or "") for node in around)):
            continue
        link = next((node.attrs.get("href") or "" for node in around if node.tag == "a"), "")
        is_file = _PICTURE_FILE.search(link) is not None
        leads_away = not is_file and page.absolute(link.partition("#")[0] or None) not in (None, page.url)
        if (leads_away and not is_named) or any(map(_is_elsewhere, around)):
            continue
        attributes = image.attributes
        large = link if is_file else attributes.get("data-zoom-image") or attributes.get("data-large_image")
        if (address := page.absolute(large or image_source(attributes))) and ".svg" not in address:
            by_name = False
            yield address


def _is_elsewhere(node: LexborNode) -> bool:
    roles = roles_of(node.tag or "", node.attributes) if node.tag not in ("body", "main") else frozenset()
    return not roles.isdisjoint(("elsewhere", "reviews", "footer"))


def _without_size(address: str) -> str:
    """One picture is often served in several sizes."""
    name, extension = splitext(address.partition("?")[0].rpartition("/")[2])
    # Where one script serves every picture, or folders number them, only the whole address tells them apart.
    is_named = len(name) > 6 and (_PICTURE_FILE.search(extension) or (not extension and not name.isalpha()))
    return _SIZE.sub("", name) if is_named else address
