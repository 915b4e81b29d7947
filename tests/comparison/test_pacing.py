import pytest

from comparison.updating import pacing


class Core:
    """Stands in for `time`. Crawls get the core only while matching leaves it."""

    def __init__(self, crawl_load):
        self.crawl_load = crawl_load
        self.now = self.matching = self.crawling = 0

    def match_a_batch(self, wait):
        self.now += 1
        self.matching += 1
        return True

    def sleep(self, seconds):
        self.now += seconds
        self.crawling += self.crawl_load * seconds

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.matching

    def process_time(self):
        return self.matching + self.crawling


@pytest.mark.parametrize(("crawl_load", "share"), [(0, 0.9), (0.1, 0.9), (0.6, 0.1), (1, 0.1)])
def test_matching_takes_an_idle_core_and_leaves_a_busy_one(monkeypatch, crawl_load, share):
    core = Core(crawl_load)
    monkeypatch.setattr(pacing, "time", core)
    monkeypatch.setattr(pacing, "update_once", core.match_a_batch)
    monkeypatch.setattr(pacing, "_rests_until", 0)
    while core.now < 1000:
        pacing.update_for_a_while()
        core.sleep(0.5)
    assert core.matching / core.now == pytest.approx(share, abs=0.05)
