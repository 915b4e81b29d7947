"""What an element is for, judged by its tag, its names and its inline style."""

import re
from collections.abc import Mapping
from functools import lru_cache

from scraping.phrases import PhraseBook

Roles = frozenset[str]
NO_ROLES: Roles = frozenset()

_NAMES = PhraseBook("scraping.extract.product", "element_names.toml")
_NAMING_ATTRIBUTES = ("id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type")
_TELLING_ATTRIBUTES = frozenset((*_NAMING_ATTRIBUTES, "style", "hidden", "disabled", "aria-disabled"))
_TAG_ROLES = {
    tag: frozenset(roles.split())
    for tags, roles in {
        "del s strike": "struck",
        "ins": "current",
        "nav": "elsewhere",
        "dialog": "overlay",
        "button": "button",
        "label": "other_stock",
        "h2 h3 h4": "heading",
    }.items()
    for tag in tags.split()
}
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "u-hidden", "ng-hide", "invisible"))
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_HIDING_STYLE = re.compile(r"display\s?:\s?none|visibility\s?:\s?hidden")
_LARGE_STYLE = re.compile(r"font(?:-size)?\s?:[a-z ]{0,20}[2-9]\dp[xt]")
# `has-old-price` describes a child, `hover:line-through` a moment, and `product_cat-accessories` the product.
_INDIRECT = re.compile(
    r"(?:^|[-_])(?:has|no|with|without)[-_](?!tax|vat)|[:\[]|^(?:product_(?:cat|tag)|tag|category)-", re.I
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def roles_of(tag: str, attributes: Mapping[str, str | None]) -> Roles:
    roles = _TAG_ROLES.get(tag, NO_ROLES)
    if classes := attributes.get("class"):
        roles |= _class_roles(classes[:500])
    if _TELLING_ATTRIBUTES.isdisjoint(attributes):
        return roles
    for attribute in _NAMING_ATTRIBUTES:
        if name := attributes.get(attribute):
            roles |= _name_roles(name[:100])
    if style := attributes.get("style"):
        roles |= _style_roles(style[:500].lower())
    # React streams late parts of a page in hidden elements, which a script then moves into place.
    if "hidden" in attributes and not (attributes.get("id") or "").startswith("S:"):
        roles |= {"hidden"}
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        roles |= {"disabled"}
    return roles


@lru_cache(maxsize=8192)
def _class_roles(classes: str) -> Roles:
    names = classes.lower().split()
    roles = NO_ROLES.union(*map(_name_roles, classes.split()))
    if not _HIDING_CLASSES.isdisjoint(names) and not _SHOWN_WHEN_WIDE.search(classes):
        roles |= {"hidden"}
    return roles | {"disabled"} if "disabled" in names else roles


@lru_cache(maxsize=8192)
def _name_roles(name: str) -> Roles:
    if _INDIRECT.search(name):
        return NO_ROLES
    roles = _NAMES.meanings(_CAMEL_HUMP.sub(" ", name)) - {"nothing"}
    # "old price" is one phrase, and a price too.
    return frozenset(roles | {"price"} if "price" in name.lower() else roles)


def _style_roles(style: str) -> set[str]:
    found = {
        "hidden": _HIDING_STYLE.search(style),
        "struck": "line-through" in style,
        "large": _LARGE_STYLE.search(style),
    }
    return {role for role, present in found.items() if present}
