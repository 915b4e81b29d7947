from sources.models import ParsingSource, Provider
from tests.admin import records
from tests.admin.pages import SNAPSHOTS, SOURCES, form_values, text

TRADE_PRICE = ".trade::attr(data-amount)"


def open_bench(client, run=None, query=""):
    url = f"{SNAPSHOTS}{records.snapshot(run, records.shelf(), 'parse_error').pk}/extract/{query}"
    return url, form_values(client.get(url), "form[data-try]")


def test_untouched_selectors_add_the_typed_address_with_no_recipe(admin_client):
    url, values = open_bench(admin_client, query="?url=shop.example/before-redirect")
    assert values["recipe_item"] and not Provider.objects.exists()
    admin_client.post(url, values | {"save": 1})
    assert ParsingSource.objects.values_list("url", "recipe").get() == (
        "https://shop.example/before-redirect",
        {},
    )


def test_trying_a_recipe_shows_its_result_and_origin_and_saves_nothing(admin_client):
    url, values = open_bench(admin_client)
    result = text(admin_client.post(url, values | {"recipe_price": TRADE_PRICE}), "#result")
    assert "price 1.25 4 of 4 recipe" in result and not ParsingSource.objects.exists()


def test_a_selector_that_matches_nothing_is_pointed_out(admin_client):
    url, values = open_bench(admin_client)
    result = text(admin_client.post(url, values | {"recipe_price": ".gone"}), "#result")
    assert "price 8.00 4 of 4 grid selector gave nothing" in result and result.count("gave nothing") == 1


def test_a_malformed_selector_is_named_and_not_saved(admin_client):
    url, values = open_bench(admin_client)
    page = admin_client.post(url, values | {"recipe_price": "span[[", "save": 1})
    assert "'price' is wrong" in text(page, "#result") and not ParsingSource.objects.exists()


def test_a_recipe_for_the_whole_shop_replaces_the_sources_own(admin_client):
    source = records.source(recipe={"item": ".card", "price": ".gone"})
    url, values = open_bench(admin_client, records.crawl(source, reason="parse_error"))
    assert values["recipe_price"] == ".gone"
    admin_client.post(url, values | {"recipe_price": TRADE_PRICE, "whole_shop": "on", "save": 1})
    assert Provider.objects.get().recipe == {"item": ".card", "price": TRADE_PRICE}
    assert ParsingSource.objects.get().recipe == {}


def test_a_broken_recipe_can_be_begun_afresh_from_the_derived_selectors(admin_client):
    run = records.crawl(records.source(recipe={"item": ".gone"}), reason="parse_error")
    url, values = open_bench(admin_client, run, "?afresh=1")
    assert values["recipe_item"] != ".gone"
    assert "Products 4" in text(admin_client.post(url, values), "#result")


def test_with_no_worker_the_preview_says_so_at_once(admin_client):
    page = admin_client.post(f"{SOURCES}preview/", {"url": "http://127.0.0.1/"})
    assert "No worker is running." in text(page, ".g-notice")


def test_a_bad_address_is_refused_before_anything_is_fetched(admin_client):
    page = admin_client.post(f"{SOURCES}preview/", {"url": "file:///etc/hostname"})
    assert "http" in text(page, "[role=alert]") and not Provider.objects.exists()
