"""Short ways for a test to ask for a page."""

from unittest.mock import patch

import pytest

from scraping import clock
from scraping.failures import ScrapeFailure
from scraping.fetch.deadline import Deadline
from scraping.fetch.guard import AddressGuard
from scraping.fetch.request import Request

LOOPBACK = AddressGuard.from_text("127.0.0.1/32")
USER_AGENT = "Gifty/test"


def request(url, seconds=60, **options):
    return Request(url, Deadline(seconds), user_agent=USER_AGENT, **options)


def failure_of(fetch, *arguments, kind=ScrapeFailure, **options):
    with pytest.raises(kind) as caught:
        fetch(*arguments, **options)
    return caught.value


def failure_at_deadline(fetch, url, got_far_enough, **options):
    """Time stands still until `got_far_enough()`, and then jumps past a deadline too far off to wait for."""

    class JumpingClock(clock.Clock):
        now = 0

        def monotonic(self):
            self.now = self.now or (7200 if got_far_enough() else 0)
            return self.now

    with patch.object(clock, "current", JumpingClock()):
        return failure_of(fetch, url, seconds=3600, **options)
