"""`gifty extract`: reads saved pages, with no server, no network and no Django."""

import argparse
import json
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import msgspec
from w3lib.encoding import html_to_unicode

from gifty.cli.saved_pages import BadInput, load_recipe, open_page
from scraping.extract import extract
from scraping.extract.documents.stream import Malformed
from scraping.extract.feeds import Feed, read_feed
from scraping.extract.result import Extraction, PageType
from scraping.response import Response

TYPES = ("auto", *(name for name in get_args(PageType) if name != "other"))
# Some readers of JSON Lines take these for line ends.
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")

Recipe = Mapping[str, str] | None


class BatchLine(msgspec.Struct):
    """One line of a batch."""

    file: str
    url: str
    type: str | None = None
    status: int | None = None
    headers: dict[str, str | int | list[str]] | None = None


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.batch and (options.file or options.url):
        parser.error("--batch reads its files and addresses from standard input; give no FILE or --url")
    if not options.batch and not (options.file and options.url):
        parser.error("give a FILE and the --url it was saved from, or --batch")
    try:
        recipe = load_recipe(options.recipe) if options.recipe else None
        if options.batch:
            return _batch(sys.stdin.buffer, options.type, recipe)
        return _single(open_page(options.file, options.url), options.type, recipe)
    except BadInput as error:
        print(f"gifty extract: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gifty extract",
        description="Print the products, links and next page of a saved page, sitemap or feed, as JSON.",
        epilog="Exits 0 when the page was read, 1 when the result has an error, and 2 on bad arguments. "
        "A batch exits 0 and reports each page's error in its own line.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="the saved page; - is standard input")
    parser.add_argument("--url", help="the address that the page was saved from")
    parser.add_argument("--type", type=str.lower, choices=TYPES, default="auto", help="default: auto")
    parser.add_argument("--recipe", type=Path, metavar="FILE", help="your own selectors, in JSON or YAML")
    parser.add_argument(
        "--batch",
        action="store_true",
        help='read JSON Lines of {"file", "url", "type", "status", "headers"} and print one line for each',
    )
    return parser


def _single(response: Response, page_type: str, recipe: Recipe) -> int:
    with closing(response):
        if response.spool and (feed := read_feed(response)):
            error = _print_feed(feed)
        else:
            result = extract(response, page_type, recipe=recipe)
            _write(_json(result.public(), indent=2 if sys.stdout.isatty() else None) + "\n")
            error = result.error
    if error:
        print(f"gifty extract: {error}", file=sys.stderr)
    return 1 if error else 0


def _print_feed(feed: Feed) -> str | None:
    """Prints a large feed's result product by product, so that it never has to fit in memory."""
    result = Extraction(type="feed", next_url=feed.next_url)
    _write('{"products": [')
    try:
        for position, item in enumerate(feed.items):
            _write((", " if position else "") + msgspec.json.encode(item).decode())
    except Malformed as error:
        result.error = str(error)
    rest = {name: value for name, value in result.public().items() if name != "products"}
    _write(f"], {_json(rest).removeprefix('{')}\n")
    return result.error


def _batch(lines: Iterable[bytes], default_type: str, recipe: Recipe) -> int:
    for number, line in enumerate(lines, 1):
        if text := html_to_unicode(None, line)[1].strip():
            try:
                result = _read_request(text, default_type, recipe)
            except BadInput as error:
                result = Extraction(error=f"Line {number}: {error}")
            _write(_json(result.public()) + "\n")
            # The caller may wait for this answer before it sends the next line.
            sys.stdout.buffer.flush()
    return 0


def _read_request(line: str, default_type: str, recipe: Recipe) -> Extraction:
    try:
        request = msgspec.json.decode(line, type=BatchLine, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f'{error}. A line looks like {{"file": "a.html", "url": "https://…"}}.') from None
    page_type = (request.type or default_type).lower()
    if page_type not in TYPES:
        raise BadInput(f"There is no type {page_type!r}. Use one of: {', '.join(TYPES)}.")
    if request.file == "-":
        raise BadInput("Standard input holds the batch, so it cannot be a page's file.")
    response = open_page(request.file, request.url)
    response.status = request.status or 200
    response.headers = {
        name.lower(): ", ".join(value) if isinstance(value, list) else str(value)
        for name, value in (request.headers or {}).items()
    }
    with closing(response):
        return extract(response, page_type, recipe=recipe)


def _json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def _write(json_text: str) -> None:
    """Always UTF-8, whatever the locale."""
    escaped = _LINE_BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)
    sys.stdout.buffer.write(escaped.encode(errors="replace"))
