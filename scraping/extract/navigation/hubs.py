"""The links of a home page, a department's page or a list that lead to categories."""

import re
from collections.abc import Collection

from scraping import urls
from scraping.extract import addresses
from scraping.extract.navigation.candidates import (
    CATEGORIES,
    INDEX_FILE,
    LONGEST_NAME,
    SWITCH,
    Candidate,
    adds_parameters,
    find_candidates,
    is_same_page,
    label_of,
    menu_of,
    refinements,
)
from scraping.extract.navigation.link_places import is_named
from scraping.extract.navigation.shapes import is_below, language_folder, shape
from scraping.extract.page import Page
from scraping.extract.result import Link

_CATALOGUE_ROOT = re.compile(
    r"/(?:shop|store|products|[ck]atalog\w*|tienda|boutique|sale|outlet|new|clearance)(?:\.\w+|/)?$"
)
_SUBCATEGORIES = re.compile(r"sub ?[ck]at|child|unterkat|refine")
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"]+)", re.IGNORECASE)
_LOGO = (
    'a[href]:is([rel="home"], [class*="logo" i], [id*="logo" i], .navbar-brand),'
    ':is(div, h1, p, span):is(.logo, #logo) > a[href], a[href]:has(> img[src*="logo" i])'
)


def category_links(page: Page, product_urls: Collection[str] = ()) -> list[Link]:
    """On a home page all categories; on a department's page its own, where they can be told from the menu."""
    candidates = find_candidates(page, product_urls)
    if not addresses.is_home(urls.normalise(page.url)):
        own = _own(page, candidates)
        candidates = own if len({candidate.url for candidate in own}) >= 2 else candidates
    return _links(_likely(candidates))


def menu_links(page: Page, product_urls: Collection[str]) -> list[Link]:
    """All that a shop's front page may have as categories. A crawl tries each, so doubtful ones are in."""
    candidates = find_candidates(page, product_urls, generous=True)
    likely = _likely(candidates)
    menus = {menu_of(each) for each in likely if each.place != "footer"}
    wanted = {id(each) for each in likely}
    found = [each for each in candidates if id(each) in wanted or menu_of(each) in menus]
    # An address such as `/pages/mugs` is mostly an article's, unless the menu has no other kind.
    found = found or [
        each for each in find_candidates(page, product_urls, by_label=True) if each.place == "menu"
    ]
    return _links(found) or _entrances(page)


def subcategory_links(page: Page) -> list[Link]:
    """The categories that lie under this page or stand in its content."""
    own = _own(page, find_candidates(page))
    return _links([each for each in own if each.is_category or is_below(each.url, page.url)])


def further_categories(page: Page, product_urls: Collection[str], *, whole_menu: bool) -> list[Link]:
    """Those that a list links to: below it or, with `whole_menu`, anywhere. Menus often unfold only there."""
    own_shape, language = shape(page.url), language_folder(page.url)

    def is_further(each: Candidate) -> bool:
        if is_below(each.url, page.url):
            return True
        if language_folder(each.url) != language or each.place == "footer":
            return False
        is_alike = each.is_category or shape(each.url) == own_shape or is_named(each.anchor, CATEGORIES)
        return is_alike and (
            whole_menu or (each.place == "content" and is_named(each.anchor, _SUBCATEGORIES))
        )

    return _links(_without_filter_twins(page, list(filter(is_further, find_candidates(page, product_urls)))))


def is_directory(page: Page) -> bool:
    """Whether the page's content is little but links that may be categories."""
    content = [each for each in find_candidates(page) if each.place == "content"]
    prose = sum(length for node in page.tree.tags("p") if (length := len(node.text().strip())) > 80)
    return (
        len({each.url for each in content}) >= 2
        and prose < 300 * len(content)
        and not addresses.names_service(page.url)
    )


def _entrances(page: Page) -> list[Link]:
    """For a page with no links to categories: a drop-down of them, a refresh, or one language's home."""
    options = {
        page.absolute(value): option.text().strip()
        for option in page.tree.css("select[onchange] option[value]")
        if re.search(r"[/?]", value := option.attributes["value"] or "")
    }
    refresh = page.tree.css_first('meta[http-equiv="refresh" i][content]')
    onward = [*_REFRESH.findall(refresh.attributes["content"] or "")] if refresh else []
    homes = (page.absolute(anchor.attributes["href"]) for anchor in page.tree.css("a[href]"))
    doors = [*map(page.absolute, onward), *(url for url in homes if url and addresses.is_home(url))]

    def is_elsewhere(url: str) -> bool:
        return urls.same_site(url, page.url) and not is_same_page(url, page.url) and not SWITCH.search(url)

    links = [
        Link(url, "list", name=name[:LONGEST_NAME])
        for url, name in options.items()
        if url and is_elsewhere(url) and not refinements(url)
    ]
    if links or (addresses.path_and_query(page.url) != "/" and not refresh):
        return links
    return [
        Link(url, "list")
        for url in doors
        if url and is_elsewhere(url) and INDEX_FILE.sub("", url) != urls.origin(url)
    ][:1]


def is_front_page(page: Page) -> bool:
    """Also for a shop that lives in a folder: its logo leads to the page itself."""
    if addresses.is_home(here := urls.normalise(page.url)):
        return True
    logo = page.tree.css_first(_LOGO)
    url = page.absolute(logo.attributes["href"]) if logo and logo.attributes["href"] != "#" else None
    return url is not None and "?" not in here and INDEX_FILE.sub("", url) == INDEX_FILE.sub("", here)


def _without_filter_twins(page: Page, candidates: list[Candidate]) -> list[Candidate]:
    """`/home?cat=7` beside `/home/lamps`, both called "Lamps", is that category once more."""
    here = urls.normalise(page.url)
    names = {label_of(each.anchor) for each in candidates if not adds_parameters(each.url, here)}
    return [
        each
        for each in candidates
        if not (adds_parameters(each.url, here) and label_of(each.anchor) in names - {""})
    ]


def _links(candidates: list[Candidate]) -> list[Link]:
    names: dict[int, tuple[str, str | None]] = {}
    for each in candidates:
        url, name = names.get(key := urls.page_key(each.url.rstrip("/")), (each.url, None))
        names[key] = url, name or label_of(each.anchor) or None
    return [Link(url, "list", name=name) for url, name in names.values()]


def _own(page: Page, candidates: list[Candidate]) -> list[Candidate]:
    return [each for each in candidates if each.place == "content" or is_below(each.url, page.url)]


def _likely(candidates: list[Candidate]) -> list[Candidate]:
    """Where a shop marks categories in its addresses, trust the marks; elsewhere trust the link's place."""
    marked = {each.url for each in candidates if each.is_category}
    placed = [each for each in candidates if each.place != "footer" or each.is_category]
    if len(marked) >= 2 and len(marked) >= 0.4 * len({each.url for each in placed}):
        # One menu may mix categories known by a parameter with some that were given a readable address.
        menus = {menu_of(each) for each in placed if each.is_category and "?" in each.url}
        return [
            each
            for each in candidates
            if each.is_category or _CATALOGUE_ROOT.search(each.url) or _is_among_categories(each, menus)
        ]
    return placed or candidates


def _is_among_categories(candidate: Candidate, menus: set[int]) -> bool:
    return candidate.place == "menu" and "?" not in candidate.url and menu_of(candidate) in menus
