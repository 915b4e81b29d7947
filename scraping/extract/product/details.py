"""The descriptive fields: brand, pictures, tags, category, description, specifications and reviews."""

import re

from scraping import urls
from scraping.extract import addresses
from scraping.extract.markup import properties
from scraping.extract.markup.plain_text import one_line
from scraping.extract.markup.products import MAX_TAGS, tags_in
from scraping.extract.markup.properties import Thing
from scraping.extract.markup.reviews import read_rating, read_reviews
from scraping.extract.markup.schema import read_schema
from scraping.extract.page import Page
from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.embedded_codes import embedded_brand
from scraping.extract.product.heading import heading_text, likeness
from scraping.extract.product.pictures import settle_pictures
from scraping.extract.product.shown import Shown
from scraping.extract.product.shown_facts import read_byline

_MAX_CRUMBS = 12
_TRAIL = ':is([class*="breadcrumb" i], [id*="breadcrumb" i], [aria-label*="breadcrumb" i]):not(html, body)'
_HOME = re.compile(r"\W*+(home ?(page)?|inicio|início|главная|startseite|accueil|strona główna)?\W*+", re.I)
_TAG_LINKS = 'a[rel~="tag"][href*="tag"], [class*="product" i][class*="tags" i] a'


def settle_details(draft: Draft, claims: list[Claim], social: Claim, shown: Shown, page: Page) -> None:
    """`social` is written for link previews: its description is cut short, or is the whole shop's."""
    fuller = [claim for claim in claims if claim is not social]
    draft.take(fuller, "description", "rating", "review_count", "reviews")
    draft.take(claims, "brand", "tags")
    settle_pictures(draft, claims, page)
    draft.take([claim for claim in fuller if not (claim.item.category or "").isdigit()], "category")
    draft.take(sorted(fuller, key=_variant_detail, reverse=True), "variants")
    draft.offer("brand", one_line(next(iter(shown.labelled["brand"]), None)), VISIBLE)
    if draft.lacks("brand"):
        draft.set("brand", one_line(read_byline(shown.layout, shown.lines)), VISIBLE)
    if draft.lacks("brand"):
        draft.set("brand", embedded_brand(page, draft.item), "app state")
    if draft.lacks("description"):
        draft.set("description", shown.description, VISIBLE)
        draft.take([social], "description")
    if draft.lacks("tags"):
        draft.set("tags", tags_in(map(heading_text, page.tree.css(_TAG_LINKS)[:MAX_TAGS])), VISIBLE)
    if draft.lacks("category"):
        draft.set("category", _breadcrumbs(page, draft.item.title or ""), "breadcrumbs")
    draft.take(fuller, "specs")
    if shown.specs:
        origin = VISIBLE if draft.lacks("specs") else f"{draft.origins['specs']} and {VISIBLE}"
        draft.set("specs", shown.specs | draft.item.specs, origin)
    _add_widget_reviews(draft, page)


def _variant_detail(claim: Claim) -> int:
    return sum(
        bool(v.external_id) + bool(v.price) + bool(v.availability) + bool(v.options)
        for v in claim.item.variants
    )


def _breadcrumbs(page: Page, title: str) -> str | None:
    """The trail between the home page and the product."""
    crumbs = [(name, page.absolute(href)) for name, href in _marked_crumbs(page) or _linked_crumbs(page)]
    if crumbs and (title in crumbs[-1][0] or likeness(crumbs[-1][0], title) >= 0.6):
        crumbs.pop()
    # Further on, or with a category's address, "Home" is the department for homeware.
    if crumbs and _HOME.fullmatch(crumbs[0][0]) and not addresses.names_category(crumbs[0][1] or ""):
        crumbs.pop(0)
    named = ((name, url) for name, url in crumbs if any(map(str.isalnum, name)))
    names = (name for name, url in named if not (url and addresses.is_home(urls.normalise(url))))
    return " > ".join(dict.fromkeys(names)) or None


def _marked_crumbs(page: Page) -> list[tuple[str, str | None]]:
    trails = read_schema(page).of_type("breadcrumblist")
    entries = properties.children(trails[0], "itemlistelement")[:_MAX_CRUMBS] if trails else []
    crumbs = (
        (properties.text(entry, "name", "item"), properties.address(entry, "item")) for entry in entries
    )
    return [(name, href) for name, href in crumbs if name and "://" not in name]


def _linked_crumbs(page: Page) -> list[tuple[str, str | None]]:
    for trail in page.tree.css(_TRAIL)[:5]:
        if 0 < len(links := trail.css("a")) <= _MAX_CRUMBS:
            return [(heading_text(link), link.attributes.get("href")) for link in links]
    return []


def _add_widget_reviews(draft: Draft, page: Page) -> None:
    """Review widgets write their markup apart from the product's, and name the product in it."""
    for syntax, found in read_schema(page).things.items():
        about = [
            thing for thing in found if "itemreviewed" in thing and _is_about(thing, draft.item.title or "")
        ]
        ratings = [thing for thing in about if "aggregaterating" in properties.types(thing)]
        reviews = [thing for thing in about if "review" in properties.types(thing)]
        rating, count = read_rating({"aggregaterating": ratings})
        draft.offer("rating", rating, syntax)
        draft.offer("review_count", count, syntax)
        draft.offer("reviews", read_reviews({"review": reviews}), syntax)


def _is_about(review: Thing, title: str) -> bool:
    return likeness(properties.text(review, "itemreviewed") or "", title) >= 0.7
