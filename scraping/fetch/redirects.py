"""One request of a fetch, and the one that a redirect leads to."""

from collections.abc import Mapping
from dataclasses import dataclass

from scraping.failures import Reason, ScrapeFailure
from scraping.fetch.target import Target
from scraping.response import Response

REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})

# Any other header could be a credential.
_CROSS_ORIGIN_HEADERS = frozenset(
    {"accept", "accept-language", "cache-control", "content-type", "if-modified-since", "if-none-match"}
)


@dataclass(frozen=True, slots=True)
class Hop:
    target: Target
    method: str
    # Names are lower case.
    headers: Mapping[str, str]
    body: bytes | None

    def redirected_by(self, response: Response) -> "Hop":
        target = Target.parse(response.headers["location"], self.target.url)
        headers = self.headers
        if target.origin != self.target.origin:
            headers = {name: value for name, value in headers.items() if name in _CROSS_ORIGIN_HEADERS}
        if response.status in (307, 308) or self.method in ("GET", "HEAD"):
            return Hop(target, self.method, headers, self.body)
        return Hop(
            target, "GET", {name: value for name, value in headers.items() if name != "content-type"}, None
        )


def is_redirect(response: Response) -> bool:
    return response.status in REDIRECT_STATUSES and "location" in response.headers


def too_many_redirects(limit: int) -> ScrapeFailure:
    return ScrapeFailure(Reason.FETCH_FAILED, f"The address redirects more than {limit} times.")
