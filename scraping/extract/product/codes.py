"""A product's SKU, barcode, part number and id."""

import re
from urllib.parse import unquote

from scraping.extract.markup.plain_text import one_line
from scraping.extract.markup.products import own_id, read_code
from scraping.extract.markup.schema import MarkedProduct
from scraping.extract.page import Page
from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.embedded_codes import embedded_gtin
from scraping.extract.product.shown import Shown
from scraping.gtin import isbn_as_gtin, valid_gtin

_NEAR = 25
_CATALOGUE_NUMBER = re.compile(r"(?<![\w.,/-])\d{2,12}(?:[/.-]\d{2,12}){0,3}(?![\w.,/-])")
_NUMBER_IN_PATH = re.compile(r"(?:^|[/_,-])(?:p|id)?([A-Z]{0,3}\d{5,14})(?=\.\w{3,4}$|/?$|/[^/]*/?$)")
_NUMBER_IN_QUERY = re.compile(
    r"[?&](?:sku|(?:product|products|item|goods)_?(?:id|no)|pid)=([\w-]{3,30})(?:&|$)", re.I
)


def settle_codes(
    draft: Draft, claims: list[Claim], marked: list[MarkedProduct], shown: Shown, page: Page
) -> None:
    _settle_sku(draft, claims, shown)
    draft.take(claims, "gtin", "external_id")
    draft.offer("gtin", next(filter(None, map(isbn_as_gtin, shown.labelled["gtin"])), None), VISIBLE)
    if draft.lacks("gtin"):
        names = [product.item.title for product in marked if product.item.title]
        draft.set("gtin", embedded_gtin(page, draft.item, names), "app state")
    draft.take(claims, "mpn")
    draft.offer("mpn", next(iter(shown.labelled["mpn"]), None), VISIBLE)
    if not draft.lacks("external_id"):
        # The platform has said all there is: this product may have no SKU.
        return
    for product in marked:
        others = (draft.item.sku, product.item.sku, draft.item.gtin)
        draft.offer("external_id", own_id(product.thing, draft.item.url, *others), product.syntax)
        code = read_code(product.thing, "productid") or ""
        if " " not in code:
            draft.offer("sku", code, product.syntax)
    if draft.lacks("sku"):
        draft.set("sku", _in_attribute(page), "data attribute")
    model, number = next(iter(shown.labelled["model"]), None), _number_in(draft.item.url)
    # A short number is a row of the shop's database, which nobody quotes.
    draft.offer("sku", None if model and len(number or "") < 5 else number, "address")
    draft.offer("sku", draft.item.mpn, draft.origins.get("mpn", ""))
    draft.offer("sku", model, VISIBLE)


def _settle_sku(draft: Draft, claims: list[Claim], shown: Shown) -> None:
    """The code that buyers see and quote outranks markup, which often holds a database key instead."""
    labelled = shown.labelled["sku"]
    draft.take([claim for claim in claims if claim.for_variant or claim.item.sku in labelled], "sku")
    draft.offer("sku", labelled[0] if labelled else _repeated_number(shown, _path(draft.item.url)), VISIBLE)
    draft.take(claims, "sku")


def _repeated_number(shown: Shown, path: str) -> str | None:
    """An unlabelled catalogue number by the heading, known by its digits being in the address."""
    for line in shown.lines:
        if shown.layout.distance(line) <= _NEAR and len(line.text) < 120 and "hidden" not in line.roles:
            for number in _CATALOGUE_NUMBER.findall(line.text):
                digits = re.sub(r"\D", "", number)
                in_name = line.place == shown.layout.anchor and not line.text.endswith(number)
                if len(digits) >= 6 and digits in path and not in_name and not valid_gtin(digits):
                    return str(number)
    return None


def _in_attribute(page: Page) -> str | None:
    """The SKU that the page gives its scripts, if there is only one."""
    holders = (node.attributes for node in page.tree.css("[data-product-sku], [data-sku]"))
    codes = {one_line(holder.get("data-product-sku") or holder.get("data-sku")) for holder in holders}
    codes.discard(None)
    code = codes.pop() if len(codes) == 1 else None
    return None if code and "," in code else code


def _number_in(url: str) -> str | None:
    numbers = _NUMBER_IN_QUERY.findall(url) or _NUMBER_IN_PATH.findall(_path(url))
    return numbers[-1] if numbers else None


def _path(url: str) -> str:
    return unquote(url.partition("?")[0].partition("://")[2].partition("/")[2])
