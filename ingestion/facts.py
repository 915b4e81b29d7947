"""An item once it has been cleaned: the form that listings and products share."""

import msgspec
import xxhash

from scraping.item import Item

FIELDS = Item.__struct_fields__
# Falsy values that are still facts, a price of 0 for one, are not among these.
NOTHING: tuple[object, ...] = (None, [], {})


class Facts(Item, omit_defaults=True):
    """Its JSON leaves out what is empty."""


encode = msgspec.json.Encoder().encode
decode = msgspec.json.Decoder(Facts).decode


def digest(data: bytes) -> int:
    return xxhash.xxh3_64_intdigest(data) - 2**63


def json_text(value: object) -> str:
    return encode(value).decode()
