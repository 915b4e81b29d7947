from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st

from scraping import urls

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

BASE = "https://shop.example/mugs/"
names = st.text("abcxyz", min_size=1, max_size=5)
segments = st.text("abcXYZ019-_éжи ", min_size=1, max_size=8).map(quote)
paths = st.lists(segments, min_size=1, max_size=3).map("/".join)
pairs = st.lists(st.tuples(names, segments).map("=".join), max_size=4)
hrefs = st.text() | st.lists(
    st.sampled_from(
        [*"/\\.?#&=;:@%[] é", "..", "%2e", "%41", "%25", "%c3", "41", "a", "sid=1", "utm_x", "http:"]
    )
).map("".join)


def address(path, query=()):
    return f"https://shop.example/{path}" + ("?" + "&".join(query) if query else "")


@seeded
@given(hrefs)
def test_any_link_gives_a_web_address_or_none(href):
    url = urls.absolute(BASE, href)
    assert url is None or (url.startswith(("http://", "https://")) and url.isascii())


@seeded
@given(hrefs)
def test_normalising_twice_changes_nothing_more_and_keeps_the_site(href):
    url = urls.absolute(BASE, href) or BASE
    once = urls.normalise(url)
    assert urls.normalise(once) == once
    assert urls.same_site(once, url)


@seeded
@given(hrefs)
def test_typed_text_is_cleaned_for_good_or_refused_in_words(text):
    try:
        cleaned = urls.clean_address(f"shop.example/{text}")
    except urls.BadAddress as error:
        assert str(error).endswith(".")
    else:
        assert urls.clean_address(cleaned) == cleaned


@seeded
@given(paths, pairs, st.randoms(use_true_random=False))
def test_tracking_fragment_scheme_and_parameter_order_do_not_make_another_page(path, query, random):
    noisy = [*query, "utm_source=mail", "gclid=1"]
    random.shuffle(noisy)
    other = address(path, noisy).replace("https://", "http://www.") + "#reviews"
    assert urls.page_key(urls.normalise(other)) == urls.page_key(urls.normalise(address(path, query)))


@seeded
@given(paths, paths, pairs)
def test_different_paths_are_different_products(one, other, query):
    keys = [urls.product_key(urls.normalise(address(path, query))) for path in (one, other)]
    assert (keys[0] == keys[1]) == (one == other)


@seeded
@given(segments, segments, st.integers(1))
def test_variant_and_collection_do_not_make_another_product(collection, handle, variant):
    long = address(f"collections/{collection}/products/{handle}/", [f"variant={variant}"])
    assert urls.product_key(long) == urls.product_key(address(f"products/{handle}"))
