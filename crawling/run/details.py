"""Which products' own pages a run reads once its lists are done."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from crawling.checks.profile import cards_suffice, pages_win
from crawling.models import DetailsRead, Page, PageCache
from crawling.run import frontier, page_cache
from crawling.run.frontier import RunPage
from crawling.run.outcome import PageOutcome
from crawling.run.page_cache import Lead
from ingestion import lifecycle
from ingestion.models import Listing
from scraping.extract.result import Extraction
from scraping.failures import Reason
from sources import runs, schedule, sql
from sources.models import CrawlRun, ParsingSource
from sources.models.inheritance import Details

# After any other failure, the next run tries the page again.
_LASTING = (
    Reason.NOT_FOUND,
    Reason.EMPTY_PAGE,
    Reason.ROBOTS_DISALLOWED,
    Reason.PARSE_ERROR,
    Reason.TOO_LARGE,
)
_READ_AT = "product__details_read__at"
_RECORD = """
INSERT INTO crawling_detailsread (product_id, at, extractor, failed)
SELECT id, %(at)s, %(extractor)s, failed
FROM unnest(%(ids)s::bigint[], %(failed)s::bool[]) AS page (id, failed)
WHERE (SELECT true FROM ingestion_product WHERE id = page.id FOR KEY SHARE)
ON CONFLICT (product_id) DO UPDATE SET at = excluded.at, extractor = excluded.extractor,
    failed = excluded.failed
"""


def pages_to_read(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """The caller holds the catalogue's lock, so two runs cannot both take a product."""
    details = Details.ALWAYS if pages_win(source) else source.settings.details
    if details == Details.NEVER or run.phase == CrawlRun.Phase.DETAILS:
        return []
    taken = Page.objects.filter(product_id=OuterRef("product_id"), state=Page.State.PENDING)
    cards = source.listings.filter(stale_since=None).exclude(kind=Listing.Kind.PRODUCT)
    cards = cards.exclude(Exists(taken.filter(run__state=CrawlRun.State.RUNNING)))
    too_old = Q(product__details_read__at__lt=timezone.now() - timedelta(hours=source.settings.max_page_age))
    if details == Details.ALWAYS:
        due = Q(product__details_read__at=None) | Q(product__details_read__at__lt=F("observed_at")) | too_old
    else:
        never_read = Q(product__details_read__at=None) & (Q(kind=Listing.Kind.LIST) | Q(product__gtin=None))
        due = never_read | (too_old & Q(product__details_read__failed=True))
    due |= _rotation(run, source, cards) | _read_differently(source)
    chosen = cards.filter(due).order_by(F(_READ_AT).asc(nulls_first=True), "pk")
    products = chosen.values_list("product_id", "product__url")[: max(frontier.budget_left(run, source), 0)]
    return frontier.product_pages(run, source, products, Page.Via.DETAILS)


def links_to_keep(found: Extraction) -> list[Lead]:
    """Of a list's cards, those that the shop's address rule may shorten."""
    cards = found.products if found.type == "list" else []
    return [Lead(card.url, "product", Page.Via.DETAILS) for card in cards if "?" in card.url]


def pages_as_linked(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """A parameter that most pages do without may be needed after all, so the card's own link is tried."""
    dead = run.pages.filter(via=Page.Via.DETAILS, reason=Reason.NOT_FOUND)
    if not (products := list(dead.values_list("url", "product_id"))):
        return []
    key = lifecycle.address_rule(run.provider_id).key
    ids = {key(url): pk for url, pk in products}
    lists = PageCache.objects.filter(source=source, type="list", product_ids__overlap=list(ids.values()))
    leads = (Lead(*lead) for links in lists.values_list("links", flat=True) for lead in links)
    linked = {ids[key(lead.url)]: lead.url for lead in leads if key(lead.url) in ids}
    return frontier.product_pages(run, source, linked.items(), Page.Via.DETAILS)


def pages_to_reread(run: CrawlRun, source: ParsingSource) -> list[RunPage]:
    """Their cards changed in a way that only the page, which was read earlier, can settle."""
    products = lifecycle.products_to_reread(run).values_list("pk", "url")
    return frontier.product_pages(run, source, products, Page.Via.WITNESS)


def count_postponed(run: CrawlRun, source: ParsingSource) -> int:
    """Under `always`, the product pages that were left unread because their cards are as before."""
    if source.settings.details != Details.ALWAYS:
        return 0
    cards = source.listings.filter(stale_since=None).exclude(kind=Listing.Kind.PRODUCT)
    return cards.filter(product__details_read__at__lt=run.queued_at).count()


def keep_rotation_on_time(source: ParsingSource) -> None:
    """Quiet lists stretch their interval, but not past the age that the rereading of pages must keep."""
    settings = source.settings
    rotates = source.type == ParsingSource.Type.LIST and settings.details != Details.NEVER
    if rotates and settings.adaptive and not cards_suffice(source.provider_id):
        runs.run_within(source, max(settings.max_page_age, settings.refresh_interval))


def record(
    source: ParsingSource, outcomes: Sequence[PageOutcome], product_ids: Mapping[int, list[int]]
) -> None:
    """Any product page that was read counts, so a checked product is not opened again for its details."""
    failed: dict[int, bool] = {}
    for page in (outcome.page for outcome in outcomes if outcome.page.type == "product"):
        if page.product_id and (page.key in product_ids or page.reason in _LASTING):
            failed[page.product_id] = True
        failed |= dict.fromkeys(product_ids.get(page.key, ()), False)
    note_read(source, failed)


def note_read(source: ParsingSource, failed: Mapping[int, bool]) -> None:
    """`failed` tells, by product id, whether its page gave nothing."""
    if failed:
        at, extractor = timezone.now(), page_cache.extractor_of(source)
        sql.run(_RECORD, ids=list(failed), failed=list(failed.values()), at=at, extractor=extractor)


def read_by_another_extractor(source: ParsingSource, product_ids: Sequence[int | None]) -> set[int]:
    reads = DetailsRead.objects.filter(pk__in=list(filter(None, product_ids))).exclude(
        extractor=page_cache.extractor_of(source)
    )
    return set(reads.values_list("pk", flat=True))


def _read_differently(source: ParsingSource) -> Q:
    """Pages that this source read before its recipe or the extractor changed."""
    own_page = source.listings.filter(product=OuterRef("product_id"), kind=Listing.Kind.PRODUCT)
    same = Q(product__details_read__extractor=page_cache.extractor_of(source))
    return Q(product__details_read__at__isnull=False) & ~same & Q(Exists(own_page))


def _rotation(run: CrawlRun, source: ParsingSource, cards: QuerySet[Listing]) -> Q:
    """Where only the page tells the stock: an even share each run, and all that cannot wait for the next."""
    if source.last_run_at is None or cards_suffice(source.provider_id):
        return Q(pk__in=[])
    now, max_age = timezone.now(), timedelta(hours=source.settings.max_page_age)
    silent = Q(
        kind=Listing.Kind.LIST,
        product__availability__isnull=False,
        product__details_read__at__lt=run.queued_at,
    )
    oldest = cards.filter(silent).order_by(_READ_AT).values_list("pk", flat=True)
    share = int(oldest.count() * min((now - source.last_run_at) / max_age, 1))
    # A page read a moment ago is left alone, however far off the next run is.
    may_wait = max(max_age - (schedule.next_run(source, now) - now) * schedule.QUIET_STRETCH, max_age / 4)
    return Q(pk__in=list(oldest[:share])) | (silent & Q(product__details_read__at__lt=now - may_wait))
