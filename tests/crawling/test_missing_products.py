"""A product that no list shows is asked for at its own address."""

import random
from datetime import timedelta

import pytest

from tests.shop import Reply, document


def test_a_list_that_hides_other_products_each_run_sends_no_news(changing_shop, follow):
    shop = changing_shop()
    gifty = follow(shop)
    for hidden in ({1, 2, 3}, {3, 9, 17}, {3, 20}, {3}, set()):
        shop.unlisted = hidden
        run = gifty.rerun()
        assert (run.state, run.missing, run.unlisted, run.pages_failed) == ("complete", 0, len(hidden), 0)
        assert gifty.catalogue() == gifty.truth()
    assert gifty.news() == []


def test_a_sold_out_product_that_a_shifting_list_skips_has_not_left(changing_shop, follow):
    shop = changing_shop(products=16)
    shop.products[9]["in_stock"], shop.states_total = False, True
    gifty = follow(shop)
    shop.order = lambda numbers: [8 if number == 9 else number for number in numbers]
    assert [gifty.rerun().state for _ in range(3)] == ["complete"] * 3
    assert (gifty.statuses(), gifty.news()) == (["active"] * 16, [])


@pytest.mark.parametrize("states_total", [False, True])
def test_a_list_that_shifts_with_every_request_is_read_whole(changing_shop, follow, states_total):
    shop, chance = changing_shop(products=32), random.Random(1)
    shop.order = lambda numbers: sorted(numbers, key=lambda number: number + chance.uniform(-3, 3))
    shop.states_total = states_total
    gifty = follow(shop, details="never")
    assert (gifty.first_run.state, gifty.catalogue()) == ("complete", gifty.truth())
    assert [gifty.rerun().state for _ in range(2)] == ["complete"] * 2
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [])


def test_a_product_that_a_repeated_card_hid_is_not_new_but_an_added_one_is(changing_shop, follow):
    shop = changing_shop()
    shop.order = lambda numbers: [8 if number == 9 else number for number in numbers]
    gifty = follow(shop, details="never")
    assert len(shop.paths("/c/")) == 2 * 3
    new = shop.products[shop.add()]["title"]
    gifty.rerun()
    shop.order = list
    gifty.rerun()
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [("new_product", new)])


@pytest.mark.parametrize("details", ["once", "never"])
def test_products_beyond_a_lists_cap_are_refreshed_at_their_own_address(changing_shop, follow, details):
    shop = changing_shop()
    gifty = follow(shop, details=details)
    shop.unlisted = set(range(9, 25))
    shop.reprice(20, 0.8)
    shop.products[21]["in_stock"] = False
    removed = shop.products.pop(22)["title"]
    assert [gifty.rerun().state for _ in range(3)] == ["complete"] * 3
    assert gifty.catalogue() == gifty.truth()
    titles = [shop.products[number]["title"] for number in (21, 20)]
    assert gifty.news() == [("gone", removed), ("out_of_stock", titles[0]), ("price_drop", titles[1])]


@pytest.mark.parametrize("way_in", ["menu", "feed"])
def test_what_changed_while_a_product_was_unlisted_may_change_back(changing_shop, follow, way_in):
    shop = changing_shop(products=10, way_in=way_in)
    gifty = follow(shop, "/")
    for shop.unlisted, factor, events in (
        ({1, 2}, 0.5, ["out_of_stock", "price_drop"]),
        (set(), 2, ["back_in_stock", "price_rise"]),
    ):
        shop.reprice(1, factor)
        shop.products[2]["in_stock"] = not shop.unlisted
        gifty.rerun()
        assert (gifty.catalogue(), [event for event, _ in gifty.news()]) == (gifty.truth(), events)


@pytest.mark.parametrize(
    "reply",
    [
        None,
        Reply("", 410),
        Reply("", 403),
        Reply("", 301, {"Location": "/c/home"}),
        Reply("", 302, {"Location": "/p/6"}),
        Reply(document("Shop", "<h1>This article is not in our range any more</h1>")),
    ],
    ids=["404", "410", "403", "to its list", "to another product", "no product"],
)
def test_a_real_removal_is_on_hold_at_once_and_gone_in_the_third_run(changing_shop, follow, reply):
    shop = changing_shop(products=12)
    gifty = follow(shop)
    product = gifty.product(5)
    del shop.products[5]
    shop.replies["/p/5"] = reply
    for status in ("on_hold", "on_hold", "gone"):
        run = gifty.rerun()
        product.refresh_from_db()
        assert (run.state, run.pages_failed, product.status) == ("complete", 0, status)
    assert (gifty.news(), gifty.catalogue()) == ([("gone", product.title)], gifty.truth())
    gifty.rerun()
    assert "/p/5" not in shop.paths()


def test_a_product_that_is_sold_out_and_off_its_list_has_gone(changing_shop, follow):
    shop = changing_shop(products=12)
    gifty = follow(shop)
    shop.unlisted, shop.products[5]["in_stock"] = {5}, False
    assert (gifty.rerun().missing, gifty.product(5).status) == (1, "on_hold")


def test_a_page_that_fails_spares_its_product_for_the_maximum_page_age(changing_shop, follow, fake_clock):
    shop = changing_shop(products=12)
    gifty = follow(shop)
    shop.unlisted, shop.replies["/p/5"] = {5}, Reply("Oops", 500)
    assert (gifty.rerun().state, gifty.product(5).status) == ("complete", "active")
    fake_clock.advance(timedelta(hours=73).total_seconds())
    assert (gifty.rerun().state, gifty.product(5).status) == ("complete", "on_hold")


def test_a_product_that_moved_to_another_category_is_asked_for_at_most_once(changing_shop, follow):
    shop = changing_shop(categories=("home", "garden"))
    gifty = follow(shop, "/")
    shop.products[2]["category"] = "garden"
    gifty.rerun()
    gifty.rerun()
    assert not gifty.source.provider.runs.filter(pk__gt=gifty.source.runs.latest("pk").pk, unlisted__gt=0)
    assert (gifty.news(), gifty.catalogue()) == ([], gifty.truth())


@pytest.mark.parametrize("redirects", [True, False])
def test_new_paths_keep_every_product_and_its_history(changing_shop, follow, redirects):
    shop = changing_shop()
    gifty = follow(shop)
    ids = set(gifty.products.values_list("pk", flat=True))
    shop.folder, shop.redirecting_folders = "item", {"p"} if redirects else set()
    shop.reprice(3, 0.8)
    assert gifty.rerun().state == "complete"
    assert set(gifty.products.filter(status="active").values_list("pk", flat=True)) == ids
    assert gifty.news() == [("price_drop", shop.products[3]["title"])]
    assert gifty.product(4).url == shop.address(4)


@pytest.mark.parametrize("way_in", ["menu", "feed", "sitemap"])
def test_a_new_domain_keeps_every_product(changing_shop, follow, way_in):
    old, new = (changing_shop(products=8, categories=("home", "garden"), way_in=way_in) for _ in range(2))
    gifty = follow(old, "/")
    old.replies["*"] = lambda visit: Reply("", 301, {"Location": new.url + visit.path})
    for number in (1, 2):
        new.reprice(number, 0.8)
        gifty.rerun()
        assert gifty.news() == [("price_drop", new.products[number]["title"])]
    assert gifty.statuses() == ["active"] * 8
    assert not gifty.source.provider.runs.exclude(state="complete").exists()


def test_products_on_an_unchanged_list_follow_it_to_a_new_domain(changing_shop, follow):
    old, new = changing_shop(products=8), changing_shop(products=8)
    gifty = follow(old, details="never")
    gifty.rerun()
    old.replies["*"] = lambda visit: Reply("", 301, {"Location": new.url + visit.path})
    gifty.rerun()
    assert all(gifty.product(number).url.startswith(new.url) for number in new.products)
    assert (gifty.statuses(), gifty.news()) == (["active"] * 8, [])


def test_a_category_whose_products_all_moved_to_another_raises_no_doubt(crawler, changing_shop, follow):
    shop = changing_shop(products=12, categories=("home", "garden"))
    gifty = follow(shop, "/", details="never")
    for item in shop.products.values():
        item["category"] = "home"
    del shop.products[1]
    runs = [crawler.crawl(gifty.source.children.get(url__endswith=name)) for name in ("home", "garden")]
    assert ([run.state for run in runs], gifty.catalogue()) == (["complete"] * 2, gifty.truth())


def test_a_price_that_drops_while_its_category_is_renamed_is_news(changing_shop, follow):
    shop = changing_shop(products=12, categories=("home", "garden"))
    gifty = follow(shop, "/")
    shop.rename_category("garden", "outdoors")
    shop.reprice(1, 0.8)
    gifty.rerun()
    assert (gifty.catalogue(), gifty.news()) == (gifty.truth(), [("price_drop", shop.products[1]["title"])])


def test_a_product_that_is_renamed_and_redirected_is_not_new(changing_shop, follow):
    shop = changing_shop(products=12)
    gifty = follow(shop)
    product = gifty.product(5)
    shop.products[50] = shop.products.pop(5)
    page = shop.product_page(50).body
    sku = product.sku
    shop.products[50]["title"] += " II"
    shop.replies["/p/50"] = Reply(shop.product_page(50).body.replace(f"{sku}II", sku))
    shop.replies["/p/5"] = Reply("", 301, {"Location": "/p/50"})
    assert sku in page
    gifty.rerun()
    assert (gifty.product(50).pk, gifty.statuses(), gifty.news()) == (product.pk, ["active"] * 12, [])


def test_a_link_parameter_that_changes_each_run_adds_no_product(changing_shop, follow):
    shop = changing_shop()
    shop.link_suffix = "?visit=a0"
    gifty = follow(shop)
    for run in range(1, 4):
        shop.link_suffix = f"?visit=a{run}"
        assert gifty.rerun().state == "complete"
    assert (gifty.statuses(), gifty.news()) == (["active"] * 24, [])


def test_a_watched_page_that_redirects_to_another_product_overwrites_nothing(changing_shop, follow):
    shop = changing_shop(products=3)
    gifty = follow(shop, "/p/1")
    before = gifty.products.values("title", "price", "sku").get()
    shop.replies["/p/1"] = Reply("", 301, {"Location": "/p/2"})
    for _ in range(3):
        gifty.rerun()
    assert gifty.products.values("title", "price", "sku").get() == before
    assert gifty.news() == [("gone", before["title"])]


def replace_by(shop, number, **changes):
    """The product leaves, and one like it appears at a new address."""
    new = shop.add()
    shop.products[new] = shop.products.pop(number) | changes
    return new


@pytest.mark.parametrize("price", ["9.50", "22.50"], ids=["cheaper", "same price"])
def test_a_successor_with_the_same_title_and_picture_is_another_product(changing_shop, follow, price):
    shop = changing_shop(products=8)
    gifty = follow(shop)
    old = gifty.product(2)
    replace_by(shop, 2, sku="MARK-2", price=price)
    gifty.rerun()

    assert gifty.news() == [("new_product", old.title)]
    assert gifty.catalogue() == gifty.truth()
    assert gifty.products.values_list("status", "price", "sku").get(pk=old.pk) == (
        "on_hold",
        old.price,
        old.sku,
    )


@pytest.mark.parametrize(("way_in", "path"), [("menu", "/c/home"), ("sitemap", "/")])
def test_a_product_that_changes_title_and_address_at_once_keeps_its_history(
    changing_shop, follow, way_in, path
):
    shop = changing_shop(products=8, way_in=way_in)
    shop.products[2].update(sku="A-2", picture="two")
    gifty = follow(shop, path)
    old = gifty.product(2)
    new = replace_by(shop, 2, title="Another Name", price="19.50")
    for _ in range(2):
        gifty.rerun()

    assert gifty.news() == [("price_drop", "Another Name")]
    assert (gifty.product(new).pk, gifty.product(new).url) == (old.pk, shop.address(new))
    assert gifty.statuses() == ["active"] * 8


def test_another_colour_under_the_same_sku_is_another_product(changing_shop, follow):
    shop = changing_shop(products=8)
    shop.products[2].update(sku="SHIRT")
    gifty = follow(shop)
    replace_by(shop, 2, title="Blue Shirt", price="19.50")
    gifty.rerun()
    assert gifty.news() == [("new_product", "Blue Shirt")]


def test_of_many_new_cards_only_those_half_like_an_unseen_product_are_asked_first(changing_shop, follow):
    shop = changing_shop(products=24)
    gifty = follow(shop)
    shop.folder = "item"
    shop.reprice(5, 0.8)
    run = gifty.rerun()

    assert list(run.pages.filter(via="witness").values_list("url", flat=True)) == [shop.address(5)]
    assert gifty.news() == [("price_drop", shop.products[5]["title"])]
