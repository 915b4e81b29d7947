"""The check step: whether a reading can be believed, what of it is stored, and where the page leads."""

from msgspec.structs import replace

from crawling.access.fetcher import ShopFetcher
from crawling.access.page_request import FetchedPage
from crawling.checks.layouts import ShopLayouts
from crawling.checks.lists import CheckedList, check_list
from crawling.checks.profile import load_profile
from crawling.discovery import home, leads, routes, sitemap_comparison
from crawling.models import Page, Snapshot
from crawling.run import details, expectations, page_cache
from crawling.run.frontier import RunPage
from crawling.run.misreadings import numbers_in
from crawling.run.outcome import PageOutcome, redirect_of
from crawling.run.page_cache import CachedPage, digest
from crawling.run.read import decides_type
from crawling.run.repeats import Repeats
from ingestion.service import PageAddresses
from scraping.extract.page import Page as HtmlPage
from scraping.extract.profile.samples import SampleFacts, own_page
from scraping.extract.profile.templates import ListLayout
from scraping.extract.result import Extraction
from scraping.failures import Reason
from scraping.item import Item
from scraping.urls import page_key, product_key
from sources.models import CrawlRun, ParsingSource
from sources.models.inheritance import Details

Via = Page.Via

_NO_ITEMS = digest([])


class Checker:
    def __init__(self, run: CrawlRun, source: ParsingSource, fetcher: ShopFetcher) -> None:
        self._run_id, self._source = run.pk, source
        self._repeats, self._leads = Repeats(run), leads.LeadFinder(source, fetcher)
        self._extractor = page_cache.extractor_of(source)
        self.reader = page_cache.reader_of(source)
        self.profile = load_profile(source.provider_id)
        self._layouts = ShopLayouts(source.provider_id)

    def refresh(self) -> None:
        """After a commit, which may have changed the profile."""
        self._layouts.save()
        self.profile = load_profile(self._source.provider_id)

    def layouts_for(self, page: RunPage, cached: CachedPage | None) -> list[ListLayout]:
        return self._layouts.for_page(self.profile, cached) if page.type == "list" else []

    def trusted(self, page: RunPage, cached: CachedPage | None) -> CachedPage | None:
        # A discovery is rare, and depends on robots.txt as much as on its page.
        if self._source.discovers or decides_type(self._source, page) or page.is_for_one_product:
            return None
        return page_cache.trusted(cached, self.reader, self.profile.version, page.type)

    def check(
        self, page: RunPage, cached: CachedPage | None, fetched: FetchedPage, found: Extraction | None
    ) -> PageOutcome:
        """`found` is None for an unchanged page. Raises ScrapeFailure for one that cannot be believed."""
        if found is None:
            assert cached is not None
            done, onward, next_page = self._lead_on(page, cached, fetched, [])
            return PageOutcome(done, cached, onward=onward, next_page=next_page)
        source, response, trusted = self._source, fetched.response, self.trusted(page, cached)
        expectations.check(source, page, response, found, cached)
        settles = decides_type(source, page)
        changes = source.settle_type(found.type, at_home=home.is_home(source, response)) if settles else {}
        wanted = not source.discovers and (page.via != Via.SITEMAP or found.type == "product")
        items = found.products if wanted and not sitemap_comparison.is_copy(source, page, found) else []
        canonical = found.canonical or (items[0].url if items else None)
        addresses = PageAddresses(page.url, response.url, canonical, found.alternates, page.product_id)
        checked = self._check_cards(found, cached) if items and found.type == "list" else None
        items = checked.items if checked else [self._within_recipe(page, found, item) for item in items]
        fresh = self._to_cache(page, fetched, found, items)
        fresh = checked.noted_in(fresh, cached) if checked else fresh
        stored = [] if checked and checked.is_withheld else items
        done, onward, next_page = self._lead_on(page, fresh, fetched, items)
        reads_otherwise = cached is not None and cached.extractor != fresh.extractor
        reason = expectations.foreseen_verdict(page, response, found, cached)
        return PageOutcome(
            done,
            cached,
            fresh,
            items=None if page_cache.shows_same_products(trusted, fresh) else stored,
            big_feed=response if wanted and found.type == "feed" and response.spool else None,
            addresses=addresses if found.type == "product" else None,
            checked=checked,
            own_page=own_page(response.url, found),
            numbers=numbers_in(HtmlPage(response).text) if reads_otherwise and not response.spool else None,
            onward=onward,
            next_page=next_page,
            source_changes=changes,
            language=(found.language or "").partition("-")[0] if items else "",
            snapshot=Snapshot.of(response, page.type, self._run_id, reason) if reason else None,
        )

    def _check_cards(self, found: Extraction, cached: CachedPage | None) -> CheckedList:
        is_rerun = self._source.last_run_at is not None
        checked = check_list(self.profile, found, cached, self._run_id, is_rerun=is_rerun)
        self._layouts.learn(self.profile, found, checked)
        return checked

    def _within_recipe(self, page: RunPage, found: Extraction, item: Item) -> Item:
        """What a recipe reads from cards is not overruled by a page that Gifty opened of its own accord."""
        settings = self._source.settings
        reads_cards = self._source.type not in (ParsingSource.Type.PRODUCT, ParsingSource.Type.SITEMAP)
        if not (page.is_for_one_product and reads_cards) or settings.details == Details.ALWAYS:
            return item
        kept = (name for name in SampleFacts.__struct_fields__ if name in settings.recipe)
        return replace(item, **{name: None for name in kept if found.origins.get(name) != "recipe"})

    def _to_cache(
        self, page: RunPage, fetched: FetchedPage, found: Extraction, items: list[Item]
    ) -> CachedPage:
        response = fetched.response
        next_url = leads.next_address(self._source, page, found)
        shown = sorted(item.url for item in items) or [link.url for link in found.links]
        # A rendered page's validators speak for its frame, not for what scripts put into it.
        # Nor do they, or the bytes, tell when a dated sale starts or ends.
        headers = {} if fetched.in_browser or found.holds_until else response.headers
        return CachedPage(
            key=page.key,
            url=page.url,
            type=found.type,
            # Bytes that stay the same say nothing of what lies behind a button.
            reader=0 if fetched.unclicked else self.reader,
            extractor=self._extractor,
            run_id=self._run_id,
            profile_version=self.profile.version,
            etag=_validator(headers.get("etag", "")),
            last_modified=_validator(headers.get("last-modified", "")),
            version=page.version,
            body_digest=None if found.holds_until else page_cache.body_digest(response),
            fingerprint=None if response.spool else digest(items),
            shown=digest(shown) if shown and next_url else None,
            links=self._leads.of(page, response, found) + details.links_to_keep(found),
            stated_total=found.stated_total,
            card_keys=[] if found.type == "product" else [product_key(item.url) for item in items],
            next_url=next_url,
            next_key=page_key(next_url) if next_url else None,
        )

    def _lead_on(
        self, page: RunPage, content: CachedPage, fetched: FetchedPage, items: list[Item]
    ) -> tuple[RunPage, list[RunPage], RunPage | None]:
        """The page as done, the pages that it links to, and its list's next page."""
        # Two categories may well begin with the same products, so a page is compared within its own list.
        shown = None if content.shown is None else content.shown ^ page.chain
        ends_list = shown is not None and self._repeats.ends_list(page.chain, shown, items)
        still_growing = (
            fetched.cut_short and content.type == "list" and content.card_keys and not content.next_url
        )
        reason = CrawlRun.BUDGET_EXHAUSTED if still_growing else ""
        done = replace(
            page,
            state=Page.State.DONE,
            type=content.type,
            shown=shown,
            redirected_to=redirect_of(page, fetched.response),
            reason=Reason.EMPTY_PAGE
            if content.type == "product" and content.fingerprint == _NO_ITEMS
            else reason,
            detail="",
        )
        onward = routes.onward_pages(self._source, page, content)
        return done, onward, None if ends_list else routes.next_page(page, content)


def _validator(header: str) -> str:
    return header if header.isascii() and header.isprintable() and len(header) < 500 else ""
