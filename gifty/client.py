"""A client for the scrape API. It needs no Django set-up.

with Client("http://127.0.0.1:8000", token) as gifty:
    for product in gifty.scrape("https://shop.example/mugs").products:
        print(product.title, product.price)
"""

from typing import Literal, Self

import httpx
import msgspec

from scraping.extract.result import Extraction

__all__ = ["CapacityExhausted", "Client", "DeadlineExceeded", "Extraction", "GiftyError", "ScrapeFailed"]

# Gifty answers within the timeout and two seconds; the rest is for the way there and back.
_GRACE_SECONDS = 5


class GiftyError(Exception):
    """Raised as it is when Gifty cannot be reached or refuses the call. `code` is the API's own."""

    def __init__(self, code: str, detail: str, retry_after: float | None = None) -> None:
        super().__init__(f"{code}: {detail}")
        self.code = code
        self.detail = detail
        self.retry_after = retry_after


class DeadlineExceeded(GiftyError):
    """The shop was asked and did not answer in time."""


class CapacityExhausted(GiftyError):
    """Gifty had no room, and the shop is not at fault. Try again after `retry_after` seconds."""

    retry_after: float


class ScrapeFailed(GiftyError):
    """The shop failed, blocked the request or may not be fetched; `code` says which."""


class _Problem(msgspec.Struct):
    code: str
    detail: str
    retry_after: float | None = None


_ERRORS = {
    "deadline_exceeded": DeadlineExceeded,
    "capacity_exhausted": CapacityExhausted,
    "address_refused": ScrapeFailed,
}


class Client:
    def __init__(self, base_url: str, token: str) -> None:
        self._http = httpx.Client(base_url=base_url, headers={"Authorization": f"Token {token.strip()}"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def scrape(
        self,
        url: str,
        *,
        tier: Literal["auto", 1, 2, 3, 4] | None = None,
        timeout: float = 30,
        type: Literal["auto", "product", "list", "hub", "sitemap", "feed"] = "auto",
    ) -> Extraction:
        question = {"url": url, "timeout": timeout, "type": type} | ({"tier": tier} if tier else {})
        try:
            reply = self._http.post("/api/v1/scrape", json=question, timeout=timeout + _GRACE_SECONDS)
        except httpx.ReadTimeout:
            raise DeadlineExceeded(
                "deadline_exceeded", f"Gifty gave no answer within {timeout:g} s."
            ) from None
        except httpx.HTTPError as error:
            raise GiftyError(
                "unreachable", f"Gifty cannot be reached at {self._http.base_url}: {error}"
            ) from None
        try:
            if reply.is_success:
                return msgspec.json.decode(reply.content, type=Extraction)
            problem = msgspec.json.decode(reply.content, type=_Problem)
        except msgspec.DecodeError:
            raise GiftyError(
                "bad_reply", f"HTTP {reply.status_code} with a body that is not Gifty's."
            ) from None
        kind = _ERRORS.get(problem.code, ScrapeFailed if reply.status_code == 502 else GiftyError)
        raise kind(problem.code, problem.detail, problem.retry_after)
