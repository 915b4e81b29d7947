import pytest

from scraping.fetch.proxies import Proxy, redact


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("via http://ann:secret@p.test:3128 failed", "via http://ann:***@p.test:3128 failed"),
        ("redis://:secret@db.test/0", "redis://:***@db.test/0"),
        ("http://ann@mail.test:se@c/r#et@p.test", "http://ann@mail.test:***@p.test"),
        ("http://a:1@p.test,http://b:2@q.test", "http://a:***@p.test,http://b:***@q.test"),
        ("https://shop.test:8443/mug@2x.png", "https://shop.test:8443/mug@2x.png"),
    ],
)
def test_passwords_in_addresses_are_hidden(text, shown):
    assert redact(text) == shown


@pytest.mark.parametrize("text", ["http://ann:p%40ss@p.test:3128/", " ann:p@ss@P.test:3128\n"])
def test_proxy_is_read_as_people_paste_it_and_prints_no_credentials(text):
    proxy = Proxy.parse(text)

    assert proxy.headers == {"Proxy-Authorization": "Basic YW5uOnBAc3M="}
    assert repr(proxy) == "Proxy(url='http://p.test:3128', host='p.test', port=3128)"


@pytest.mark.parametrize("text", ["socks5://ann:secret@p.test:1080", "p.test:3128:ann:secret"])
def test_unusable_proxy_is_rejected_without_quoting_it(text):
    with pytest.raises(ValueError, match="The proxy address must") as caught:
        Proxy.parse(text)

    assert "secret" not in str(caught.value)
