"""The ways a fetch can fail.

FetchError
├── ScrapeFailure    the shop failed, refused or was refused; counts against the page
├── CapacityFailure  Gifty lacked room; never the shop's fault
└── Interrupted      the caller asked to stop
"""

from enum import StrEnum

from scraping.response import Response


class Reason(StrEnum):
    FETCH_FAILED = "fetch_failed"
    NOT_FOUND = "not_found"
    DEADLINE_EXCEEDED = "deadline_exceeded"
    RATE_LIMITED = "rate_limited"
    BLOCKED = "blocked"
    BROWSER_BLOCKED = "browser_blocked"
    BROWSER_TIMEOUT = "browser_timeout"
    PARSE_ERROR = "parse_error"
    EMPTY_PAGE = "empty_page"
    TOO_LARGE = "too_large"
    ROBOTS_DISALLOWED = "robots_disallowed"
    ADDRESS_REFUSED = "address_refused"


class Shortage(StrEnum):
    BROWSER_SLOTS = "browser_slots"
    BROWSER_UNAVAILABLE = "browser_unavailable"
    PROXY_POOL = "proxy_pool"
    PROVIDER_SLOTS = "provider_slots"
    WORKERS = "workers"


class FetchError(Exception):
    pass


class ScrapeFailure(FetchError):
    def __init__(
        self,
        reason: Reason,
        detail: str,
        *,
        retryable: bool = False,
        retry_after: float | None = None,
        response: Response | None = None,
    ) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
        self.retryable = retryable
        self.retry_after = retry_after
        self.response = response


class CapacityFailure(FetchError):
    def __init__(self, reason: Shortage, detail: str, *, retry_after: float) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
        self.retry_after = retry_after


class Interrupted(FetchError):
    pass
