import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction

from tests.api.catalogue import stock, whole_list

FEED = "/api/v1/changes/"


def test_feed_is_oldest_first_and_next_carries_after(api):
    for price in ("8.00", "7.00", "6.00"):
        stock("a.example", {"price": price})
    first = api.get(FEED, {"after": 0, "page_size": 2}).json()
    last = first["results"][-1]
    assert {"id", "product", "at"} < set(last)
    assert (last["kind"], last["old"], last["new"]) == ("price", "8.00", "7.00")
    rest = api.get(FEED, {"after": last["id"]}).json()
    assert api.get(first["next"]).json() == rest
    assert ([change["new"] for change in rest["results"]], rest["next"]) == (["6.00"], None)


def test_feed_filters(api):
    for address, price in (("a.example", "8"), ("b.example", "5"), ("a.example", "7"), ("b.example", "4")):
        stock(address, {"price": price})
    (drop,) = whole_list(api, f"{FEED}?kind=price&provider=b.example")
    assert drop["new"] == "4.00"
    assert [change["kind"] for change in whole_list(api, f"{FEED}?product={drop['product']}")] == [
        "new",
        "price",
    ]


def test_feed_waits_for_an_earlier_change_that_commits_later(transactional_db, api):
    written, may_commit = threading.Event(), threading.Event()

    def slow_writer():
        with transaction.atomic():
            stock("slow.example", {"title": "Slow"})
            written.set()
            may_commit.wait(60)
        connection.close()

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(slow_writer)
        assert written.wait(60)
        stock("quick.example", {"title": "Quick"})
        early = whole_list(api, FEED)
        may_commit.set()
        writer.result()
    assert early == []
    assert [change["new"]["title"] for change in whole_list(api, FEED)] == ["Slow", "Quick"]
