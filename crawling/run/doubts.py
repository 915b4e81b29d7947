"""Whether a run's result can be believed, and the pages that can tell. The run is locked.

Repetition alone confirms nothing: a closed shop looks the same every time.
"""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from crawling.discovery import other_hosts
from crawling.models import Page, PageCache
from crawling.run import frontier, holding, missing
from crawling.run.expectations import RUNS_TO_CONFIRM
from crawling.run.frontier import RunPage
from ingestion import lifecycle
from ingestion.models import HeldItem, Product
from scraping.failures import Reason
from scraping.urls import origin, page_key
from sources.models import CrawlRun, ParsingSource

Via = Page.Via
Why = HeldItem.Why

WITNESSES = 3
# A closed shop is not asked for every product.
MISSING_SAMPLE = 5


def witnesses(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """A few of the products whose changed cards are held."""
    held = Product.objects.filter(pk__in=run.held_items.filter(why=Why.CHANGED).values("product_id"))
    return frontier.product_pages(run, source, _spread(held, WITNESSES), Via.WITNESS)


def missing_pages(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """The own pages of the products that no list showed, or only on a card that is not believed."""
    if not source.run_count or not lifecycle.unseen_products(run).exists():
        return []
    holding.release_moved(run)
    lost = lifecycle.unseen_products(run) if _contradiction(run) else missing.unaccounted(run)
    wanted = missing.not_listed_elsewhere(run, lost)
    if not _losses(run, source) or missing.count_on_sale(run):
        return frontier.product_pages(
            run, source, wanted.order_by("pk").values_list("pk", "url"), Via.MISSING
        )
    sample = (
        []
        if missing.asked(run).exists()
        else _spread(wanted if _met_known_products(run) else lost, MISSING_SAMPLE)
    )
    pages = frontier.product_pages(run, source, sample, Via.MISSING)
    is_asked = run.pages.filter(key__in=[page.key for page in pages]).count() == len(pages)
    return _home_page(run, source) if is_asked else pages


def doubt(run: CrawlRun, source: ParsingSource) -> str:
    """Why the result is not believed, or nothing."""
    return _strangers(run, source) or _contradiction(run) or _losses(run, source)


def is_accepted(run: CrawlRun, source: ParsingSource) -> bool:
    """Whether large losses are taken for real: they have lasted, and the shop is open."""
    if _is_vanished_page(run, source) and not _others_are_lost(source):
        return True
    return _has_lasted(source) and _shop_is_open(run, source)


def may_release(run: CrawlRun) -> bool:
    """For a run that did not get through its lists, and so cannot tell what is missing."""
    return not run.held_items.exists() or (_met_known_products(run) and not _contradiction(run))


def _strangers(run: CrawlRun, source: ParsingSource) -> str:
    if (
        run.held_items.exists()
        and not _met_known_products(run)
        and (host := other_hosts.foreign_redirect(run, source))
    ):
        return f"The address now leads to {host}, which shows none of the shop's products."
    return ""


def _contradiction(run: CrawlRun) -> str:
    votes = run.held_items.filter(why=Why.CHANGED).aggregate(
        held=Count("pk"), asked=Count("contradicted"), against=Count("pk", filter=Q(contradicted=True))
    )
    if 2 * votes["against"] <= votes["asked"]:
        return ""
    return (
        f"The lists show another price or stock for {votes['held']} products, but {votes['against']} of "
        f"{votes['asked']} product pages do not. The products' own pages are believed."
    )


def _losses(run: CrawlRun, source: ParsingSource) -> str:
    if not source.run_count or source.discovers:
        return ""
    # Of a closed shop's single pages, the first to be asked for is on hold before the others can tell.
    listed = source.listings.all() if _is_vanished_page(run, source) else source.listings.filter(misses=0)
    lost = missing.unaccounted(run).filter(Exists(listed.filter(product=OuterRef("pk"))))
    met_known = _met_known_products(run)
    # In a closed shop, what other sources listed earlier proves nothing.
    others_count = met_known or missing.count_on_sale(run)
    count = (missing.not_listed_elsewhere(run, lost) if others_count else lost).count()
    if not met_known and _lists_have_fallen_silent(run, source):
        return "The lists show none of their products, which are still on sale at their own addresses."
    if not count or 2 * count <= (expected := listed.values("product").distinct().count()):
        return ""
    return "" if is_accepted(run, source) else f"{count} of {expected} products were not found."


def _lists_have_fallen_silent(run: CrawlRun, source: ParsingSource) -> bool:
    """As after a redesign that Gifty cannot read. Only the operator can accept that."""
    start = run.pages.filter(via=Via.START, state=Page.State.DONE).exclude(type="product")
    if not (start.exists() and missing.not_listed_elsewhere(run, missing.on_sale(run)).exists()):
        return False
    last = source.runs.filter(state=CrawlRun.State.COMPLETE).order_by("pk").last()
    return last is None or last.products_seen > last.unlisted


def _has_lasted(source: ParsingSource) -> bool:
    """One product leaving is no surprise."""
    return source.type == ParsingSource.Type.PRODUCT or source.suspicious_streak + 1 >= RUNS_TO_CONFIRM


def _is_vanished_page(run: CrawlRun, source: ParsingSource) -> bool:
    return source.type == ParsingSource.Type.PRODUCT and _answers_not_found(run)


def _others_are_lost(source: ParsingSource) -> bool:
    """Whether the shop's other sources have lost their products as well."""
    others = source.provider.sources.filter(status=ParsingSource.Status.ACTIVE, complete_count__gt=0)
    trends = others.exclude(pk=source.pk).order_by("-last_run_at").values_list("trend", flat=True)[:20]
    return any(map(any, trends)) and not any(trend[-1] for trend in trends if trend)


def _shop_is_open(run: CrawlRun, source: ParsingSource) -> bool:
    if _met_known_products(run) or _another_source_sees_products(run, source):
        return True
    read = run.pages.filter(state=Page.State.DONE, reason="")
    shown = read.filter(type="product").exclude(via=Via.START, redirected_to="")
    # When all of a shop's lists are empty at once, its menu proves nothing.
    if _answers_not_found(run) and not (source.parent_id and _others_are_lost(source)):
        # A list that says it is empty, or a home page that has its menu.
        is_own_list = Q(via=Via.START, type__in=["list", "feed"], redirected_to="") & ~Q(
            key=page_key(_home_url(source))
        )
        has_menu = Q(via=Via.PROBE, type="hub")
        # A shop that was found by its menu must still have one.
        shown |= read.filter(has_menu if source.parent_id else has_menu | is_own_list)
    return any(
        other_hosts.is_own(source, to or url) for url, to in shown.values_list("url", "redirected_to")[:20]
    )


def _met_known_products(run: CrawlRun) -> bool:
    read = run.pages.filter(state=Page.State.DONE).exclude(via__in=Page.FOR_ONE_PRODUCT)
    gave = PageCache.objects.filter(source=run.source_id, key__in=read.values("key")).exclude(product_ids=[])
    return gave.exists() or run.held_items.filter(why=Why.CHANGED).exists()


def _another_source_sees_products(run: CrawlRun, source: ParsingSource) -> bool:
    """In a run that began after this one was queued, or after this source's results became doubtful."""
    earlier = source.runs.filter(reason=CrawlRun.SUSPICIOUS_RESULT).order_by("-pk")
    doubted = earlier.values_list("finished_at", flat=True)[: source.suspicious_streak]
    others = source.provider.runs.exclude(source=source).filter(
        products_seen__gt=0, reason="", external=False
    )
    return others.filter(started_at__gt=min([run.queued_at, *doubted])).exists()


def _answers_not_found(run: CrawlRun) -> bool:
    """Whether most product pages gave 404 or 410 at their own address. A placeholder proves less."""
    pages = run.pages.filter(type="product")
    return 2 * pages.filter(reason=Reason.NOT_FOUND, redirected_to="").count() > pages.count()


def _home_page(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """It tells a removed product from a shop that answers 404 everywhere."""
    if not (_has_lasted(source) and _answers_not_found(run)):
        return []
    return [RunPage(key=page_key(url := _home_url(source)), url=url, type="hub", via=Via.PROBE)]


def _home_url(source: ParsingSource) -> str:
    return source.root.url if source.parent_id else f"{origin(source.url)}/"


def _spread(products: QuerySet[Product], count: int) -> list[tuple[int, str]]:
    ids = list(products.order_by("pk").values_list("pk", flat=True))
    chosen = ids[:: max(len(ids) // count, 1)][:count]
    return list(Product.objects.filter(pk__in=chosen).values_list("pk", "url"))
