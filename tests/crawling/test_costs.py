"""Shortcuts that save queries and memory must change nothing else."""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crawling.run import cpu_queue, slice
from scraping.extract import extract
from scraping.response import Response
from sources.runs import start_run
from tests.shop import Reply


def queries_of_a_first_crawl(crawler, shop):
    source = crawler.add(f"{shop.url}/c/mugs")
    with CaptureQueriesContext(connection) as queries:
        run = crawler.crawl(source)
    assert (run.state, run.created) == ("complete", len(shop.products))
    # Ingest renews its plans only as the tables grow.
    return sum(query["sql"] != "DISCARD PLANS" for query in queries)


def test_first_crawl_of_a_list_makes_one_query_a_page(crawler, new_shop, monkeypatch):
    monkeypatch.setattr("crawling.run.batch.LONGEST_SECONDS", 100)
    monkeypatch.setattr("crawling.run.batch.LONGEST_SECONDS_WHEN_BUSY", 100)
    short, long = (queries_of_a_first_crawl(crawler, new_shop(products=count)) for count in (15, 150))
    assert long - short <= (150 - 15) / 5


@pytest.mark.parametrize("crowd", [1, 30])
def test_runs_beyond_the_head_of_the_queue_get_their_providers_slots(crawler, crowd):
    crawler.worker.process.slots = 3
    for address in [*(f"a.example/{number}" for number in range(crowd)), "b.example/1", "c.example/1"]:
        start_run(crawler.add(address))
    assert [lease.provider.key for lease in crawler.lend()] == ["a.example", "b.example", "c.example"]


def test_long_queue_is_served_oldest_first(crawler):
    crawler.worker.process.slots = 2
    for number in reversed(range(15)):
        start_run(crawler.add(f"shop{number}.example/all"))
    assert [lease.provider.key for lease in crawler.lend()] == ["shop14.example", "shop13.example"]


def test_threads_that_never_finish_parsing_or_committing_do_not_stop_other_crawls(crawler, shop, monkeypatch):
    monkeypatch.setattr("crawling.run.cpu_queue.LONGEST_TURN_SECONDS", 0.01)
    stuck = Response("https://stuck.example/")
    with cpu_queue.parsing(stuck), cpu_queue.committing.entered(), cpu_queue.committing.entered():
        assert crawler.crawl(crawler.add(f"{shop.url}/c/mugs")).state == "complete"


def test_threads_wait_in_a_queue_that_moves_however_long_it_is(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(cpu_queue, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(cpu_queue, "LONGEST_TURN_SECONDS", 0.01)
    step, inside, company = cpu_queue.Step(1), set(), []

    def work(number):
        with step.entered():
            inside.add(number)
            now[0] += 0.005
            time.sleep(0.005)
            company.append(len(inside))
            inside.remove(number)

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(work, range(20)))
    assert company == [1] * 20


def test_a_thread_that_queues_holds_no_database_connection(transactional_db):
    connection.ensure_connection()
    with cpu_queue.committing.entered():
        assert connection.connection is None


@pytest.fixture
def parsed(monkeypatch):
    """The query of each page that is extracted."""
    queries = set()

    def watched(response, type, **options):
        queries.add(response.url.partition("?")[2])
        return extract(response, type, **options)

    monkeypatch.setattr("crawling.run.read.extract", watched)
    return queries


def list_with_tokens(shop):
    def reply(visit):
        page = shop.usual(visit.path)
        token = f'<input type="hidden" value="{visit.began}"><script>seen({visit.began})</script></main>'
        return Reply(page.body.replace("</main>", token))

    shop.replies["*"] = reply
    return f"{shop.url}/c/mugs"


def test_a_page_whose_script_changed_is_read_again(crawler, new_shop, parsed):
    source = crawler.add(list_with_tokens(new_shop(products=25)))
    crawler.crawl(source)
    parsed.clear()
    assert crawler.crawl(source).products_seen == 25
    assert len(parsed) == 5


def test_a_slow_crawl_stores_its_pages_as_it_goes(crawler, shop, monkeypatch):
    monkeypatch.setattr("crawling.run.batch.LONGEST_SECONDS", 0.05)
    stored, store = [], slice.commit

    def watched(run, source, outcomes, *rest):
        stored.append(len(outcomes))
        return store(run, source, outcomes, *rest)

    shop.delay = 0.1
    monkeypatch.setattr(slice, "commit", watched)
    assert crawler.crawl(crawler.add(f"{shop.url}/c/mugs")).created == 12
    assert len(stored) > 1
