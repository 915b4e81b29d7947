"""How many products a list says it has: "Showing 1 to 12 of 100", "24 of 100" or "100 products"."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from scraping.extract.ancestors import lineage
from scraping.extract.page import Page

_COUNT = r"(\d{1,3}(?:[,.\s]\d{3})+|\d{1,7})(?![\d%+]|[.,]\d)"
_NOUN = (
    r"(?:products?|items?|results?|articles?|styles|produ[ck]t(?:e[nr]?|ů|y|ów|os?|ov)?|produits?|produtos?|prodott[oi]"
    r"|artikel(?:n|en)?|artiklar|artículos?|artigos?|articol[oie]|ergebnis(?:sen?)?|treffer|résultats?|resultados?"
    r"|risultat[oi]|resultaten|wynik\w*|položek|varor|varer|tuotetta|termék|produse|ürün|товар\w*|результат\w*"
    r"|προϊόντα|sản phẩm|件|개|個)(?:\(s\))?"
)
_OF = (
    r"(?:/|\b(?:out of|of|von|sur|de|di|su|van|z|ze|av|af|din|из|із|з|από)\b)"
    r"(?: (?:about|over|insgesamt|in total|un total de|gesamt|totalt?))?"
)
_TO = r"(?:[-–—~]|to|through|bis|à|a|al|tot|t/m|do|až|till|til|по|до)"
_RANGE = re.compile(rf"(?<![\d.,])1 ?{_TO} ?(\d{{1,4}})(?: {_NOUN})? ?\(?{_OF} ?{_COUNT}")
_PART = re.compile(rf"(?<![\d.,–-])(\d{{1,4}})(?: {_NOUN})? ?{_OF} ?{_COUNT}")
_ALONE = re.compile(
    rf"(?:[^\W\d]+:? ){{0,4}}\(?{_COUNT} ?(?:[^\W\d]+ )?{_NOUN}\)?(?: [^\W\d]+){{0,3}}[.!]?"
    rf"|(?:[^\W\d]+ ){{0,3}}{_NOUN}(?: [^\W\d]+){{0,2}} ?[:(] ?{_COUNT}\)?"
)
_OTHER_THINGS = re.compile(
    r"review|star|rating|bewertung|avis|отзыв|comment|compar|cart|basket|bag\b|korb|panier|carrito|корзин"
    r"|\b(?:per|pro|par|por|buy|over|select\w*|max\w*|more|top|last|up to)\b|^(?:show|view|display) \d+ \w+$"
)
_PAGES = re.compile(r"\b(?:pages?|seiten?|p[aá]gina|стр\w*|stron\w+|step|slide)\b")
_INLINE = frozenset(("span", "strong", "b", "em", "i", "small", "bdi", "font"))
_SUBHEADINGS = frozenset(("h2", "h3", "h4", "h5", "h6"))
_ELSEWHERE = frozenset(("a", "label", "select", "script", "style", "footer", "noscript", "template"))
_ELSEWHERE_NAMES = re.compile(
    r"(?:mini|header|shopping)[-_]?(?:cart|basket)|review|compare|wishlist|^cart\b", re.I
)
_DIGIT = re.compile(r"\d")
_LONGEST = 160


def stated_total(page: Page, shown: int) -> int | None:
    """For a list's first page, which shows `shown` products. A figure that does not fit them is ignored."""
    alone = set()
    for text, node in _short_texts_with_digits(page):
        match = _RANGE.search(text)
        fits = match is not None and (shown / 2 <= int(match[1]) <= shown * 2 or _number(match[2]) == shown)
        if not match and (match := _PART.search(text)):
            fits = (
                int(match[1]) == shown
                and not _PAGES.search(text)
                and re.search(r"[^\W\d]{4}", text) is not None
            )
        if match:
            total = _number(match[2])
            if (
                fits
                and total >= int(match[1])
                and not _OTHER_THINGS.search(text[match.end() :][:12])
                and _is_in_place(node)
            ):
                return total
        elif (match := _ALONE.fullmatch(text)) and not _OTHER_THINGS.search(text) and _is_in_place(node):
            alone.add(_number(match[1] or match[2]))
    # Several such figures belong to subcategories or filters.
    return alone.pop() if len(alone) == 1 and min(alone) >= shown else None


def is_whole_list(page: Page, shown: int) -> bool:
    """Whether the page counts just so many in all. Two counts, or one in a subheading, are sections'."""
    if stated_total(page, shown) != shown:
        return False
    counts = [
        node for text, node in _short_texts_with_digits(page) if _ALONE.fullmatch(text) and _is_in_place(node)
    ]
    blocks = {block.mem_id: block.tag for block in map(_block_of, counts)}
    return len(blocks) < 2 and _SUBHEADINGS.isdisjoint(blocks.values())


def _block_of(node: LexborNode) -> LexborNode:
    while node.tag in _INLINE and node.parent is not None:
        node = node.parent
    return node


def _short_texts_with_digits(page: Page) -> Iterator[tuple[str, LexborNode]]:
    """Each such text, and then that of the inline elements round it, since numbers are often set in bold."""
    seen: set[int] = set()
    for text_node in page.tree.body.traverse(include_text=True) if page.tree.body else ():
        own = text_node.text_content
        node = text_node.parent if own and len(own) < 20 * _LONGEST and _DIGIT.search(own) else None
        while node is not None and node.mem_id not in seen:
            seen.add(node.mem_id)
            text = " ".join(node.text(separator=" ").lower().split())
            if len(text) > _LONGEST:
                break
            yield text.replace("( ", "(").replace(" )", ")"), node
            node = node.parent if node.tag in _INLINE else None


def _is_in_place(text: LexborNode) -> bool:
    for node in lineage(text):
        if node.tag in ("body", "main"):
            break
        names = f"{node.id or ''} {node.attributes.get('class')}".strip()
        if node.tag in _ELSEWHERE or _ELSEWHERE_NAMES.search(names):
            return False
    return True


def _number(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))
