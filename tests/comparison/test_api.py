import io

import openpyxl
import pytest

from comparison.models import Item
from comparison.updating import update, update_items
from tests.comparison.shops import FILTERS, KETTLE, load, sell

pytestmark = pytest.mark.django_db

API = "/api/v1"


@pytest.fixture(autouse=True)
def _rivals():
    sell("a", ("k", KETTLE, "42.00"), ("f", FILTERS.replace("100", "200"), "7.00"), ("t", "Tablett", "25.00"))
    sell("b", ("k", KETTLE, "52.00"))
    sell("c", ("k", KETTLE, "30.00", {"availability": "out_of_stock"}))
    load()


def results(api, path):
    return api.get(f"{API}/{path}").json()["results"]


def test_row_says_where_the_item_stands(api):
    (row,) = results(api, "comparison/?position=undercut")
    assert [(offer["provider"], offer["price"], offer["standing"]) for offer in row["offers"]] == [
        ("a", "42.00", "live"),
        ("b", "52.00", "live"),
        ("c", "30.00", "sold_out"),
    ]
    figures = ("sku", "price", "gap", "rank", "sellers", "margin_if_matched_percent", "map_breach")
    assert [row[name] for name in figures] == ["K1", "49.90", "7.90", 2, 3, 28.6, True]
    assert api.get(f"{API}/comparison/?position=dear").status_code == 400


def test_items_are_kept_by_sku(api):
    assert api.post(f"{API}/items/", {"sku": "A/1", "title": "Mug"}, format="json").status_code == 201
    assert api.post(f"{API}/items/", {"sku": "A/1", "price": "5"}, format="json").status_code == 200
    item = api.get(f"{API}/items/A/1/").json()
    assert (item["title"], item["price"]) == ("Mug", "5.00")
    for bad in ({"gtin": "123"}, {"price": "-1"}, {"currency": "euros"}, {"colour": "red"}, {"sku": "a\0"}):
        assert api.post(f"{API}/items/", {"sku": "A/1", **bad}, format="json").status_code == 400, bad
    assert api.delete(f"{API}/items/K1/").status_code == 204


def test_pairs_are_confirmed_rejected_and_linked(api):
    (pack,) = results(api, "matches/?state=suggested&sku=F1")
    assert api.post(f"{API}/matches/{pack['id']}/confirm/").json()["state"] == "confirmed"
    (kettle,) = results(api, "matches/?sku=K1&provider=a")
    assert api.post(f"{API}/matches/{kettle['id']}/reject/").json()["state"] == "rejected"
    link = {"sku": "T1", "url": "https://a.example/p/t?utm_source=mail"}
    assert api.post(f"{API}/matches/", link, format="json").status_code == 201
    assert api.post(f"{API}/matches/", link | {"url": "a.example/p/x"}, format="json").status_code == 400
    update()
    rows = {row["sku"]: row for row in results(api, "comparison/")}
    assert {sku: row["position"] for sku, row in rows.items()} == {
        "K1": "cheapest",
        "F1": "unmatched",
        "T1": "cheapest",
    }
    assert rows["F1"]["offers"][0]["price_for_our_pack"] == "3.50"


def test_own_shop_is_no_rival_and_the_index_follows(api):
    sell("a", ("k", KETTLE, "42.00", {"sku": "K1"}))
    assert api.post(f"{API}/own-shops/", {"provider": "a"}, format="json").status_code == 201
    update_items()
    assert results(api, "comparison/?sku=K1")[0]["position"] == "cheapest"
    assert {point["name"] for point in results(api, "price-index/?by=shop")} == {"b"}
    assert api.delete(f"{API}/own-shops/a/").status_code == 204
    update()
    assert results(api, "comparison/?sku=K1")[0]["position"] == "level"


def test_two_items_of_one_title_are_only_suggested_until_one_is_deleted(api):
    twin = {"sku": "K2", "title": KETTLE, "brand": "Brewmaster", "price": "49.90", "currency": "EUR"}
    assert api.post(f"{API}/items/", twin, format="json").status_code == 201
    update()
    assert {match["state"] for match in results(api, "matches/?provider=b&between_shops=false")} == {
        "suggested"
    }
    assert api.delete(f"{API}/items/K2/").status_code == 204
    update()
    assert results(api, "comparison/?sku=K1")[0]["position"] == "undercut"


def test_reader_changes_nothing(api_with):
    reader = api_with("read")
    pair = results(reader, "matches/")[0]
    for path in ("items/", "matches/", f"matches/{pair['id']}/reject/"):
        assert reader.post(f"{API}/{path}").status_code == 403


def test_report_has_a_column_a_shop_and_text_stays_text(api):
    Item.objects.filter(sku="K1").update(title="=1+1")
    book = openpyxl.load_workbook(io.BytesIO(api.get(f"{API}/comparison/export/").content))
    header, _, kettle, _ = book["Comparison"].rows
    cells = {name.value: cell for name, cell in zip(header, kettle, strict=True)}
    assert (cells["Title"].value, cells["Title"].data_type) == ("=1+1", "s")
    assert [cells[name].value for name in ("a", "b", "c", "MAP breached by")] == [
        *(42, 52, "30.00 EUR (sold out)", "a")
    ]
    assert list(book["MAP breaches"].values)[1][2:6] == ("a", 42, 44, 2)
    assert ("shop", "a", 84.2) in [(by, name, index) for by, name, _, index, _ in book["Price index"].values]
