"""Hiding IP addresses in saved pages: a block page often prints the visitor's, which is the operator's."""

import codecs
import ipaddress
import re
from urllib.parse import urlsplit

from scraping.response import Response

# Addresses reserved for documentation, so that a masked page is still valid JSON or JavaScript.
MASKS = {4: "192.0.2.0", 6: "2001:db8::"}
# In a User-Agent, as in Chrome/120.0.0.0, the four numbers are a version.
_IPV4 = r"(?<![0-9])(?<![0-9]\.)(?<!Chrome/)(?:[0-9]{1,3}\.){3}[0-9]{1,3}(?![0-9]|\.[0-9])"
_IPV6 = r"(?<![0-9A-Za-z])[23fF][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){1,6}:(?:[0-9A-Fa-f]{1,4})?(?![0-9A-Za-z])"
_CANDIDATE = re.compile(f"{_IPV4}|{_IPV6}")
_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def mask_text(text: str, *, keep: str | None = None) -> str:
    return _CANDIDATE.sub(lambda match: match[0] if match[0] == keep else _mask(match[0]), text)


def mask_response(response: Response) -> Response:
    """The same page with the IP addresses in its body and headers replaced, and no other byte changed."""
    # A shop that is reached by its IP address has it in every link.
    shop = urlsplit(response.url).hostname
    # Latin-1 maps bytes to characters one to one, and every encoding but UTF-16 writes digits as ASCII.
    encoding = _WIDE_ENCODINGS.get(response.body[:2], "latin-1")
    body = mask_text(response.body.decode(encoding, "replace"), keep=shop).encode(encoding)
    headers = {name: mask_text(value, keep=shop) for name, value in response.headers.items()}
    return Response(response.url, body, response.status, headers)


def _mask(candidate: str) -> str:
    try:
        return MASKS[ipaddress.ip_address(candidate).version]
    except ValueError:
        return candidate
