import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import httpx
import pytest

from gifty.client import CapacityExhausted, Client, DeadlineExceeded, GiftyError, ScrapeFailed
from tests.shop import CAPTCHA, Reply
from tests.waiting import wait_until


@pytest.fixture
def client(stack):
    stack.env["GIFTY_SCRAPE_CONCURRENCY"] = "3"
    stack.start("web")
    with Client(stack.url, stack.api.headers["Authorization"].removeprefix("Token")) as client:
        yield client


def start_worker(stack, *arguments):
    stack.start("worker", *arguments)
    wait_until(lambda: stack.sql("SELECT name FROM crawling_process"))


def set_limits(stack, shop, **limits):
    host = shop.url.removeprefix("http://")
    stack.api.post("/api/v1/providers/", json={"key": host, "hosts": [host], **limits}).raise_for_status()


def test_each_outcome_has_its_own_answer(stack, client, shop, new_shop):
    set_limits(stack, shop, rate=100)
    with pytest.raises(CapacityExhausted) as no_worker:
        client.scrape(f"{shop.url}/p/1", timeout=0.5)
    assert (no_worker.value.retry_after > 0, shop.log) == (True, [])

    start_worker(stack)
    assert client.scrape(f"{shop.url}/p/1", tier=1).products[0].price == Decimal("11.50")
    assert client.scrape(f"{shop.url}/c/mugs").next_url == f"{shop.url}/c/mugs?page=2"
    assert stack.sql("SELECT count(*) FROM ingestion_product") == [(0,)]

    released = threading.Event()
    shop.replies |= {"/stall": lambda visit: released.wait(60) and None, "/captcha": Reply(CAPTCHA)}
    with pytest.raises(DeadlineExceeded):
        client.scrape(f"{shop.url}/stall", timeout=3)
    released.set()
    for path, code in [("/none", "not_found"), ("/cart", "robots_disallowed"), ("/captcha", "blocked")]:
        with pytest.raises(ScrapeFailed, match=code):
            client.scrape(shop.url + path)
    with pytest.raises(ScrapeFailed, match="cooling down") as cooling:
        client.scrape(f"{shop.url}/p/2")
    assert (cooling.value.retry_after > 0, shop.paths("/p/2")) == (True, [])

    refused = stack.api.post("/api/v1/scrape", json={"url": "file:///nothing", "tier": None, "timeout": None})
    assert (refused.status_code, refused.json()["code"]) == (400, "address_refused")

    slow = new_shop()
    set_limits(stack, slow, rate=0.001)
    no_turn = stack.api.post("/api/v1/scrape", json={"url": slow.url})
    assert (no_turn.status_code, no_turn.json()["reason"]) == (429, "provider_slots")
    assert int(no_turn.headers["Retry-After"]) > 500


def test_an_address_that_is_not_public_is_refused(stack, client, shop):
    stack.env["GIFTY_ALLOW_NETWORKS"] = ""
    start_worker(stack)
    reply = stack.api.post("/api/v1/scrape", json={"url": shop.url})
    assert (reply.status_code, reply.json()["code"], shop.log) == (400, "address_refused", [])


def test_slow_scrapes_leave_room_for_health_and_busy_crawls_leave_room_for_scrapes(stack, client, new_shop):
    released = threading.Event()
    crawled, scraped = new_shop(), new_shop()
    for shop in (crawled, scraped):
        shop.replies["*"] = lambda visit: released.wait(120) and None
        set_limits(stack, shop, rate=100, concurrency=10, timeout=300)
    start_worker(stack, "--threads", "1")
    stack.start("beat")
    stack.api.post("/api/v1/sources/", json={"url": f"{crawled.url}/c/mugs"})
    wait_until(lambda: crawled.paths("/c/"))
    with ThreadPoolExecutor(3) as threads:
        slow = [threads.submit(client.scrape, f"{scraped.url}/p/{n}", timeout=100) for n in (1, 2, 3)]
        wait_until(lambda: len(scraped.paths("/p/")) == 3)
        assert httpx.get(f"{stack.url}/health", trust_env=False).status_code == 200
        released.set()
        assert [future.result().products[0].title for future in slow] == ["Mug 1", "Mug 2", "Mug 3"]


def test_the_client_needs_no_django_and_says_when_gifty_is_away(stack):
    script = "import sys, gifty.client; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    with Client(stack.url, "token") as client, pytest.raises(GiftyError, match="cannot be reached"):
        client.scrape(stack.url)
