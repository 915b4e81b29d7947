"""Page numbers and offsets in addresses."""

import re
from functools import lru_cache

from scraping import urls
from scraping.extract.addresses import path_and_query

_PAGE_WORD = r"(?:page|pagina|p[aá]g|pg|seite|strona|strana|stranica|sayfa|sida|sivu|oldal)"
_NUMBER = re.compile(
    rf"[?&](?:[\w.-]*page(?:[_-]?(?:no|nr|num|number|index|id))?|paged|pagen_\d+|{_PAGE_WORD}|p|pn|str|page%5Bnumber%5D)"
    rf"(?<!per_page)(?<!perpage)(?<!per-page)=(\d{{1,6}})(?=&|$)"
    rf"|[/_,-]{_PAGE_WORD}[/_=-]?(\d{{1,6}})(?=[/.?&]|$)|/p(\d{{1,3}})(?=/?(?:\?|$))",
    re.IGNORECASE,
)
_OFFSET = re.compile(
    r"(?:[?&](?:\w*offset|\w*start(?:_?index)?|skip|from|nao|no|begin_?index)=|_desde_)(\d{1,7})(?!\d)",
    re.IGNORECASE,
)
# As in `"?pageNo=" + next` or `&pg=${next}`.
_PARAMETER_IN_SCRIPT = re.compile(
    rf"[?&]((?:current_?)?{_PAGE_WORD}(?:d|[_-]?(?:no|nr|num|number|index))?)=(?:['\"]\s*\+|\$\{{)",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def page_number(url: str) -> int | None:
    """The page's number, or else its offset into the list."""
    return _read(_NUMBER, url) or _read(_OFFSET, url)


def follows(here: str, there: str) -> bool:
    """Whether `there` is the same list as `here`, one page on."""
    if not urls.same_site(here, there) or _list_path(here) != _list_path(there):
        return False
    if (number := _read(_NUMBER, there)) is not None:
        current = _read(_NUMBER, here)
        return number == (1 if current is None else current) + 1
    return (_read(_OFFSET, there) or 0) > (_read(_OFFSET, here) or 0)


def is_first_page_of(url: str, here: str) -> bool:
    """On their last page, some pagers point "next" back at the start."""
    if (page_number(here) or 0) < 2 or (page_number(url) or 0) > 1 or _list_path(url) != _list_path(here):
        return False
    parameters = set(_NUMBER.sub("", url).partition("?")[2].split("&")) - {""}
    return parameters <= set(here.partition("?")[2].split("&"))


def with_page_number(url: str, number: str) -> str:
    match = _NUMBER.search(url)
    if match is None:
        return urls.with_parameter(url, f"page={number}")
    start, end = match.span(match.lastindex or 1)
    return url[:start] + number + url[end:]


def second_pages(url: str, text: str) -> list[str]:
    """The likely addresses of the page after a list's first. `text` may name the shop's own parameter."""
    path, mark, query = url.partition("?")
    names = dict.fromkeys([*_PARAMETER_IN_SCRIPT.findall(text)[:1], "page", "p"])
    in_path = [] if "." in path.rpartition("/")[2] else [f"{path.rstrip('/')}/page/2/{mark}{query}"]
    if _NUMBER.search(url):
        return [with_page_number(url, "2")]
    return [*(f"{url}{'&' if query else '?'}{name}=2" for name in names), *in_path]


def same_but_for_numbers(url: str, other: str) -> bool:
    return re.sub(r"\d+", "", url) == re.sub(r"\d+", "", other)


def _read(pattern: re.Pattern[str], url: str) -> int | None:
    match = pattern.search(path_and_query(url))
    return int(match[match.lastindex or 1]) if match else None


@lru_cache(maxsize=1024)
def _list_path(url: str) -> str:
    path = _OFFSET.sub("", _NUMBER.sub("", path_and_query(url).partition("?")[0]))
    return re.sub(r"(?:/index)?\.\w{3,4}$", "", path).rstrip("/")
