"""Matching two catalogue files."""

import csv
import json
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, TextIO
from urllib.parse import urlsplit

from comparison.files.columns import ITEM_FIELDS
from comparison.files.records import read_catalogue
from comparison.matcher.catalogues import FoundPair
from comparison.matcher.listing import ListingFacts, of_variant
from sources.tables import Unreadable, decode

COLUMNS = ("sku", "url", "score", "state", "my_title", "their_title", "my_price", "their_price", "evidence")
_FIELDS = (
    *(name for name in ITEM_FIELDS if name not in ("cost", "map_price")),
    "url",
    "provider",
    "variants",
)


class FileListing(NamedTuple):
    key: str
    shop: str
    price: Decimal | None
    listing: ListingFacts


def read_listings(data: bytes, key: str, remarks: list[tuple[int, str]]) -> list[FileListing]:
    """The listings of a table or a JSON Lines export, named by `key`. Raises Unreadable."""
    listings: dict[tuple[str, str], FileListing] = {}
    is_json = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    for line, values in _json_lines(data) if is_json else _table_rows(data, key, remarks):
        if not (values.get(key) or values.get("url")) or not values.get("title"):
            remarks.append((line, f"The row was left out: it needs both {key} and title."))
            continue
        try:
            for found in _listings(values, key):
                listings.setdefault((found.key, found.listing.title), found)
        except (ValueError, TypeError, AttributeError, InvalidOperation):
            remarks.append(
                (line, "The row was left out: its address, price or variants are not as in an export.")
            )
    if not listings:
        raise Unreadable(1, f"There is no row with both {key} and title.")
    return list(listings.values())


def write_matches(
    file: TextIO, found: list[FoundPair], mine: list[FileListing], theirs: list[FileListing]
) -> None:
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    for pair in found:
        one, other = mine[pair.ours], theirs[pair.theirs]
        titles = one.listing.title, other.listing.title
        row = (
            one.key,
            other.key,
            pair.score,
            pair.state,
            *titles,
            one.price,
            other.price,
            " ".join(pair.evidence),
        )
        # A spreadsheet would run such text as a formula.
        writer.writerow(f"'{cell}" if str(cell).lstrip().startswith(tuple("=+-@")) else cell for cell in row)


def _table_rows(
    data: bytes, key: str, remarks: list[tuple[int, str]]
) -> Iterator[tuple[int, dict[str, Any]]]:
    catalogue = read_catalogue(data, _FIELDS)
    line, names = catalogue.table.header
    if "title" not in catalogue.columns or not {key, "url"} & set(catalogue.columns):
        raise Unreadable(line, f"It needs the columns {key} and title, and has: {', '.join(names)[:300]}.")
    remarks += catalogue.table.errors + catalogue.table.notes
    for record in catalogue.records:
        remarks += [(record.line, f"{name}: {problem}") for name, problem in record.problems.items()]
        yield record.line, record.values


def _json_lines(data: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(decode(data).split("\n"), 1):
        try:
            if line.strip():
                yield number, {**json.loads(line)}
        except (ValueError, TypeError, RecursionError):
            raise Unreadable(number, "This line is not a JSON object.") from None


def _listings(values: dict[str, Any], key: str) -> list[FileListing]:
    def text(record: dict[str, Any], name: str) -> str:
        return str(record.get(name) or "")

    def price(record: dict[str, Any]) -> Decimal | None:
        return Decimal(text(record, "price")) if record.get("price") else None

    whole = ListingFacts(
        **{name: text(values, name) for name in ("title", "brand", "mpn", "description", "currency")},
        gtins=tuple(filter(None, [text(values, "gtin")])),
        price=float(price(values) or 0) or None,
        sku=text(values, "sku") if key == "url" else "",
    )
    name = text(values, key) or text(values, "url")
    shop = text(values, "provider") or urlsplit(text(values, "url")).netloc
    variants = values.get("variants") or []
    variants = json.loads(variants) if isinstance(variants, str) else variants
    if len(variants) < 2:
        return [FileListing(name, shop, price(values), whole)]
    return [
        FileListing(
            text(variant, key) or name,
            shop,
            price(variant),
            of_variant(
                whole,
                price=price(variant),
                **{name: text(variant, name) for name in ("title", "gtin", "mpn", "sku")},
            ),
        )
        for variant in variants
    ]
