"""Addresses: reading them, cleaning them and telling when two mean the same page.

Everything goes through ada, the browsers' algorithm, so the guard and the fetchers never disagree.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import ada_url
import msgspec
import xxhash
from msgspec.structs import replace

MAX_URL_LENGTH = 2000
# With more products than this that only their folder tells apart, folders count throughout the shop.
MOST_EXCEPTIONS = 20

# Pairs that name no page in any shop. `sid=5` may be a section, so only a long value is a session.
_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|srsltid|[gdy]clid|[gw]braid|fbclid|msclkid|ttclid|igshid|gad_\w+|_ga|_gl|_openstat"
    r"|ref_|xpid|__mk_\w*|_pos|_fid|_ss|_sid|oscsid|zenid|\w+sess(?:ion)?_?id)(?:=.*)?"
    r"|(?:sid|sess(?:ion)?_?id)=.{12,}|qid=\d{10,}",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(jsessionid|phpsessid|sid)=[^/]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
# Most addresses are like this, and no step of resolving or cleaning would change them.
_PLAIN_PATH = re.compile(r"(?>(?:/[A-Za-z0-9_~-][A-Za-z0-9._~-]*+)+)/?")
_PUNCTUATION = re.compile(r"[?#%;]")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_LOCAL_HOST = re.compile(r"(localhost|[\d.]+|\[[0-9a-f:]+\])(:\d+)?([/?#]|$)", re.IGNORECASE)
_HOST_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?|\[[0-9a-f:]+\]")
# A product that is repeated under each of its collections.
_COLLECTION_PREFIX = re.compile(r"/collections/[^/]+(?=/products/[^/])")
_VARIANT_PARAMETERS = ("variant", "variant_id", "variation_id")
# Tracking in most shops, and the product's code in some.
_AMBIGUOUS = re.compile(r"ref|sid|qid|sess(?:ion)?_?id", re.IGNORECASE)
_CODE = re.compile(r"[A-Za-z]{0,4}[-_.]?\d[\w.-]*")
_NAMELESS_PATH = re.compile(r".*/[A-Za-z_]*(?:\.\w+)?/?")
# What a list adds to a product's link to tell where it was clicked.
_PLACE_IN_LIST = frozenset(
    ("position", "pos", "from", "queryID", "queryId", "indexName", "searchId", "search_id", "spm")
)
# Beside a product's id these only repeat the list's query. Without one, they name a category.
_LIST_QUERY = frozenset(
    ("path", "manufacturer_id", "search", "tag", "sort", "order", "page", "limit", "filter")
)
# Names the category in `/index.php?cPath=3`, and only the way to the product in any other address.
_CATEGORY_TRAIL = "cPath"
_INVISIBLE = " \t\r\n\u00a0\u200b\ufeff"


class BadAddress(ValueError):
    """The text is no web address; the message says why and what to type."""


class ForeignScheme(BadAddress):
    """An address of a kind that is never fetched, such as file:."""


def clean_address(text: str) -> str:
    """The address that a person means by `text`, which may lack a scheme or have spaces round it."""
    typed = text.strip(_INVISIBLE).strip("<>\"'").removeprefix("//")
    shown = repr(typed[:80])
    example = "Use the form https://shop.example/catalogue."
    if not typed:
        raise BadAddress(f"The address is empty. {example}")
    if re.search(r"[\x00-\x1f\ud800-\udfff]", typed):
        raise BadAddress(f"{shown} holds a line break or a control character. Give one address.")
    if not _SCHEME.match(typed):
        typed = ("http://" if _LOCAL_HOST.match(typed) else "https://") + typed
    elif not typed.lower().startswith(("http://", "https://")):
        raise ForeignScheme(f"{shown} is not an http:// or https:// address. {example}")
    try:
        url = ada_url.URL(typed)
    except ValueError:
        raise BadAddress(f"{shown} has no valid host name or port. {example}") from None
    bare_word = "." not in url.hostname and ":" not in url.host and url.hostname != "localhost"
    if not _HOST_NAME.fullmatch(url.hostname) or len(url.hostname) > 253 or (bare_word and "://" not in text):
        raise BadAddress(f"{shown} has no valid host name. {example}")
    if url.username or url.password:
        raise BadAddress("The address holds a user name or password. Give it without them.")
    if len(url.href) > MAX_URL_LENGTH:
        raise BadAddress(f"The address is longer than {MAX_URL_LENGTH} characters. Use a shorter one.")
    return normalise(url.href)


def absolute(base: str, href: str | None) -> str | None:
    """`href` resolved against `base`, or None unless that gives an http(s) address."""
    if not href or len(href) > 4 * MAX_URL_LENGTH:
        return None
    try:
        url = _root(base) + href if _PLAIN_PATH.fullmatch(href) else ada_url.join_url(base, href)
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None


@lru_cache(maxsize=256)
def _root(base: str) -> str:
    return ada_url.join_url(base, "/")[:-1]


def normalise(url: str, ignored: Collection[str] = ()) -> str:
    """An address from `absolute` or `clean_address`, without fragment, tracking and `ignored` parameters."""
    if not _PUNCTUATION.search(url):
        return url
    url = url.partition("#")[0]
    path, pairs = split_query(_ESCAPE.sub(_canonical_escape, url))
    kept = [pair for pair in pairs if _name(pair) not in ignored and not _TRACKING.fullmatch(pair)]
    return _with_query(_PATH_SESSION.sub("", path), kept)


def split_query(url: str) -> tuple[str, list[str]]:
    """What stands before the query, and the query's `name=value` pairs as they are written."""
    path, _, query = url.partition("?")
    return path, [pair for pair in query.split("&") if pair]


def without_query(url: str) -> str:
    """Without the fragment too."""
    return url.partition("#")[0].partition("?")[0]


def with_parameter(url: str, pair: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{pair}"


def parameters(url: str) -> dict[str, str]:
    return {_name(pair): pair.partition("=")[2] for pair in split_query(url)[1]}


def page_key(url: str) -> int:
    """64 bits that name a normalised address, whatever its scheme, `www.` and parameter order."""
    path, _, query = url.partition("://")[2].removeprefix("www.").partition("?")
    if query:
        path += "?" + "&".join(sorted(query.split("&")))
    return xxhash.xxh3_64_intdigest(path.encode()) - 2**63


class AddressRule(msgspec.Struct, frozen=True, omit_defaults=True):
    """Which parts of an address name a product in one shop. The empty rule presumes what most shops do."""

    # Parameters that are presumed to mean nothing, and tell products apart here.
    naming: tuple[str, ...] = ()
    # Parameters that were shown to change no product.
    noise: tuple[str, ...] = ()
    # A parameter that names the product by itself, whatever the path.
    id_parameter: str = ""
    # Below this folder only the last segment counts: with "/", `/mugs/blue-mug` is `/offers/blue-mug`.
    flat_under: str = ""
    # Last segments that several products share, so that their folders count after all.
    exceptions: tuple[str, ...] = ()
    # First folders that hold copies of the shop, such as `de` and `fr`.
    languages: tuple[str, ...] = ()

    @property
    def path_rule(self) -> tuple[str, str] | None:
        """How much of a path it ignores. Such a rule may join products that are different."""
        return (self.id_parameter, self.flat_under) if self.id_parameter or self.flat_under else None

    def clean(self, url: str, ignored: Collection[str] = ()) -> str:
        """The address to store: normalised, and without the traces of the list that linked to it."""
        if "?" not in (normal := normalise(url, ignored)):
            return normal
        path, pairs = split_query(normal)
        traces = _PLACE_IN_LIST | _LIST_QUERY if "product_id=" in url else _PLACE_IN_LIST
        if "products_id=" in url or not _NAMELESS_PATH.fullmatch(path):
            traces |= {_CATEGORY_TRAIL}
        kept = [
            pair
            for pair in pairs
            if (name := _name(pair)) in self.naming or not (name in self.noise or name in traces)
        ]
        doubtful = [
            pair for pair in kept if _AMBIGUOUS.fullmatch(name := _name(pair)) and name not in self.naming
        ]
        if doubtful == kept and _NAMELESS_PATH.fullmatch(path):
            # Nothing else in `/item.php?ref=1023` could name the product.
            doubtful = [pair for pair in doubtful if not _CODE.fullmatch(pair.partition("=")[2])]
        return _with_query(path, [pair for pair in kept if pair not in doubtful])

    # Reading, checking and storing each ask for a card's key. Rules are few, so keeping them is no leak.
    @lru_cache(maxsize=8192)  # noqa: B019
    def key(self, url: str) -> int:
        """As `page_key`, but the same for all of a product's addresses, its variants' too."""
        path, pairs = split_query(self.clean(url, _VARIANT_PARAMETERS))
        site = origin(path)
        if named := [pair for pair in pairs if _name(pair) == self.id_parameter]:
            return page_key(_with_query(f"{site}/*", named))
        segments = _COLLECTION_PREFIX.sub("", path.removeprefix(site)).rstrip("/").split("/")
        if (
            self.flat_under
            and path.startswith(site + self.flat_under)
            and segments[-1] not in self.exceptions
        ):
            del segments[self.flat_under.count("/") : -1]
        if len(segments) > 2 and segments[1] in self.languages:
            del segments[1]
        return page_key(_with_query(site + "/".join(segments), pairs))

    def telling_apart(self, products: Iterable[tuple[str, str | None]]) -> "AddressRule":
        """This rule, weakened until the products, given as address and title, keep different keys."""
        rule = self
        first_at: dict[int, tuple[str, str]] = {}
        for url, title in products:
            # A side box may cut short the title that the grid gives whole.
            if title and not title.endswith(("...", "…")):
                other_url, other_title = first_at.setdefault(self.key(url), (url, title))
                if title.casefold() != other_title.casefold():
                    rule = rule.separating(url, other_url)
        return rule

    def separating(self, url: str, other: str) -> "AddressRule":
        return next((rule for rule in self._weakened(url, other) if rule.key(url) != rule.key(other)), self)

    def _weakened(self, url: str, other: str) -> Iterator["AddressRule"]:
        yield self
        if self.flat_under and len(self.exceptions) < MOST_EXCEPTIONS:
            yield replace(self, exceptions=tuple(sorted({*self.exceptions, last_segment(self.clean(url))})))
        rule = replace(self, id_parameter="", flat_under="", exceptions=())
        yield rule
        yield replace(rule, languages=())
        own, others = parameters(normalise(url)), parameters(normalise(other))
        differing = {name for name in own.keys() & others.keys() if own[name] != others[name]}
        # A card's place in its list differs too, but is the less likely name.
        differing -= set(_VARIANT_PARAMETERS)
        differing = differing - _PLACE_IN_LIST - {_CATEGORY_TRAIL} or differing
        yield replace(
            rule,
            naming=tuple(sorted({*self.naming, *differing})),
            noise=tuple(name for name in self.noise if name not in differing),
        )


product_address = AddressRule().clean
product_key = AddressRule().key


def origin(url: str) -> str:
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{re.split(r'[/?#]', rest, maxsplit=1)[0].rpartition('@')[2]}"


def last_segment(url: str) -> str:
    return split_query(url)[0].removeprefix(origin(url)).rstrip("/").rpartition("/")[2]


def site_host(url: str) -> str:
    """The host as providers list it: without `www.`, with its port."""
    return origin(url).partition("://")[2].lower().removeprefix("www.")


def same_site(url: str, other: str) -> bool:
    return site_host(url) == site_host(other)


def _name(pair: str) -> str:
    return pair.partition("=")[0]


def _with_query(path: str, pairs: list[str]) -> str:
    return f"{path}?{'&'.join(pairs)}" if pairs else path


def _canonical_escape(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:], 16))
    return character if _UNRESERVED.match(character) else match[0].upper()
