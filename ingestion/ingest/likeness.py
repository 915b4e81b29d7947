"""Whether two readings are of one product, judged by their codes, titles and pictures."""

import re
from collections.abc import Sequence
from itertools import product as combinations
from urllib.parse import unquote, urlsplit

from ingestion.models import IdentityReason
from ingestion.text import fold
from scraping.item import Item


def contradict(one: Item, other: Item) -> bool:
    """They carry different ids, or else different SKUs or GTINs."""
    if one.external_id and other.external_id:
        return one.external_id != other.external_id
    return any(
        ours and theirs and not ours & theirs for ours, theirs in zip(_codes(one), _codes(other), strict=True)
    )


def agree(ours: Sequence[Item], theirs: Sequence[Item], reason: str) -> bool:
    """Whether a claim that two are one is borne out. Each is given as its readings, the best first."""
    one, other = ours[0], theirs[0]
    if contradict(one, other):
        return False
    pairs = list(combinations(ours, theirs))
    same_code = any(mine & its for mine, its in zip(_codes(one), _codes(other), strict=True))
    same_title = any(a.title and _words(a.title) == _words(b.title) for a, b in pairs)
    same_picture = any(picture(a) and picture(a) == picture(b) for a, b in pairs)
    pictures_differ = not same_picture and bool(one.image_url and other.image_url)
    same_price = any(a.price == b.price for a, b in pairs)
    uncoded = not any(_codes(one)) and not any(_codes(other))
    match reason:
        case IdentityReason.LOOKALIKE:
            same_text = one.description and (one.description, one.specs) == (other.description, other.specs)
            return bool(uncoded and same_title and same_price and same_picture and same_text)
        case IdentityReason.TRANSLATION:
            return same_code and one.currency == other.currency
        case IdentityReason.SAME_SKU:
            return same_code and same_title and same_price and not pictures_differ
        case IdentityReason.CANONICAL:
            # A cloned page keeps the original's link and perhaps its title. Its own SKU gives it away,
            # so a page with a SKU waits until the other one has been read too.
            return same_title and (same_code or (uncoded and same_price and not pictures_differ))
    # The shop itself connects the two, but it may also lead from a withdrawn product to another one.
    renamed = same_picture and not set(_words(one.title)).isdisjoint(_words(other.title))
    return same_code or same_title or renamed or _is_cut_from(other.title, one.title)


def picture(facts: Item) -> str | None:
    """The main picture's file, whatever its host, folder or version."""
    if not facts.image_url:
        return None
    parts = urlsplit(facts.image_url)
    folders, _, file = parts.path.rpartition("/")
    if not re.search(r"\.(jpe?g|png|webp|avif|gif|svg)$", file, re.IGNORECASE):
        return f"{parts.path}?{parts.query}"
    return f"{folders.rpartition('/')[2]}/{file}"


def spells_title(url: str, title: str | None) -> bool:
    return bool(title) and set(_words(title)) <= set(_words(unquote(urlsplit(url).path)))


def _codes(facts: Item) -> tuple[set[str], set[str]]:
    offers = [(facts.sku, facts.gtin), *((variant.sku, variant.gtin) for variant in facts.variants)]
    return {sku.casefold() for sku, _ in offers if sku}, {gtin.lstrip("0") for _, gtin in offers if gtin}


def _words(title: str | None) -> list[str]:
    return re.findall(r"[^\W_]+|\+", fold(title or ""))


def _is_cut_from(short: str | None, whole: str | None) -> bool:
    return bool(short and short.endswith(("...", "…")) and (whole or "").startswith(short.rstrip(".… ")))
