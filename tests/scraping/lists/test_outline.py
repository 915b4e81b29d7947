import pytest

from scraping.extract.outline import outline


def outlines(template):
    return {outline(f"<p>A</p>{template}<p>B</p>".replace("@", value).encode()) for value in ("1f", "2e")}


@pytest.mark.parametrize(
    "template",
    [
        '<script>if (a < b) track("<b>@</b>")</script>',
        '<script src="/app.js?t=@"></SCRIPT>',
        "<!-- served by <b>@</b> -->",
        '<input name="form_key" value="@" type=hidden>',
        '<meta name="csrf-token" content="@">',
        '<script type="application/ld+json" nonce="@">{}</script><style nonce="@"></style>',
    ],
)
def test_what_differs_with_every_request_is_left_out_and_the_rest_is_kept(template):
    [kept] = outlines(template)
    assert kept.startswith(b"<p>A</p>")
    assert kept.endswith(b"<p>B</p>")


@pytest.mark.parametrize(
    "template",
    [
        '<script type="application/LD+JSON">{"price": "@"}</script>',
        '<meta itemprop="price" content="@">',
        '<input type="submit" value="@">',
        '<script></script><img src="/@.jpg"><!-- --><script></script>',
        "<script-card>@</script-card>",
    ],
)
def test_what_a_list_is_read_from_is_kept(template):
    assert len(outlines(template)) == 2


@pytest.mark.parametrize("opening", [b"<script ", b"<!--", b"<input ", b'<meta nonce="'])
def test_tags_that_never_end_are_passed(opening):
    assert outline(b"<p>A</p>" + opening * 300_000).startswith(b"<p>A</p>")
