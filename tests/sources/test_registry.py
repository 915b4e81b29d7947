import pytest
from django.core.exceptions import ValidationError

from sources.models import Provider
from sources.registry import add_source

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("typed", "url", "key"),
    [
        ("  WWW.Shop.example/Mugs \n", "https://www.shop.example/Mugs", "shop.example"),
        ("127.0.0.1:8080/a?utm_source=x#top", "http://127.0.0.1:8080/a", "127.0.0.1:8080"),
        ("http://магазин.example", "http://xn--80aairftm.example/", "xn--80aairftm.example"),
    ],
)
def test_an_address_works_as_people_type_it(typed, url, key):
    source, created = add_source(typed)
    assert (source.url, source.site_key, source.provider.hosts, created) == (url, key, [key], True)


def test_the_same_page_is_one_source():
    first, _ = add_source("shop.example/c?a=1&b=2")
    assert add_source("http://www.shop.example/c?b=2&a=1&gclid=x") == (first, False)


def test_a_source_joins_the_provider_that_lists_its_host():
    Provider.objects.create(key="mugs", hosts=["shop.example"])
    assert add_source("www.shop.example")[0].site_key == "mugs"


def test_a_store_search_is_given_as_provider_and_query():
    source, _ = add_source(site_key="amazon", query="tazas de té")
    assert (source.type, source.url.partition("/s?")[2]) == ("list", "k=tazas+de+t%C3%A9")
    assert source.provider.concurrency == 1


@pytest.mark.parametrize(
    ("fields", "name", "words"),
    [
        ({"url": "ftp://shop.example"}, "url", "http"),
        ({"url": "not a url"}, "url", "host"),
        ({"url": "", "query": "mugs", "site_key": "nobody"}, "query", "adapter"),
        ({"recipe": {"title": "h1[["}}, "recipe", "h1[["),
        ({"cron": "every day"}, "cron", "Example"),
        ({"time_zone": "Mars"}, "time_zone", "Europe/Madrid"),
        ({"include_patterns": ["("]}, "include_patterns", "regular expression"),
        ({"refresh_interval": float("nan")}, "refresh_interval", "number"),
        ({"site_key": "my shop"}, "site_key", "letters"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(fields, name, words):
    with pytest.raises(ValidationError) as caught:
        add_source(**{"url": "shop.example", **fields})
    assert words in caught.value.message_dict[name][0]
    assert not Provider.objects.exists()
