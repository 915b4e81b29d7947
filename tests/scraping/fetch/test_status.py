import pytest

from scraping.fetch.status import failure_for, retry_after
from scraping.response import Response


@pytest.mark.parametrize("status", [200, 204, 304])
def test_good_status_is_no_failure(status):
    assert failure_for(Response("", status=status)) is None


@pytest.mark.parametrize(
    ("status", "reason", "retryable"),
    [
        (302, "fetch_failed", False),
        (403, "fetch_failed", False),
        (404, "not_found", False),
        (410, "not_found", False),
        (429, "rate_limited", True),
        (503, "fetch_failed", True),
        (522, "fetch_failed", True),
    ],
)
def test_bad_status_has_its_reason_and_keeps_the_response(status, reason, retryable):
    response = Response("", status=status)

    failure = failure_for(response)

    assert (failure.reason, failure.retryable, failure.response) == (reason, retryable, response)


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        (" 120 ", 120),
        ("1.5", 1.5),
        ("30, 60", 30),
        ("Wed, 21 Oct 2015 07:28:30 GMT", 30),
        ("Wed Oct 21 07:29:00 2015", 60),
        ("Wed, 21 Oct 2015 07:00:00 GMT", 0),
        ("9" * 400, 86400),
        ("-5", None),
        ("nan", None),
        ("", None),
    ],
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(value, seconds):
    headers = {"retry-after": value, "date": "Wed, 21 Oct 2015 07:28:00 GMT"}

    assert retry_after(Response("", headers=headers)) == seconds
