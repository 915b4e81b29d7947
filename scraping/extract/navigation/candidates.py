"""The links of a page that may lead to categories: no products, filters, actions or service pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract import addresses
from scraping.extract.navigation.link_places import is_named, is_priced, place_of
from scraping.extract.navigation.page_numbers import page_number
from scraping.extract.navigation.pager_controls import Control
from scraping.extract.navigation.shapes import is_below
from scraping.extract.page import Page
from scraping.extract.words import any_of

_FILTERS = re.compile(r"\b(?:filters?|filtr\w*|facet\w*|refine\w*|layered|sort\w*|swatch\w*)\b")
CATEGORIES = re.compile(r"[ck]at[eé]gor|[ck]atalog|subcat|department|rubri")
# Links that do something or lead away: `action=unsubscribe`, `/redirect?goto=3`.
_ACTION = re.compile(
    r"[?&](?:action|act|do|task|cmd)=(?!\w*(?:view|show|list|browse|cat|index|product|shop))"
    r"|[?&](?:goto|redirect\w*|return_?(?:url|to)|url|link|target|banner\w*)="
    r"|[/=](?:redirect|goto|away)(?:[/?&.]|$)|[/=](?:banners?|click|out)(?:[?&]|\.php|/\d|/click)"
    r"|unsubscribe|(?:forgot\w*|reset|recover|lost)[-_/]?password|password[-_/]?(?:forgot|reset|recover)"
    r"|log_?o(?:ut|ff)|[/=_]settings\b",
    re.IGNORECASE,
)
# Following a switch would have the shop answer in another currency or language.
SWITCH = re.compile(r"(?:switch|change|set|select)[-_/]?(?:currency|lang|locale|store|country)", re.I)
_GOODS_TOO = re.compile(any_of("service_page_or_goods"))
_SITE_MAP = re.compile(r"site[-_]?map", re.IGNORECASE)
_TAGS = re.compile(r"\btag ?cloud\b|\btags\b")
_COUNT = re.compile(r"\s*[(\[]\d{1,6}[)\]]$")
_ORDER_IN_PATH = re.compile(
    r"/(?:sort|order)(?:_?by)?[-_=/](?:price|name|date|pos|pop|rat|new|asc|desc)|/page-all|/filter/.+/apply",
    re.IGNORECASE,
)
INDEX_FILE = re.compile(r"/(?:(?:index|default)\.\w+)?(?:#.*)?$", re.IGNORECASE)
LONGEST_NAME = 200


@dataclass(slots=True)
class Candidate:
    url: str
    place: str  # footer, menu or content
    is_category: bool
    anchor: LexborNode


def label_of(anchor: LexborNode) -> str:
    """Without a count of products, which would go stale."""
    return _COUNT.sub("", " ".join(anchor.text(separator=" ").split())[:LONGEST_NAME])


def find_candidates(
    page: Page, product_urls: Collection[str] = (), *, by_label: bool = False, generous: bool = False
) -> list[Candidate]:
    here, product_keys = urls.normalise(page.url), set(map(urls.product_key, product_urls))
    # Where categories are collections, what lies under /products/ is a product.
    has_collections = page.tree.css_first('a[href*="/collections/"]') is not None
    places: dict[int, str] = {}
    texts: dict[int, str] = {}
    found, services = [], []
    for anchor in page.tree.css("a[href], area[href]"):
        href = anchor.attributes["href"] or ""
        url = page.absolute(href) if addresses.leads_to_page(href) else None
        if url is None or not urls.same_site(url, page.url):
            continue
        url = urls.normalise(url)
        if is_same_page(url, here) or urls.product_key(url) in product_keys:
            continue
        if not _may_list_products(url, anchor) or (addresses.may_name_product(url) and has_collections):
            continue
        if page_number(url) and not by_label:
            continue
        values = [value for _, value in parse_qsl(url.partition("?")[2])]
        place, is_category = place_of(anchor, places), addresses.names_category(url)
        if addresses.names_service(urls.origin(url) if by_label else url, [label_of(anchor), *values]):
            services.append(Candidate(url, place, is_category, anchor))
            continue
        if place == "switcher" or _filters(url, anchor, here):
            continue
        if is_category or not (is_priced(anchor, texts) or is_named(anchor, _TAGS)):
            found.append(Candidate(url, place, is_category, anchor))
    goods = _filed_as_categories(services, found) + (_named_as_goods(services, found) if generous else [])
    return _without_refined(found + goods, here)


def _named_as_goods(services: list[Candidate], others: list[Candidate]) -> list[Candidate]:
    """A link such as "Press" or "Journals" in a menu of categories may be one of them."""
    menus = {menu_of(each) for each in others if each.place == "menu"}
    return [
        each
        for each in services
        if menu_of(each) in menus and _GOODS_TOO.fullmatch(label_of(each.anchor).lower())
    ]


def menu_of(candidate: Candidate) -> int:
    node = candidate.anchor.parent
    if node and node.tag == "li":
        node = node.parent
    return node.mem_id if node else 0


def _filed_as_categories(services: list[Candidate], others: list[Candidate]) -> list[Candidate]:
    """`/dept/press` sells presses, if its folder is the categories' and the service pages are elsewhere."""
    usual = Counter(map(_folder, {each.url for each in others if each.place == "menu"}))
    named = Counter(map(_folder, {each.url for each in services}))
    return [
        each
        for each in services
        if each.place == "menu"
        and (folder := _folder(each.url))
        and named[folder] < min(usual[folder], named.total())
        and not (addresses.is_home(folder) or addresses.names_service(folder))
    ]


def _folder(url: str) -> str:
    return "" if "?" in url else url.rstrip("/").rpartition("/")[0] + "/"


def _without_refined(candidates: list[Candidate], here: str) -> list[Candidate]:
    """`?sort=name` marks a filter, unless the shop links to several lists, and only ever in that way."""
    plain = {urls.page_key(here), *(urls.page_key(each.url) for each in candidates)}
    bare_here = _bare_key(here)
    lists: dict[frozenset[str], set[int]] = defaultdict(set)
    for each in candidates:
        if (
            (pairs := refinements(each.url))
            and (key := _bare_key(each.url)) not in plain
            and key != bare_here
        ):
            lists[pairs].add(key)
    usual = max(lists, key=lambda pairs: (len(lists[pairs]), -len(pairs)), default=frozenset())
    wanted = lists[usual] if len(lists[usual]) > 1 else set()
    return [
        each
        for each in candidates
        if not (pairs := refinements(each.url)) or (pairs == usual and _bare_key(each.url) in wanted)
    ]


def refinements(url: str) -> frozenset[str]:
    pairs = urls.split_query(url)[1]
    return frozenset(
        pair for pair in pairs if addresses.REFINEMENT.fullmatch(unquote(pair.partition("=")[0]))
    )


def _bare_key(url: str) -> int:
    return urls.page_key(urls.normalise(url, [pair.partition("=")[0] for pair in refinements(url)]))


def is_same_page(url: str, other: str) -> bool:
    return urls.page_key(url.rstrip("/")) == urls.page_key(other.rstrip("/"))


def adds_parameters(url: str, here: str) -> bool:
    (path, pairs), (own_path, own) = urls.split_query(url), urls.split_query(here)
    return path == own_path and set(own) < set(pairs)


def _filters(url: str, anchor: LexborNode, here: str) -> bool:
    """Whether the link narrows or sorts the list at `here`."""
    if addresses.is_home(here) or ("?" not in here and INDEX_FILE.search(here) and not here.endswith("/")):
        return False
    if adds_parameters(url, here):
        # `shop.php?cat=3` is a category of `shop.php`, but a filter of what is a category already.
        is_category = addresses.names_category(url) and not addresses.names_category(here)
        if not (is_category or is_named(anchor, CATEGORIES)):
            return True
    if is_named(anchor, CATEGORIES, unless=_FILTERS):
        return False
    is_hidden_from_robots = "nofollow" in (anchor.attributes.get("rel") or "") and is_below(url, here)
    has_box = anchor.css_first('input[type="checkbox"], input[type="radio"]') is not None
    return is_hidden_from_robots or has_box or is_named(anchor, _FILTERS)


def _may_list_products(url: str, anchor: LexborNode) -> bool:
    if addresses.is_home(url) or addresses.names_product(url) or _turns_page(anchor):
        return False
    address = addresses.path_and_query(url)
    if _ORDER_IN_PATH.search(address) or SWITCH.search(address) or _SITE_MAP.search(address):
        return False
    return addresses.names_category(url) or not _ACTION.search(address)


def _turns_page(anchor: LexborNode) -> bool:
    control = Control(anchor, "", label_of(anchor).lower(), scripted=False)
    is_wordless = not any(map(str.isalpha, control.label)) and not anchor.css_first("img")
    return (is_wordless or control.says_next()) and control.is_in_pager()
