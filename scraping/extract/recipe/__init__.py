"""An operator's recipe: a CSS or XPath selector for each thing to read. See docs/recipes.md."""

import difflib
import re
from collections.abc import Mapping
from functools import lru_cache

RECIPE_FIELDS = (
    *("item", "url", "title", "price", "old_price", "currency", "availability", "external_id", "sku", "gtin"),
    *("brand", "image_url", "category", "description", "specs", "rating", "review_count", "next", "links"),
)
MAX_SELECTOR_LENGTH = 2000

_XPATH_START = re.compile(r"\.{0,2}/|\.{1,2}$|[(@]|[a-z-]+\(")
_FUNCTION = re.compile(
    r"text|node|comment|last|position|count|id|name|local-name|string|string-length|concat|starts-with|contains"
    r"|substring(-before|-after)?|normalize-space|translate|boolean|not|true|false|lang|number|sum|floor|ceiling"
    r"|round|and|or|div|mod|has-class|re:(test|match|replace)|set:\w+"
)
_PROBE = '<div class="a"><a href="/">text</a></div>'


class BadRecipe(ValueError):
    """The message names the field and says what to change."""


def validate_recipe(recipe: object) -> None:
    if not isinstance(recipe, Mapping):
        raise BadRecipe('A recipe maps field names to selectors, such as {"item": ".card", "title": "h2"}.')
    for name, selector in recipe.items():
        if name not in RECIPE_FIELDS:
            close = difflib.get_close_matches(str(name), RECIPE_FIELDS, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(RECIPE_FIELDS)}."
            raise BadRecipe(f"A recipe has no field {str(name)[:40]!r}. {hint}")
        if not isinstance(selector, str) or len(selector) > MAX_SELECTOR_LENGTH:
            raise BadRecipe(
                f"The selector for {name!r} must be text of at most {MAX_SELECTOR_LENGTH} characters."
            )
        if re.search(r"[\x00-\x08\ud800-\udfff]", selector):
            raise BadRecipe(f"The selector for {name!r} is wrong: it holds a control character.")
        if selector.strip():
            try:
                as_xpath(selector)
            except BadRecipe as error:
                raise BadRecipe(f"The selector for {name!r} is wrong: {error}") from None


@lru_cache(maxsize=1024)
def as_xpath(selector: str) -> str:
    """The selector as XPath that searches within the element it is applied to."""
    # Imported late: they take longer to load than most pages take to read.
    from cssselect import SelectorError
    from parsel import Selector, css2xpath

    selector = selector.strip()
    is_xpath = bool(
        _XPATH_START.match(selector) or re.match(r"[\w*-]+(?:/|\[@|::(?!text|attr)\w+[/\[])", selector)
    )
    try:
        xpath = re.sub(r"^((?:[a-z-]*\()*)//", r"\1.//", selector) if is_xpath else css2xpath(selector)
        _check_functions(xpath)
        Selector(text=_PROBE).xpath(xpath)
    except (SelectorError, ValueError, RecursionError) as error:
        message = str(error).removeprefix("XPath error: ").partition(" in ")[0]
        cause = " ".join(message.split())[:100].rstrip(".")
        language = "XPath" if is_xpath else "CSS"
        raise BadRecipe(f"{selector[:80]!r} is not valid {language} ({cause}).") from None
    return xpath


def _check_functions(xpath: str) -> None:
    """lxml notices an unknown function only when it meets an element to apply it to."""
    code = re.sub(r"""'[^']*'|"[^"]*\"""", "", xpath)
    for name in re.findall(r"(?<![\w-])[a-zA-Z][\w-]*(?::[\w-]+)?(?=\s*\()", code):
        if not _FUNCTION.fullmatch(name):
            raise ValueError(f"XPath 1.0 has no function {name}")
