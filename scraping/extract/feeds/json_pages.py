"""What the paged JSON feeds share: parsing one page, and the address of the next."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from scraping import urls
from scraping.extract.documents.stream import Document, Malformed
from scraping.extract.feeds.feed import Feed
from scraping.item import Item
from scraping.size_caps import MIB

Shape = TypeVar("Shape")
Product = TypeVar("Product", bound=msgspec.Struct)

# A page is parsed whole.
_MAX_BYTES = 64 * MIB
_PAGE_PARAMETER = re.compile(r"(?<=[?&])page=[^&]*")
# Half an emoji, left by a shop that cut a text short. The first branch steps over whole escapes.
_LONE_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def parse_page(document: Document, shape: type[Shape]) -> Shape:
    if document.response.open().seek(0, io.SEEK_END) > _MAX_BYTES:
        raise Malformed(f"A page of the feed is larger than {_MAX_BYTES // MIB} MiB.")
    text = _LONE_SURROGATE.sub(r"\1", "".join(document.text()))
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Malformed(f"The feed's JSON is broken: {error}.") from None


def read_product(fields: dict[str, Any], shape: type[Product]) -> Product:
    """An odd field costs only that field. PHP writes a list with gaps as an object."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(fields, shape, strict=False)
    sound = {}
    for field in msgspec.structs.fields(shape):
        value = fields.get(field.name)
        for form in (list(value.values()), [value], value) if isinstance(value, dict) else (value,):
            with suppress(msgspec.ValidationError):
                sound[field.name] = msgspec.convert(form, field.type, strict=False)
                break
        if field.required and field.name not in sound:
            raise Malformed(f"The feed's JSON is broken: a product has no `{field.name}`.")
    return shape(**sound)


def broken_feed(error: Malformed) -> Feed:
    """A feed that fails when it is read, as a streamed one does."""

    def items() -> Iterator[Item]:
        yield from ()
        raise error

    return Feed(items())


def number_in(url: str, parameter: str, default: int) -> int:
    match = re.search(rf"[?&]{parameter}=(\d{{1,9}})(?:[&#]|$)", url)
    return (match and int(match[1])) or default


def following_page(url: str) -> str:
    url = url.partition("#")[0]
    page = f"page={number_in(url, 'page', 1) + 1}"
    following, replaced = _PAGE_PARAMETER.subn(page, url)
    return following if replaced else urls.with_parameter(url, page)
