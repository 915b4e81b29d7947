import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from scraping.failures import CapacityFailure, Interrupted, Shortage
from scraping.fetch.browser import keeper, process
from scraping.fetch.browser.executable import find_chromium
from scraping.fetch.browser.pool import BrowserPool
from tests.scraping.fetch.fetching import LOOPBACK, failure_of, request
from tests.servers.misbehaving import MisbehavingShop
from tests.waiting import wait_until


class OwnPool:
    """A pool with the processes that it started."""

    def __init__(self, pool, shop):
        self.pool, self.shop = pool, shop
        self._earlier = set(psutil.Process().children())

    def works(self):
        return b"Blue Mug" in self.pool.fetch(request(f"{self.shop.url}/page", max_scrolls=0)).body

    def drivers(self):
        newer = set(psutil.Process().children()) - self._earlier
        return [child for child in newer if is_driver(child)]

    def processes(self):
        (driver,) = self.drivers()
        return {"driver": driver, "browser": driver.children()[0]}


@pytest.fixture(scope="module")
def watched_pool(chromium):
    """All newer processes are its own: no test here uses the shared pool, which may replace its browser."""
    with BrowserPool(LOOPBACK, executable=chromium, contexts=1) as second, MisbehavingShop() as server:
        watched = OwnPool(second, server)
        yield watched
    assert watched.drivers() == []


@pytest.fixture
def own(watched_pool):
    wait_until(lambda: len(watched_pool.drivers()) <= 1)
    assert watched_pool.drivers() or watched_pool.works()
    return watched_pool


def is_driver(child):
    try:
        return "run-driver" in child.cmdline()
    except psutil.NoSuchProcess:
        return False


def all_ended(processes):
    try:
        return not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in processes)
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def pair(chromium, shop):
    """A started pool of two contexts."""
    with BrowserPool(LOOPBACK, executable=chromium, contexts=2) as started:
        started.fetch(request(f"{shop.url}/page", max_scrolls=0))
        shop.requests.clear()
        yield started


def test_full_pool_is_a_shortage_whose_wait_grows_with_the_queue(pair, shop):
    stop = threading.Event()

    def attempt(seconds, kind=CapacityFailure):
        return failure_of(pair.fetch, request(f"{shop.url}/stall", seconds, stop=stop), kind=kind)

    with ThreadPoolExecutor(12) as threads:
        try:
            holders = [threads.submit(attempt, 60, Interrupted) for _ in range(2)]
            wait_until(lambda: len(shop.requests) == 2)
            alone = attempt(0.1)
            crowd = list(threads.map(attempt, [1] * 10))
        finally:
            stop.set()

    assert all(holder.result() for holder in holders)
    assert {failure.reason for failure in [alone, *crowd]} == {Shortage.BROWSER_SLOTS}
    assert max(failure.retry_after for failure in crowd) > alone.retry_after >= 1
    assert len(shop.requests) == 2
    assert pair.fetch(request(f"{shop.url}/page")).status == 200


def test_browser_killed_during_a_fetch_is_a_shortage_and_is_replaced(own, shop):
    browser = own.processes()["browser"]
    url = shop.serve("/fatal", lambda handler: (browser.kill(), handler.get_stall()))

    assert (
        failure_of(own.pool.fetch, request(url), kind=CapacityFailure).reason == Shortage.BROWSER_UNAVAILABLE
    )
    assert own.works()


@pytest.mark.parametrize(
    ("part", "harm"), [("driver", "kill"), ("driver", "suspend"), ("browser", "suspend")]
)
def test_killed_or_frozen_process_is_replaced_within_the_next_fetch(own, part, harm, monkeypatch):
    monkeypatch.setattr(process, "FROZEN_SECONDS", 3)
    old = own.processes()
    getattr(old[part], harm)()

    assert own.works()
    wait_until(lambda: all_ended(old.values()))


def test_worn_browser_is_replaced_and_an_idle_one_ended(own, monkeypatch):
    old = own.processes()
    monkeypatch.setattr(process, "MAX_MEMORY_BYTES", 1)

    assert own.works()
    wait_until(lambda: all_ended(old.values()))
    assert len(own.drivers()) == 1

    monkeypatch.setattr(keeper, "IDLE_SECONDS", 0)
    wait_until(lambda: not own.drivers())


@pytest.mark.parametrize("content", [None, "#!/bin/sh\nexit 1\n"])
def test_missing_or_broken_chromium_says_how_to_install_it(shop, tmp_path, content):
    path = tmp_path / "chromium"
    if content:
        path.write_text(content)
        path.chmod(0o755)

    with BrowserPool(LOOPBACK, executable=str(path), contexts=1) as pool:
        failure = failure_of(pool.fetch, request(shop.url), kind=CapacityFailure)

    assert failure.reason == Shortage.BROWSER_UNAVAILABLE
    assert "playwright install" in failure.detail


@pytest.mark.skipif(sys.platform == "darwin", reason="An installed Chrome would come first.")
def test_chromium_is_found_in_the_setting_then_on_path_then_in_playwrights_newest_install(
    tmp_path, monkeypatch
):
    def install(name):
        path = tmp_path / name
        path.parent.mkdir(parents=True)
        path.touch(0o755)
        return str(path)

    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    assert find_chromium() is None
    install("chromium-999/chrome-linux/chrome")
    newest = install("chromium-1200/chrome-linux64/chrome")
    assert find_chromium() == newest
    assert install("bin/chromium") == find_chromium()
    assert find_chromium(newest) == newest


def test_http_fetching_and_finding_chromium_do_not_load_playwright():
    modules = "scraping.fetch.http, scraping.fetch.browser.executable"
    check = f"import sys, {modules}; sys.exit('playwright' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
