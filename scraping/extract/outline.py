"""A page without the parts that hold what differs with every request: tokens, nonces, times and ids."""

import re

_VOLATILE = re.compile(
    rb"""<(?:
        script(?=[\s>]) (?![^<>]*? (?i:ld\+json))
            (?>(?: [^<]++ | <(?!/(?i:script)) ){0,100000}) (?:<[^<>]*+>)?
      | !-- .*? (?:-->|\Z)
      | input\s (?=[^<>]*? type=["']?hidden) [^<>]*+ >
      | meta\s (?=[^<>]*? (?:csrf|token|nonce|request|trace)) [^<>]*+ >
    )""",
    re.VERBOSE | re.DOTALL,
)
_NONCE = re.compile(rb' nonce="[^"<>]*+"')


def outline(body: bytes) -> bytes:
    """Scripts other than JSON-LD, comments, hidden inputs and token tags each become an empty comment."""
    rest = _VOLATILE.sub(b"<!>", body)
    return _NONCE.sub(b"", rest) if b' nonce="' in rest else rest
