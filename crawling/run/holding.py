"""Holding back what would surprise the user, and letting it in once the run has borne it out."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import cast, get_args

from django.db.models import Q

from crawling.discovery import other_hosts
from crawling.models import Page
from crawling.run import details, missing, page_cache, shifting
from crawling.run.frontier import RunPage
from ingestion import held, lifecycle
from ingestion.models import HeldItem
from ingestion.service import Kind, Observation, Stored, look_up
from scraping.item import Item
from scraping.urls import page_key
from sources import counters, runs
from sources.models import CrawlRun, ParsingSource

Why = HeldItem.Why
Observed = tuple[RunPage, Observation]

# Product pages that a run comes across, and does not open for a product or card that it has.
_FOUND_BY_LINKS = (Page.Via.SITEMAP, Page.Via.LINK)
# With fewer known products on a page, most of them moving is no surprise.
LEAST_CARDS_TO_DOUBT = 3
# A card may show its price without the tax that the page includes, or the reverse.
MOST_TAX = Decimal("1.3")


def sift(run: CrawlRun, source: ParsingSource, observed: Sequence[Observed]) -> list[Observed]:
    """Holds some items, and returns the observations of the rest. A first crawl has nothing to go by."""
    is_at_home = all(other_hosts.is_own(source, _items(seen)[0].url) for _, seen in observed if seen.items)
    has_past = source.run_count and (source.product_count or not is_at_home)
    if not has_past or source.last_reason == CrawlRun.BUDGET_EXHAUSTED:
        return list(observed)
    lists = [(page, seen) for page, seen in observed if seen.kind != "product"]
    if lists:
        # The run may be reading these pages for the second time. A big feed's parts share one time.
        earlier = run.held_items.exclude(at__in=[seen.at for _, seen in lists])
        held.forget(earlier.filter(page_key__in=[page.key for page, _ in lists]))
    pages = [(page, seen) for page, seen in observed if seen.kind == "product"]
    passed = _sift_finds(run, source, [*lists, *(one for one in pages if one[0].via in _FOUND_BY_LINKS)])
    passed += [
        one for one in pages if one[0].via not in _FOUND_BY_LINKS and not _hold_product_page(run, *one)
    ]
    return [(page, seen) for page, seen in passed if seen.items]


def release(run: CrawlRun, source: ParsingSource) -> None:
    items = run.held_items.all()
    if items.filter(why=Why.SOLD_OUT).exists() and not _lists_hide_products(run):
        # A product that is unlisted and sold out has left the shop.
        items = items.exclude(why=Why.SOLD_OUT)
    if items.exists():
        finds_are_news = _reads_as_before(run, source) and not shifting.only_reveals_products(run, source)
        for chunk in held.in_chunks(items):
            _release(run, chunk, finds_are_news)
    if run.products_seen and run.extractor is None:
        runs.note(run, extractor=page_cache.extractor_of(source))


def release_moved(run: CrawlRun) -> None:
    """Lets in the items that turn out to be known products at new addresses."""
    finds = run.held_items.filter(why=Why.NEW)
    lifecycle.follow_renamed(run, map(held.item_of, finds.iterator()))
    for kind in get_args(Kind):
        for chunk in held.in_chunks(finds.filter(kind=kind)):
            known = look_up(run.source, list(map(held.item_of, chunk)), kind, run)
            if moved := [item for item, product in zip(chunk, known, strict=True) if product]:
                _release(run, moved)


def forget_earlier(run: CrawlRun) -> None:
    """What earlier runs still hold is dropped, so the pages that showed it must be read in full again."""
    left = HeldItem.objects.filter(run__source=run.source_id).exclude(run=run)
    if keys := set(left.values_list("page_key", flat=True).distinct()):
        page_cache.distrust(run.source_id, keys)
        held.forget(left)


def price_of(item: Item) -> Decimal | None:
    prices = [variant.price for variant in item.variants if variant.price is not None]
    return min(prices) if prices else item.price


def _lists_hide_products(run: CrawlRun) -> bool:
    return bool(missing.count_on_sale(run)) or shifting.has_shifted(run)


def _reads_as_before(run: CrawlRun, source: ParsingSource) -> bool:
    """Products that a repaired recipe or a newer extractor finds were probably there all along."""
    earlier = source.runs.filter(pk__lt=run.pk, extractor__isnull=False).order_by("-pk")
    return earlier.values_list("extractor", flat=True).first() == page_cache.extractor_of(source)


def _sift_finds(run: CrawlRun, source: ParsingSource, lists: list[Observed]) -> list[Observed]:
    passed, rows = [], []
    known = _look_up(source, lists)
    # Once one page's cards are in doubt, so are those of the pages after it.
    in_doubt = bool(lists) and run.held_items.filter(why=Why.CHANGED).exists()
    for page, seen in lists:
        cards = [(item, known[id(item)]) for item in _items(seen)]
        priced = [(item, product) for item, product in cards if product and product.price is not None]
        # A better reading is not put to the product's page.
        moved = {
            id(item) for item, product in priced if not seen.correction and _moved(source, item, product)
        }
        in_doubt |= len(priced) >= LEAST_CARDS_TO_DOUBT and 2 * len(moved) > len(priced)
        kept = []
        for item, product in cards:
            if product is None:
                rows.append(_row(run, Why.NEW, page, seen, item))
            elif in_doubt and id(item) in moved and seen.kind != "product":
                rows.append(_row(run, Why.CHANGED, page, seen, item, product))
            else:
                kept.append(item)
        passed.append((page, seen._replace(items=kept)))
    held.hold(rows)
    return passed


def _moved(source: ParsingSource, card: Item, product: Stored) -> bool:
    """What the operator's own recipe reads is never doubted."""
    recipe = source.settings.recipe
    repriced = "price" not in recipe and price_of(card) != product.price
    return repriced or ("availability" not in recipe and _is_sold_out(card) != product.is_sold_out)


def _is_sold_out(item: Item) -> bool:
    return item.availability == "out_of_stock"


def _look_up(source: ParsingSource, lists: list[Observed]) -> dict[int, Stored | None]:
    """The stored product of each item, by the item's `id`."""
    by_kind: dict[Kind, list[Item]] = defaultdict(list)
    for _, seen in lists:
        by_kind[seen.kind] += _items(seen)
    return {
        id(item): product
        for kind, items in by_kind.items()
        for item, product in zip(items, look_up(source, items, kind), strict=True)
    }


def _hold_product_page(run: CrawlRun, page: RunPage, seen: Observation) -> bool:
    item = _items(seen)[0]
    if page.via == Page.Via.MISSING and _is_sold_out(item):
        held.hold([_row(run, Why.SOLD_OUT, page, seen, item)])
        return True
    if page.via not in (Page.Via.CHECK, Page.Via.WITNESS):
        return False
    same = Q(url_key=page.key) | Q(product_id=page.product_id or 0)
    cards = run.held_items.filter(same, why__in=[Why.NEW, Why.CHANGED])
    if (card := cards.first()) is None:
        return False
    if card.why == Why.CHANGED:
        contradicted = _contradicts(item, card)
        held.note_witness(cards, contradicted=contradicted)
        if contradicted:
            return False
    elif card.kind == "list":
        for same_card in cards.filter(why=Why.NEW, kind="list"):
            held.note_codes(same_card, item)
    held.hold([_row(run, Why.WITNESS, page, seen, item)])
    return True


def _contradicts(page: Item, row: HeldItem) -> bool:
    """Whether the page denies what has changed on the card."""
    card = held.item_of(row)
    denies_stock = page.availability is not None and _is_sold_out(page) == row.was_sold_out != _is_sold_out(
        card
    )
    return denies_stock or _denies_price(page, card, row.old_price)


def _denies_price(page: Item, card: Item, old: Decimal | None) -> bool:
    shown = list(filter(None, [page.price, *(variant.price for variant in page.variants)]))
    if not shown or (new := price_of(card)) == old:
        return False
    if new is None or old in (page.price, price_of(page)):
        return True
    is_comparable = len({page.currency, card.currency} - {None}) < 2
    return is_comparable and all(max(each, new) > MOST_TAX * min(each, new) for each in shown)


def _release(run: CrawlRun, items: list[HeldItem], finds_are_news: bool = True) -> None:
    keys, result = held.store(run, items, finds_are_news)
    product_ids: dict[int, list[int]] = defaultdict(list)
    for key, ids in zip(keys, result.product_ids, strict=True):
        product_ids[key] += ids
    own_pages = {item.page_key for item in items if item.kind == "product"}
    details.note_read(run.source, {pk: False for key in own_pages for pk in product_ids[key]})
    page_cache.add_products(run.source_id, product_ids)
    held.forget(run.held_items.filter(pk__in=[item.pk for item in items]))
    counters.add(run.provider_id, result.counts)


def _row(
    run: CrawlRun, why: str, page: RunPage, seen: Observation, item: Item, product: Stored | None = None
) -> HeldItem:
    return HeldItem(
        run=run,
        why=why,
        page_key=page.key,
        url_key=page_key(item.url),
        kind=seen.kind,
        at=seen.at,
        data=held.encode(item, seen.page),
        product_id=product.id if product else page.product_id,
        old_price=product.price if product else None,
        was_sold_out=bool(product and product.is_sold_out),
    )


def _items(seen: Observation) -> Sequence[Item]:
    return cast(Sequence[Item], seen.items)
