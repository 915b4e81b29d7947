"""An operator's proxy, kept in a form whose password cannot slip into a message."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

import ada_url

from scraping.failures import Reason, ScrapeFailure

# Up to the last @, as people paste passwords unescaped. Digits and a slash are a port and a path.
_PASSWORD = re.compile(r"(://[^\s:/\[]*:)(?!\d{1,5}/)(?:(?!://)\S)*@")


class ProxyFailure(ScrapeFailure):
    """The proxy failed, not the shop. The detail begins with "The proxy"."""

    def __init__(self, problem: str) -> None:
        super().__init__(Reason.FETCH_FAILED, f"The proxy {problem}", retryable=True)


@dataclass(frozen=True, slots=True)
class Proxy:
    # Without credentials.
    url: str
    host: str
    port: int
    headers: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Proxy":
        """From `[http://][user:password@]host:port`. The ValueError never quotes the text."""
        scheme, found, rest = text.strip().partition("://")
        if not found:
            scheme, rest = "http", scheme
        credentials, _, place = rest.rpartition("@")
        scheme = scheme.lower()
        if scheme not in ("http", "https"):
            raise ValueError("The proxy address must begin with http:// or https://.")
        try:
            url = ada_url.URL(f"{scheme}://{place}")
        except ValueError:
            raise ValueError("The proxy address must look like http://user:password@host:port.") from None
        port = int(url.port or (443 if scheme == "https" else 80))
        return cls(f"{scheme}://{url.host}", url.hostname.strip("[]"), port, _authorization(credentials))

    def unreachable(self, cause: str) -> ProxyFailure:
        return ProxyFailure(f"{self.url} could not be reached: {cause}.")

    def refusal(self, status: int) -> ScrapeFailure:
        """The meaning of the proxy's own error `status`."""
        if status == 407:
            return ProxyFailure(f"{self.url} did not accept the user name and password (HTTP 407).")
        if status in (502, 504):
            detail = f"The shop could not be reached through the proxy {self.url} (HTTP {status})."
            return ScrapeFailure(Reason.FETCH_FAILED, detail, retryable=True)
        return ProxyFailure(f"{self.url} refused the connection (HTTP {status}).")


def proxy_for(address: str | None) -> Proxy | None:
    """The proxy that a request names, if any."""
    try:
        return Proxy.parse(address) if address else None
    except ValueError as error:
        raise ProxyFailure(str(error).removeprefix("The proxy ")) from None


def redact(text: str) -> str:
    """`text` with the password of every URL in it hidden."""
    return _PASSWORD.sub(r"\1***@", text)


def _authorization(credentials: str) -> dict[str, str]:
    if not credentials:
        return {}
    pair = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
    return {"Proxy-Authorization": f"Basic {base64.b64encode(pair).decode()}"}
