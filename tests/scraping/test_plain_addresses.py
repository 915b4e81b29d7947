"""The shortcut for plain addresses must give what ada gives."""

import ada_url
from hypothesis import given, settings
from hypothesis import strategies as st

from scraping import urls
from scraping.extract.page import Page
from scraping.fetch.target import Target
from scraping.response import Response

HOSTS = ["shop.example", "WWW.Shop.Example:443", "shop.example:80", "0x7f.1", "xn--a", "a:b", "1.2.3.4.5"]
PIECES = ["/", "/", "/mug", "/A_b-1.html", ".", "..", "?", "?a=1&b=2,3", "+", "%2e", "#", "\\", " ", "é", "'"]
roots = st.sampled_from([start + host for start in ("http://", "https://", "//") for host in HOSTS])
hrefs = st.builds(
    lambda root, pieces: root + "".join(pieces),
    roots | st.just(""),
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4),
)
bases = st.sampled_from(["https://shop.example/c/mugs?page=2", "http://shop.example:8000/é/"])


def by_ada(base, href):
    try:
        return ada_url.join_url(base, href)
    except ValueError:
        return None


@settings(derandomize=True, max_examples=1500)
@given(bases, hrefs)
def test_link_is_resolved_as_ada_resolves_it(base, href):
    expected = by_ada(base, href)
    assert urls.absolute(base, href) == expected
    assert Page(Response(base, b"<p>")).absolute(href) == expected
    if expected and href.startswith("http"):
        # A fragment keeps the address off the shortcut.
        assert Target.parse(href) == Target.parse(f"{expected}#")
