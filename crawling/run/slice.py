"""A slice: one task's bounded spell of work on a run."""

import logging
import random
from collections import deque
from contextlib import closing, suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils import timezone

from crawling.access.fetcher import ShopFetcher
from crawling.access.page_request import PageRequest
from crawling.access.turns import TurnTooFar
from crawling.logs import working_on
from crawling.models import Page
from crawling.run import crashes, ending, frontier, holding
from crawling.run.batch import MOST_PAGES, Batch
from crawling.run.check import Checker
from crawling.run.claim import claim_next_page, claim_pages
from crawling.run.commit import commit
from crawling.run.fetch import request_for
from crawling.run.frontier import Claimed, RunPage
from crawling.run.outcome import PageOutcome, failed, printable, put_back
from crawling.run.page_cache import CachedPage
from crawling.run.read import read
from crawling.schedule import leases
from crawling.schedule.dispatch import dispatch
from crawling.schedule.leases import ActiveLease, LeaseLost
from crawling.schedule.worker import Worker
from scraping.failures import CapacityFailure, Interrupted, ScrapeFailure, Shortage
from scraping.fetch.deadline import Deadline
from sources import counters, runs
from sources.models import CrawlRun, Provider, ProviderState

log = logging.getLogger(__name__)

Via = Page.Via

# Beat dispatches once a second, so a turn nearer than this is better waited for than handed back.
DISPATCH_SECONDS = 2
# An operator may end a shortage at any time, by adding a proxy or a browser.
LONGEST_SHORTAGE_SECONDS = 30
# With so many slices on a worker, each lasts twice as long.
BUSY_SLICES = 100
# Cards that no page can settle are offered by every list, and must not cost a commit each.
OFFERS_A_SLICE = 3


class Slice:
    def __init__(self, lease: ActiveLease, run: CrawlRun, worker: Worker) -> None:
        self.lease, self.run, self.source, self.worker = lease, run, run.source, worker
        # Handing over costs several pages' CPU, so slices must not end together, nor often on a busy worker.
        busy = min(worker.process.busy / BUSY_SLICES, 1)
        seconds = settings.SLICE_SECONDS * random.uniform(0.5, 1.5) * (1 + busy)
        self.time, patience = Deadline(seconds), Deadline(seconds + DISPATCH_SECONDS)
        self.fetcher = ShopFetcher(
            lease.provider, str(lease.token), lease.stop, patience=patience, cookies=run.cookies
        )
        self.checker = Checker(run, self.source, self.fetcher)
        self.batch = Batch(worker.process)
        self._claimed: deque[Claimed] = deque()
        # Starting small leaves pages for the run's other slots, which a busy worker has no threads for.
        self._claim_size = max(round(busy * self._pages_a_batch()), 1)
        self._requests_counted = self._offers = 0

    def work(self) -> bool:
        """Claim, fetch, read, check, commit. Returns whether anything moved."""
        last: PageOutcome | None = None
        with closing(self.fetcher), suppress(Interrupted):
            while self._may_go_on(last) and (claimed := self._claim(last)):
                self.batch.add(last := self._visit(*claimed))
                is_due = self.batch.is_due(self.fetcher.seconds_to_next_turn())
                if is_due or self.run.careful or self._serves_checks(last):
                    self._commit()
        self._commit()
        return self._hand_back(last)

    def _visit(self, page: RunPage, cached: CachedPage | None) -> PageOutcome:
        trusted = self.checker.trusted(page, cached)
        layouts = self.checker.layouts_for(page, cached)
        request: PageRequest | None = request_for(self.source, page, trusted)
        try:
            with crashes.on_trial_if_suspect(self.lease, page, self.worker.trial):
                # Once more, in the browser, if HTTP gave only a part of the page.
                while request:
                    fetched = self.fetcher.fetch(request)
                    found = read(self.source, page, fetched.response, cached, trusted, layouts)
                    request = self.fetcher.review(fetched, found)
                return self.checker.check(page, cached, fetched, found)
        except ScrapeFailure as failure:
            return failed(self.run.pk, page, cached, failure)
        except CapacityFailure as shortage:
            return put_back(self.run.pk, page, cached, shortage)

    def _may_go_on(self, last: PageOutcome | None) -> bool:
        if last and (last.blocked or last.shortage or not self.time.remaining()):
            return False
        return not (self.lease.stop.is_set() or self.lease.provider.state.cooling_down)

    def _serves_checks(self, last: PageOutcome) -> bool:
        """Whether a commit now would put checks in line, or conclude them. Proved lists are read fast."""
        if last.checked and last.checked.offered:
            self._offers += 1
            return self._offers <= OFFERS_A_SLICE
        return last.page.via == Via.CHECK and bool(self._claimed) and self._claimed[0][0].via != Via.CHECK

    def _claim(self, last: PageOutcome | None) -> Claimed | None:
        if last and self.batch.outcomes:
            self._claimed.extendleft(claim_next_page(self.lease, self.run, self.source, last.next_page))
        if not self._claimed:
            # The pages that the batch links to join the run only with its commit.
            self._commit()
            self._claimed.extend(claim_pages(self.lease, self.source, self._claim_size))
            self._claim_size = min(2 * self._claim_size, self._pages_a_batch())
        return self._claimed.popleft() if self._claimed else None

    def _pages_a_batch(self) -> int:
        return min(max(int(self.lease.provider.rate * self.batch.seconds), 1), MOST_PAGES)

    def _commit(self) -> None:
        if outcomes := self.batch.outcomes:
            if outcomes[-1].big_feed:
                self.fetcher.release_slot()
            self.run = commit(self.lease, self.source, outcomes, self.checker.reader, self._new_requests())
            self.batch = Batch(self.worker.process)
            self.checker.refresh()

    def _new_requests(self) -> int:
        counted, self._requests_counted = self._requests_counted, self.fetcher.requests_made
        return self._requests_counted - counted

    def _hand_back(self, last: PageOutcome | None) -> bool:
        """Frees the slot and any pages left, and moves the run on if it has none to fetch."""
        with self.lease.transaction() as run:
            run.source = self.source
            leases.give_back(self.lease.token)
            if last and last.blocked and last.failure:
                ending.finish_early(run, last.failure.reason, printable(last.failure.detail))
                moved_on = True
            else:
                moved_on = ending.move_on(run, self.source)
            if not run.finished:
                runs.queue_again(run, self.fetcher.cookies() if last else run.cookies)
            _note_shortage(self.lease.provider, last.shortage if last else None)
            counters.add(run.provider_id, {counters.REQUESTS: self._new_requests()})
        return moved_on or last is not None


def run_slice_and_dispatch(token: UUID, worker: Worker) -> None:
    if provider_id := run_slice(token, worker):
        dispatch(provider_id)


def run_slice(token: UUID, worker: Worker) -> int | None:
    """Returns the provider's id when it is worth dispatching its runs again at once."""
    if (lease := leases.take_up(token, worker.process.name)) is None:
        return None
    try:
        with worker.holding(lease) as admitted:
            if admitted:
                return lease.provider.pk if _work(lease, worker) and not worker.stopping.is_set() else None
        if not worker.stopping.is_set():
            counters.add(lease.provider.pk, {Shortage.WORKERS: 1})
    except LeaseLost:
        log.info("Run %s has ended or gone to another worker, so its last pages are dropped.", lease.run_id)
    except (OperationalError, InterfaceError) as error:
        log.warning("The database is away; run %s goes on when its lease runs out: %s", lease.run_id, error)
        return None
    except Exception as error:
        log.exception("A slice of run %s failed.", lease.run_id)
        crashes.record_error(lease, error)
    leases.give_back(token)
    return None


def _work(lease: ActiveLease, worker: Worker) -> bool:
    with lease.transaction() as run:
        run.source.provider = lease.provider
        if run.state == CrawlRun.State.QUEUED:
            runs.begin(run)
            holding.forget_earlier(run)
            frontier.seed(run, run.source)
    with working_on(provider=lease.provider.key, source=run.source_id, run=run.pk):
        return Slice(lease, run, worker).work()


def _note_shortage(provider: Provider, shortage: CapacityFailure | None) -> None:
    stored = ProviderState.objects.filter(pk=provider.pk)
    if shortage:
        wait = shortage.retry_after
        is_turn = isinstance(shortage, TurnTooFar)
        wait = wait - DISPATCH_SECONDS if is_turn else min(wait, LONGEST_SHORTAGE_SECONDS)
        stored.update(not_before=timezone.now() + timedelta(seconds=wait))
    elif provider.state.error_streak:
        stored.update(error_streak=0)
