"""What is hard to believe stays out of the catalogue, its history and the alerts."""

from decimal import Decimal

import pytest

from crawling.run import review
from sources.models import Incident
from sources.runs import cancel_run, start_run
from tests.shop import Reply, document

_PASSWORD = document(
    "Opening soon", '<form method="post"><input type="password"><button>Enter</button></form>'
)
CLOSED = {
    "back soon": lambda visit: Reply(document("Shop", "<h1>We'll be back soon</h1>")),
    "in Finnish": lambda visit: Reply(document("Kauppa", "<h1>Palaamme pian</h1><p>Kiitos!</p>")),
    "password": lambda visit: (
        Reply(_PASSWORD) if visit.path == "/password" else Reply("", 302, {"Location": "/password"})
    ),
    "404 everywhere": lambda visit: Reply("Not found", 404),
    "only a placeholder": lambda visit: Reply(
        document("Soon", "<h1>Soon</h1>"), 200 if visit.path == "/" else 404
    ),
}


@pytest.mark.parametrize(
    ("closed", "path"),
    [*((closed, "/c/home") for closed in CLOSED), ("in Finnish", "/p/1"), ("password", "/p/1")],
)
def test_a_closed_shop_is_never_accepted_by_repetition(changing_shop, follow, closed, path):
    shop = changing_shop(products=16)
    gifty = follow(shop, path, details="never")
    history, catalogue = gifty.history(), gifty.catalogue()
    shop.replies["*"] = CLOSED[closed]
    assert {gifty.rerun().state for _ in range(4)} == {"incomplete"}
    assert len(shop.product_requests()) <= 5
    assert not Incident.objects.exclude(resolved_at=None).exists()
    shop.replies.clear()
    assert gifty.rerun().state == "complete"
    assert (gifty.history(), gifty.catalogue(), gifty.news()) == (history, catalogue, [])


@pytest.mark.parametrize(("home", "alerts"), [(Reply("Not found", 404), 0), (None, 3)])
def test_watched_pages_that_all_vanish_are_gone_only_if_the_shop_is_open(
    crawler, changing_shop, follow, home, alerts
):
    shop = changing_shop(products=3)
    gifty = follow(shop, "/p/1")
    for number in (2, 3):
        crawler.crawl(crawler.add(shop.address(number)))
    shop.products.clear()
    shop.replies["/"] = home
    for _ in range(3):
        gifty.rerun()
    assert [event for event, _ in gifty.news()] == ["gone"] * alerts


@pytest.mark.parametrize(
    ("way_in", "closed"),
    [
        ("menu", "in its frame"),
        ("menu", "without products"),
        ("feed", "password"),
        ("sitemap", "in its frame"),
    ],
)
def test_a_whole_shop_that_closes_and_reopens_sends_only_real_news(changing_shop, follow, way_in, closed):
    shop = changing_shop(products=8, categories=("home", "garden"), way_in=way_in)
    gifty = follow(shop, "/", details="never")
    history = gifty.history()
    shop.replies["/sitemap.xml"] = None
    shop.replies["*"] = {
        "in its frame": Reply(
            shop.framed("Hearth", "<h1>Vi er straks tilbage</h1><img src='/i/closed.jpg'>")
        ),
        "without products": lambda visit: CLOSED["404 everywhere" if "/p/" in visit.path else "in Finnish"](
            visit
        ),
        "password": CLOSED["password"],
    }[closed]
    for _ in range(3):
        gifty.rerun()
    assert (gifty.history(), Incident.objects.exclude(resolved_at=None).count()) == (history, 0)
    shop.replies.clear()
    shop.reprice(1, 0.8)
    gifty.rerun()
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [("price_drop", shop.products[1]["title"])])


@pytest.mark.parametrize(
    ("way_in", "path"), [("menu", "/c/home"), ("menu", "/"), ("feed", "/"), ("sitemap", "/")]
)
def test_a_redirect_to_another_shop_stores_none_of_its_products(changing_shop, follow, way_in, path):
    shop, other = (changing_shop(products=count, way_in=way_in) for count in (6, 8))
    for number, item in other.products.items():
        item["title"] = f"Winter Tyre {number * 37}"
        other.reprice(number, 3)
    gifty = follow(shop, path, details="never")
    history = gifty.history()
    shop.replies["*"] = lambda visit: Reply("", 302, {"Location": other.url + visit.path})
    for _ in range(3):
        gifty.rerun()
        assert "which shows none of the shop's products" in gifty.sources_with_products().get().last_error
    assert (gifty.history(), gifty.catalogue(), gifty.news()) == (history, gifty.truth(), [])


@pytest.mark.parametrize("way_in", ["menu", "feed"])
def test_a_sell_out_that_only_the_lists_show_is_not_believed(changing_shop, follow, way_in):
    shop = changing_shop(products=12, way_in=way_in)
    for number in (1, 2, 11):
        shop.products[number]["in_stock"] = False
    gifty = follow(shop, "/")
    for shop.cards_say_sold_out in (True, False):
        gifty.rerun()
        assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [])
    for item in shop.products.values():
        item["in_stock"] = False
    gifty.rerun()
    assert (gifty.catalogue(), len(gifty.news())) == (gifty.truth(), 9)


def test_a_source_that_never_completes_alerts_on_products_that_it_has_seen(changing_shop, follow):
    shop = changing_shop()
    shop.replies["/c/home?page=3"] = Reply("Oops", 500)
    gifty = follow(shop, details="never")
    shop.products[2]["in_stock"] = False
    for number in shop.products:
        shop.reprice(number, 0.6)
    assert (gifty.first_run.state, gifty.rerun().state) == ("incomplete", "incomplete")
    assert [event for event, _ in gifty.news()] == ["out_of_stock"] + ["price_drop"] * 16


def test_a_sale_on_everything_comes_through_in_the_same_run(changing_shop, follow):
    shop = changing_shop()
    gifty = follow(shop, details="never")
    for number in shop.products:
        shop.reprice(number, 0.6)
    assert (gifty.rerun().state, gifty.catalogue()) == ("complete", gifty.truth())
    assert [event for event, _ in gifty.news()] == ["price_drop"] * 24
    assert len(shop.product_requests()) <= 7
    assert gifty.rerun().pages_unchanged == 3


def test_prices_that_only_the_lists_show_are_not_believed(changing_shop, follow):
    shop = changing_shop()
    gifty = follow(shop)
    shop.card_factor = 0.5
    shop.reprice(7, 0.9)
    gifty.rerun()
    assert gifty.catalogue() == gifty.truth()
    shop.card_factor = 1
    assert (gifty.rerun().state, gifty.catalogue()) == ("complete", gifty.truth())
    assert gifty.news() == [("price_drop", shop.products[7]["title"])]


def test_a_hundredfold_glitch_leaves_no_trace(changing_shop, follow):
    shop = changing_shop()
    gifty = follow(shop)
    shop.card_factor = shop.page_factor = 100
    assert [gifty.rerun().reason for _ in range(3)] == ["suspicious_result"] * 3
    assert review.differences(gifty.source.runs.latest("pk")).changed_count == 24
    shop.card_factor = shop.page_factor = 1
    assert gifty.rerun().state == "complete"
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [])
    assert [point.price for point in gifty.product(1).price_history()] == [Decimal("21.50")]


def test_a_leap_that_lasts_a_day_is_real(changing_shop, follow, fake_clock):
    shop = changing_shop(products=8)
    gifty = follow(shop)
    for number in shop.products:
        shop.reprice(number, 100)
    gifty.rerun()
    fake_clock.advance(25 * 3600)
    assert (gifty.rerun().state, gifty.catalogue()) == ("complete", gifty.truth())


@pytest.mark.parametrize(("way_in", "path"), [("menu", "/c/home"), ("sitemap", "/sitemap.xml")])
def test_a_new_season_is_accepted_in_the_third_run_and_not_announced_before(
    changing_shop, follow, way_in, path
):
    shop = changing_shop(products=12, way_in=way_in)
    gifty = follow(shop, path)
    shop.products.clear()
    for _ in range(6):
        shop.add()
    assert [gifty.rerun().reason for _ in range(2)] == ["suspicious_result"] * 2
    assert (gifty.statuses(), gifty.news()) == (["active"] * 12, [])
    assert (gifty.rerun().state, gifty.catalogue()) == ("complete", gifty.truth())
    assert [event for event, _ in gifty.news()] == ["new_product"] * 6
    assert not gifty.products.filter(sku=None).exists()


def test_a_list_that_cannot_be_read_keeps_its_products_fresh_and_says_so(changing_shop, follow):
    shop = changing_shop(products=12)
    gifty = follow(shop)
    shop.replies["/c/home"] = Reply(document("Home", "<h1>Home</h1><p>Our finest things.</p>"))
    shop.reprice(2, 0.5)
    runs = [gifty.rerun() for _ in range(3)]
    assert all("still on sale" in run.detail for run in runs)
    assert gifty.catalogue() == gifty.truth()


def test_the_operator_sees_what_vanished_and_confirms_the_whole_shop(changing_shop, follow):
    shop = changing_shop(categories=("home", "garden"))
    gifty = follow(shop, "/")
    vanished = {shop.products.pop(number)["title"] for number in range(5, 25)}
    new = shop.products[shop.add()]["title"]
    gifty.rerun()
    provider = gifty.source.provider
    found = [review.differences(run) for run in review.doubtful_runs(provider)]
    assert {product.title for each in found for product in each.vanished} == vanished
    assert [change.title for each in found for change in each.new] == [new]
    assert (review.confirm_shop(provider), review.confirm_shop(provider)) == (2, 0)
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [("new_product", new)])
    gifty.rerun()
    assert gifty.catalogue() == gifty.truth()


def test_what_a_cancelled_run_held_is_read_again(crawler, changing_shop, follow, settings):
    shop = changing_shop(products=4)
    gifty = follow(shop)
    shop.add()
    del shop.products[1]
    run = start_run(gifty.source)
    crawler.step()
    assert run.held_items.count() == 1
    cancel_run(run)
    gifty.rerun()
    assert gifty.catalogue() == gifty.truth()


def test_a_shop_that_keeps_its_menu_but_has_no_product_anywhere_is_not_accepted(changing_shop, follow):
    shop = changing_shop(products=12, categories=("home", "garden"))
    gifty = follow(shop, "/")
    stock, shop.products = shop.products, {}
    for _ in range(6):
        gifty.rerun()
    shop.products = stock
    gifty.rerun()

    assert gifty.news() == []
    assert gifty.catalogue() == gifty.truth()
