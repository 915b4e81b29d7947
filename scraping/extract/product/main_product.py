"""Which of a page's marked-up products the page is about."""

from collections import Counter

import msgspec
from selectolax.lexbor import LexborNode

from scraping import urls
from scraping.extract.ancestors import lineage
from scraping.extract.markup.products import MAX_VARIANTS, read_item
from scraping.extract.markup.schema import MarkedProduct, read_schema
from scraping.extract.markup.variants import default_variant, variant_id
from scraping.extract.page import Page
from scraping.extract.product.heading import likeness
from scraping.item import Item, Variant

_RELATIONS = frozenset(
    ("isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "isconsumablefor", "itemlistelement", "item")
)
_SAME_NAME = 0.9
_ENOUGH = 3.5


def main_products(
    page: Page, own_url: str, heading: LexborNode | None, titles: list[str]
) -> list[MarkedProduct]:
    """Each description of the main product, the best first. Shops often mark one product up several times."""
    products = read_schema(page).products
    written = Counter(product.syntax for product in products)
    own_keys = {_address_key(page.url), _address_key(own_url)}
    round_heading = {node.mem_id for node in lineage(heading)}

    def score(product: MarkedProduct) -> float:
        item, node = product.item, product.thing.get("@node")
        is_here = bool(item.url) and _address_key(item.url) in own_keys
        holds_heading = node is not None and node.mem_id in round_heading
        name = max((likeness(item.title or "", title) for title in titles), default=0)
        # A page's only microdata product may still be a card, if it has a name and the page a heading.
        is_alone = written[product.syntax] == 1 and (node is None or heading is None or not item.title)
        signs = (
            (3, is_here),
            (-4, bool(item.url) and not is_here),
            (4, holds_heading),
            (-3, product.thing["@under"] in _RELATIONS),
            (_ENOUGH, is_alone),
            (2, name >= _SAME_NAME),
            (0.5, item.price is not None),
        )
        return 5 * name + sum(weight for weight, present in signs if present)

    scored = sorted(((score(product), product) for product in products), key=lambda pair: -pair[0])
    likely = [product for points, product in scored if points >= _ENOUGH]
    if not likely:
        return _loose_offer(page)
    same = [product for product in likely if _is_same(product, likely[0], own_keys)]
    # JSON-LD comes first in the page's schema, and is broken less often than microdata.
    order = {id(product): place for place, product in enumerate(products)}
    return _join_variants(sorted(same, key=lambda product: order[id(product)])) + _loose_offer(page)


def _address_key(url: str) -> int:
    # Shops' own addresses for a product differ in parameters, unless those are what names the product.
    path, _, query = urls.normalise(url).partition("?")
    scripted = path.endswith((".php", ".asp", ".aspx", ".jsp")) or (
        path.count("/") <= 3 and path.endswith("/")
    )
    return urls.product_key(f"{path}?{query}" if scripted and query else path)


def _is_same(product: MarkedProduct, best: MarkedProduct, own_keys: set[int]) -> bool:
    one, other = product.item, best.item
    if product is best or (one.sku and one.sku == other.sku):
        return True
    is_here = bool(one.url) and _address_key(one.url) in own_keys
    if one.url and other.url and not is_here and _address_key(one.url) != _address_key(other.url):
        return False
    alike = likeness(one.title or "", other.title or "")
    if product.syntax != best.syntax:
        return is_here or not one.title or alike >= 0.6
    return alike >= _SAME_NAME or (is_here and (alike >= 0.5 or not one.title))


def _join_variants(products: list[MarkedProduct]) -> list[MarkedProduct]:
    """One Product for each size, side by side, is one product with variants."""
    first = products[0]
    siblings = {
        p.item.sku: p.item for p in products if p.syntax == first.syntax and p.item.sku and p.item.price
    }
    if len(siblings) < 2 or any(item.variants for item in siblings.values()):
        return products[:5]
    variants = [_as_variant(item) for item in siblings.values()][:MAX_VARIANTS]
    lead = default_variant(variants)
    joined = msgspec.structs.replace(siblings[lead.sku or ""], variants=variants)
    return [first._replace(item=joined), *[p for p in products if p.item.sku not in siblings][:4]]


def _as_variant(item: Item) -> Variant:
    shared = ("title", "sku", "gtin", "price", "old_price", "availability", "image_url", "mpn")
    own = {field: getattr(item, field) for field in shared}
    return Variant(external_id=variant_id(item.url), url=item.url or None, **own)


def _loose_offer(page: Page) -> list[MarkedProduct]:
    """A page's only offer or price in microdata, written outside any product."""
    schema = read_schema(page)
    unscoped = schema.things["microdata"][-1]
    if len(unscoped.get("offers", ())) + len(unscoped.get("price", ())) != 1:
        return []
    offer = {
        key: value for key, value in unscoped.items() if key not in ("name", "url", "image", "description")
    }
    return [MarkedProduct("microdata", unscoped, read_item(offer, page))]
