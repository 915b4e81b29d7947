"""Reading each product's own page."""

from decimal import Decimal

import pytest

from crawling.models import Page
from ingestion.models import Change
from sources.models import Provider
from sources.runs import queue_runs, start_run
from tests.shop import Reply

DAY = 24 * 3600


def test_each_page_is_read_once_however_many_categories_show_it(changing_shop, follow):
    shop = changing_shop(categories=("home", "garden"))
    shop.replies["/c/garden"] = lambda visit: Reply(
        shop.usual(visit.path).body.replace("</ul>", f"{shop.card(2)}{shop.card(4)}</ul>")
    )
    gifty = follow(shop, "/")
    assert sorted(shop.product_requests()) == sorted(f"/p/{number}" for number in shop.products)
    assert set(gifty.products.values_list("brand", flat=True)) == {"Hearth"}
    assert gifty.products.count() == 24
    assert not Change.objects.filter(quiet=False).exists()


def test_every_list_is_read_before_the_details(crawler, changing_shop):
    shop = changing_shop(products=60, categories=("home", "garden", "kitchen"))
    crawler.crawl(crawler.add(shop.url, provider={"details": "once", "concurrency": 1}), eager=True)
    details = {
        url.removeprefix(shop.url) for url in Page.objects.filter(via="details").values_list("url", flat=True)
    }
    order = [path in details for path in shop.paths() if path in details or path.startswith("/c/")]
    assert len(details) > 30
    assert order == sorted(order)


def test_a_quiet_refresh_costs_its_lists_and_a_small_sample(changing_shop, follow):
    shop = changing_shop(products=64)
    gifty = follow(shop)
    gifty.rerun()
    assert len(shop.paths("/c/")) == 8
    assert len(shop.log) <= 8 + 7


def test_a_card_that_changes_overtakes_the_page_that_was_read_once(changing_shop, follow):
    shop = changing_shop()
    gifty = follow(shop)
    shop.reprice(3, 0.8)
    shop.products[4]["in_stock"] = False
    new = shop.add()
    gifty.rerun()
    assert gifty.catalogue() == gifty.truth()
    assert [event for event, _ in gifty.news()] == ["new_product", "out_of_stock", "price_drop"]
    assert gifty.product(new).sku


def test_stock_that_no_card_shows_is_read_in_rotation(changing_shop, follow, fake_clock):
    shop = changing_shop(products=48)
    shop.cards_show_stock = False
    gifty = follow(shop, refresh_interval=12)
    gifty.rerun()
    assert len(shop.product_requests()) <= 7
    for item in shop.products.values():
        item["in_stock"] = False
    for _ in range(6):
        fake_clock.advance(DAY / 2)
        gifty.rerun()
        assert 8 <= len(shop.product_requests()) <= 24
    assert gifty.catalogue() == gifty.truth()


@pytest.mark.parametrize(("cards_show_stock", "hours"), [(True, 96), (False, 72)])
def test_a_stretched_interval_does_not_outlast_the_rotation(changing_shop, follow, cards_show_stock, hours):
    shop = changing_shop(products=6)
    shop.cards_show_stock = cards_show_stock
    gifty = follow(shop)
    gifty.source.provider.sources.update(stretch=4)
    gifty.rerun()
    assert round((gifty.source.next_sync_at - gifty.source.last_run_at).total_seconds() / 3600) == hours


def yml_feed(offers):
    feed = f'<?xml version="1.0"?><yml_catalog><shop><offers>{offers}</offers></shop></yml_catalog>'
    return Reply(feed, headers={"Content-Type": "application/xml"})


@pytest.mark.parametrize("gtin", [None, "4006381333931"])
def test_a_feed_is_followed_by_details_only_if_it_lacks_the_gtin(crawler, new_shop, gtin):
    shop = new_shop(products=20)
    code = f"<barcode>{gtin}</barcode>" if gtin else ""
    offer = "".join(
        f'<offer id="{n}"><url>{shop.url}/p/{n}</url><name>Mug {n}</name>'
        f"<price>{n + 10}.50</price>{code}</offer>"
        for n in shop.products
    )
    shop.replies["/feed.xml"] = yml_feed(offer)
    run = crawler.crawl(crawler.add(f"{shop.url}/feed.xml", provider={"details": "once"}))
    assert (run.state, run.pages.filter(via="details").exists()) == ("complete", not gtin)


def test_a_feed_at_a_products_own_address_is_not_stored(crawler, new_shop):
    shop = new_shop()
    for path, number in ("/feed.xml", 1), ("/p/1", 2):
        offer = (
            f'<offer id="{number}"><url>{shop.url}/p/{number}</url><name>Mug</name><price>9</price></offer>'
        )
        shop.replies[path] = yml_feed(offer)
    run = crawler.crawl(crawler.add(f"{shop.url}/feed.xml", provider={"details": "once"}))
    assert (run.state, run.created) == ("complete", 1)
    assert shop.paths("/p/") == ["/p/1"]


def test_a_feed_that_links_to_another_site_sends_no_request_there(crawler, new_shop):
    shop, other = new_shop(), new_shop()
    offer = f'<offer id="1"><url>{other.url}/p/1</url><name>Mug 1</name><price>11.50</price></offer>'
    shop.replies["/feed.xml"] = yml_feed(offer)
    run = crawler.crawl(crawler.add(f"{shop.url}/feed.xml", provider={"details": "once"}))
    assert (run.created, other.log) == (1, [])


def test_pages_that_cannot_be_read_fail_no_run_and_are_not_tried_each_time(changing_shop, follow):
    shop = changing_shop(products=40)
    shop.replies |= {f"/p/{number}": Reply("", 404) for number in shop.products}
    gifty = follow(shop)
    assert (gifty.first_run.state, gifty.rerun().state) == ("complete", "complete")
    assert len(shop.product_requests()) < 20
    assert gifty.statuses() == ["active"] * 40


def test_details_give_way_when_the_source_is_due_again(crawler, changing_shop, settings):
    shop = changing_shop(products=48)
    source = crawler.add(f"{shop.url}/c/home", provider={"details": "once"})
    run = start_run(source)
    settings.SLICE_SECONDS = 0.000001
    while run.phase != "details":
        crawler.step()
        run.refresh_from_db()
    queue_runs([source], manual=False)
    settings.SLICE_SECONDS = 20
    crawler.work()
    run.refresh_from_db()
    source.refresh_from_db()
    assert (run.state, source.next_sync_at <= run.finished_at) == ("complete", True)
    assert len(shop.product_requests()) < 48
    crawler.crawl(source)
    assert len(set(shop.product_requests())) == 48


def test_the_page_budget_leaves_details_to_the_next_runs(changing_shop, follow):
    shop = changing_shop(products=40, page_size=20)
    gifty = follow(shop, page_budget=25)
    assert (gifty.first_run.state, gifty.products.filter(sku=None).count()) == ("complete", 17)
    gifty.rerun()
    assert not gifty.products.filter(sku=None).exists()


def test_what_a_repaired_recipe_reads_differently_is_a_correction(changing_shop, follow):
    shop = changing_shop(products=8)
    shop.replies["/c/home"] = lambda visit: Reply(
        shop.usual(visit.path).body.replace("</li>", '<span class="rrp">€99.00</span></li>')
    )
    gifty = follow(shop, recipe={"item": ".card", "price": ".rrp::text"})
    assert gifty.product(1).price == Decimal("99.00")
    gifty.source.recipe = {"item": ".card", "price": ".price::text"}
    gifty.source.save()
    assert (gifty.rerun().state, gifty.catalogue(), gifty.news()) == ("complete", gifty.truth(), [])
    assert not Change.objects.filter(kind="price").exists()
    shop.reprice(1, 0.8)
    gifty.rerun()
    assert gifty.news() == [("price_drop", shop.products[1]["title"])]


def test_products_that_only_a_repaired_recipe_finds_are_not_new(changing_shop, follow):
    shop = changing_shop(products=8)
    gifty = follow(shop, details="never", recipe={"item": ".card:nth-child(odd)"})
    assert gifty.products.count() == 4
    gifty.source.recipe = {"item": ".card"}
    gifty.source.save()
    assert (gifty.rerun().created, gifty.news()) == (4, [])


def test_the_shops_language_is_taken_from_its_pages_unless_it_is_set(crawler, new_shop):
    for given, stored in (("", "en"), ("de", "de")):
        source = crawler.add(f"{new_shop().url}/c/mugs", provider={"language": given})
        crawler.crawl(source)
        assert Provider.objects.get(pk=source.provider_id).language == stored


def test_products_of_an_unchanged_page_are_seen_now(changing_shop, follow, fake_clock):
    shop = changing_shop(products=24)
    gifty = follow(shop)
    fake_clock.advance(DAY)
    run = gifty.rerun()
    assert run.pages_unchanged == 3
    assert all(product.last_seen_at >= run.started_at.replace(microsecond=0) for product in gifty.products)
