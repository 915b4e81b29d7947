"""Short ways for a test to ask for a page."""

import pytest

from scraping.failures import ScrapeFailure
from scraping.fetch import Request
from scraping.fetch.deadline import Deadline
from scraping.fetch.guard import AddressGuard

LOOPBACK = AddressGuard.from_text("127.0.0.1/32")
USER_AGENT = "Gifty/test"
# For tests that run into the deadline: long enough to open a page on a busy machine.
BROWSER_DEADLINE = 4


def request(url, seconds=60, **options):
    return Request(url, Deadline(seconds), user_agent=USER_AGENT, **options)


def failure_of(fetch, *arguments, kind=ScrapeFailure, **options):
    with pytest.raises(kind) as caught:
        fetch(*arguments, **options)
    return caught.value
