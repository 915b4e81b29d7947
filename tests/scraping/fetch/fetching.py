"""Short ways for a test to ask for a page."""

import time

import pytest

from scraping.failures import FetchError, ScrapeFailure
from scraping.fetch import Request
from scraping.fetch.deadline import Deadline
from scraping.fetch.guard import AddressGuard

LOOPBACK = AddressGuard.from_text("127.0.0.1/32")
USER_AGENT = "Gifty/test"


def request(url, seconds=60, **options):
    return Request(url, Deadline(seconds), user_agent=USER_AGENT, **options)


def failure_of(fetch, *arguments, kind=ScrapeFailure, **options):
    with pytest.raises(kind) as caught:
        fetch(*arguments, **options)
    return caught.value


def failure_at_deadline(fetch, url, got_far_enough, **options):
    """The failure of a fetch that runs out of time. A machine too busy to get far enough is given longer."""
    for seconds in (1.5, 4, 12, 30):
        started = time.monotonic()
        failure = failure_of(fetch, url, seconds=seconds, kind=FetchError, **options)
        if isinstance(failure, ScrapeFailure) and got_far_enough(failure):
            break
    assert time.monotonic() - started < seconds + 2
    return failure
