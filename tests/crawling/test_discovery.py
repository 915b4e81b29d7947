from datetime import timedelta

import pytest
from django.utils import timezone

from crawling.run.progress import CrawlProgress
from ingestion.models import Change, Product
from sources import control
from sources.discovery import FoundSource, add_discovered, drain_backlogs
from sources.models import Incident, ParsingSource
from sources.runs import queue_due_runs
from tests.shop import Reply, document


@pytest.fixture
def shop(new_shop):
    return new_shop(products=30, categories=("mugs", "jugs", "plates"))


def children(source):
    return sorted((child.url.split("/", 3)[3], child.type) for child in source.children.all())


def found(path):
    return ParsingSource.objects.get(url__endswith=path)


def run_due(crawler):
    """As the tick would, until nothing is due."""
    while queue_due_runs():
        crawler.work()
    crawler.work()


def menu(*paths):
    links = "".join(f'<li><a href="{path}">{path.rpartition("/")[2].title()}</a></li>' for path in paths)
    return f"<header><nav><ul>{links}</ul></nav></header>"


def test_a_home_page_leads_to_its_categories_and_stores_no_product_itself(crawler, shop):
    source = crawler.add(shop.url)
    run = crawler.crawl(source)
    assert (run.state, run.sources_found, run.pages_failed) == ("complete", 3, 0)
    assert (source.type, source.strategy, source.settings.refresh_interval) == ("hub", "discovery", 168)
    assert children(source) == [("c/jugs", "list"), ("c/mugs", "list"), ("c/plates", "list")]
    assert {(child.status, child.settings.refresh_interval) for child in source.children.all()} == {
        ("active", 24)
    }
    assert not Product.objects.exists()
    assert crawler.crawl(source).sources_found == 0


def test_a_feed_is_preferred_to_categories(crawler, shop):
    shop.has_feed = True
    source = crawler.add(shop.url)
    crawler.crawl(source, eager=True)
    assert children(source) == [("products.json?limit=250", "feed"), ("sitemap.xml", "sitemap")]
    assert (Product.objects.count(), shop.paths("/c/")) == (30, [])


@pytest.mark.parametrize("robots", [None, Reply("", 404)], ids=["named in robots.txt", "in the usual place"])
def test_without_feed_or_categories_the_sitemap_serves(crawler, shop, robots):
    shop.replies |= {"/": Reply(document("Shop", "<h1>Welcome</h1><p>Hello.</p>")), "/robots.txt": robots}
    source = crawler.add(shop.url)
    crawler.crawl(source, eager=True)
    assert (children(source), Product.objects.count()) == ([("sitemap.xml", "sitemap")], 30)


@pytest.mark.parametrize("next_url", [None, "/?page=2"])
def test_a_home_page_that_is_the_catalogue_is_a_list(crawler, shop, next_url):
    shop.replies |= {"/": shop.list_page(range(1, 9), next_url), "/?page=2": shop.list_page([9])}
    shop.replies["/sitemap.xml"] = Reply("", 404)
    source = crawler.add(shop.url)
    assert (crawler.crawl(source).created, source.type) == (9 if next_url else 8, "list")
    assert source.last_state == "complete"


def test_a_shop_window_on_the_home_page_is_not_taken_for_the_catalogue(crawler, shop):
    shop.replies["/"] = shop.list_page(range(1, 9))
    source = crawler.add(shop.url)
    assert [crawler.crawl(source, eager=True).state for _ in range(2)] == ["complete"] * 2
    assert Product.objects.filter(status="active").count() == Product.objects.count() == 30


def test_sitemaps_take_over_when_no_category_has_a_product(crawler, shop):
    story = Reply(document("Story", "<h1>Our story</h1><p>We love tea.</p>"))
    shop.replies |= {"/c/mugs": story, "/c/jugs": story, "/c/plates": Reply("", 404)}
    sweep = CrawlProgress(crawler.add(shop.url))
    crawler.work()
    sweep.refresh()
    assert (sweep.products().count(), sweep.troubles()) == (30, [])


def test_a_home_page_that_is_a_list_still_has_a_menu(crawler, shop):
    window = shop.list_page(range(1, 9), "/?page=2").body
    shop.replies |= {"/?page=2": shop.list_page([9]), "/sitemap.xml": Reply("", 404)}
    shop.replies["/"] = Reply(window.replace("<main>", menu("/c/mugs", "/c/jugs", "/c/plates") + "<main>"))
    source = crawler.add(shop.url)
    run_due(crawler)
    source.refresh_from_db()
    assert (source.type, Product.objects.count()) == ("list", 30)


@pytest.mark.parametrize("reply", [Reply("", 404), Reply(document("Story", "<h1>Our story</h1><p>Tea.</p>"))])
def test_a_dead_or_empty_menu_link_is_no_failure_and_is_tried_again_a_week_later(crawler, shop, reply):
    shop.replies |= {"/c/mugs": reply, "/sitemap.xml": shop.sitemap(["/p/1"])}
    source = crawler.add(shop.url)
    progress = CrawlProgress(source)
    crawler.work()
    progress.refresh()
    assert ([run.source for run in progress.dead_ends()], progress.troubles()) == ([found("/mugs")], [])
    assert (found("/mugs").status, source.provider.state.last_error) == ("dormant", "")
    assert not ParsingSource.objects.exclude(last_reason="").exists()

    del shop.replies["/c/mugs"]
    crawler.crawl(source)
    assert found("/mugs").status == "dormant"
    ParsingSource.objects.update(last_run_at=timezone.now() - timedelta(days=7))
    crawler.crawl(source)
    run_due(crawler)
    assert (found("/mugs").status, Product.objects.count()) == ("active", 30)


def test_a_shop_whose_every_link_is_dead_is_a_failure(crawler, shop):
    shop.replies |= {"/": shop.usual("/"), "*": Reply("", 404)}
    progress = CrawlProgress(crawler.add(shop.url))
    crawler.work()
    progress.refresh()
    assert [trouble.reason for trouble in progress.troubles()] == ["not_found"]


def test_a_dismissed_link_does_not_come_back(crawler, shop):
    source = crawler.add(shop.url)
    crawler.crawl(source)
    control.delete(ParsingSource.objects.filter(pk=found("/mugs").pk))
    crawler.crawl(source, eager=True)
    assert shop.paths("/c/mugs") == []


@pytest.mark.parametrize("old_address", [Reply("", 404), Reply("", 301, {"Location": "/c/cups"})])
def test_a_renamed_category_is_found_again_at_once_and_nothing_is_gone(crawler, shop, old_address):
    crawler.add(shop.url)
    run_due(crawler)
    last_change = Change.objects.latest("pk").pk
    shop.categories[0], shop.replies["/c/mugs"] = "cups", old_address
    for product in shop.products.values():
        product["category"] = product["category"].replace("mugs", "cups")
    crawler.crawl(found("/mugs"))
    run_due(crawler)
    assert (found("/cups").product_count, found("/cups").name) == (10, "Cups")
    assert (found("/mugs").status, found("/mugs").last_reason) == ("dormant", "")
    assert Product.objects.filter(status="active").count() == 30
    # The products' own pages were asked, and they add the stock and description that no card gave.
    news = Change.objects.filter(pk__gt=last_change).exclude(kind="updated")
    assert [change for change in news if (change.kind, change.old) != ("availability", None)] == []
    assert not Incident.objects.filter(resolved_at=None).exists()


def test_filters_banners_and_actions_are_no_categories(crawler, shop, new_shop):
    advertiser = new_shop()
    facets = '<div class="filters"><a href="/c/mugs/red">Red</a></div><a href="/c/mugs?glaze=2">Matt</a>'
    links = ("/c/mugs", "/partner", "/index.php?action=unsubscribe", "/offers", "/gifts", "/index.php?goto=3")
    shop.replies |= {
        "/": Reply(document("Shop", menu(*links))),
        "/c/mugs": shop.list_page([3, 6, 9], extra=facets),
        "/partner": Reply("", 302, {"Location": f"{advertiser.url}/c/mugs"}),
        "/sitemap.xml": Reply("", 404),
    }
    crawler.add(shop.url)
    run_due(crawler)
    assert (shop.paths("/c/"), shop.paths("/index"), advertiser.log) == (["/c/mugs"], [], [])
    assert (found("/partner").status, Product.objects.count()) == ("dormant", 3)


def test_a_menu_that_unfolds_only_in_its_category_is_followed_into_a_tree(crawler, shop):
    def category(numbers, *paths):
        links = menu(*(f"/index.php?cPath={path}" for path in paths))
        return Reply(shop.list_page(numbers).body.replace("<main>", links + "<main>"))

    shop.replies |= {
        "/": Reply(document("Shop", menu(*(f"/index.php?cPath={path}" for path in ("1", "2", "2_7"))))),
        "/index.php?cPath=1": category([1, 2, 3], "1", "1_4", "2"),
        "/index.php?cPath=1_4": category([4, 5, 6], "1", "1_4", "2"),
        "/index.php?cPath=2": category([7, 8, 9]),
        "/index.php?cPath=2_7": category([10, 11, 12]),
        "/sitemap.xml": Reply("", 404),
    }
    crawler.add(shop.url)
    run_due(crawler)
    assert Product.objects.count() == 12
    assert (found("=1_4").parent, found("=2_7").parent) == (found("=1"), found("=2"))


def test_a_home_page_that_now_leads_to_another_shop_adopts_nothing(crawler, shop, new_shop):
    source = crawler.add(shop.url)
    run_due(crawler)
    other = new_shop(categories=("hats", "socks"))
    shop.replies["/"] = Reply("", 302, {"Location": other.url})
    assert (crawler.crawl(source).state, len(children(source))) == ("incomplete", 4)


@pytest.mark.parametrize("reply", [Reply("Oops", 500), Reply(document("Shop", "<h1>Under maintenance</h1>"))])
def test_a_category_that_fails_is_no_dead_end(crawler, shop, reply):
    shop.replies["/c/mugs"] = reply
    sweep = CrawlProgress(crawler.add(shop.url))
    crawler.work()
    sweep.refresh()
    assert (len(sweep.troubles()), sweep.dead_ends()) == (1, [])


@pytest.mark.parametrize("strategy", ["discovery", "deep"])
def test_a_category_that_shows_a_few_products_still_leads_to_those_below_it(crawler, shop, strategy):
    below = '<a href="/c/mugs/large">Large</a> <a href="/c/mugs/small">Small</a>'
    shop.replies |= {
        "/c/mugs": shop.list_page([3, 6, 9], extra=below),
        "/c/mugs/large": shop.list_page([3, 6, 9, 12, 15]),
        "/c/mugs/small": shop.list_page([18, 21, 24, 27, 30]),
    }
    crawler.crawl(crawler.add(shop.url, type="hub", strategy=strategy), eager=True)
    assert (Product.objects.count(), len(shop.paths("/c/mugs/"))) == (30, 2)


def test_a_home_page_that_leads_nowhere_says_so(crawler, shop):
    shop.replies |= {
        "*": Reply(document("Shop", "<h1>Welcome</h1><p>Hello.</p>")),
        "/robots.txt": Reply("", 404),
    }
    assert crawler.crawl(crawler.add(shop.url)).reason == "empty_page"


def test_a_refused_guess_at_a_feed_is_no_block(crawler, shop):
    shop.replies["/products.json?limit=250"] = Reply("No", 403, {"cf-mitigated": "challenge"})
    source = crawler.add(shop.url)
    assert (crawler.crawl(source).state, len(children(source))) == ("complete", 3)
    source.provider.refresh_from_db()
    assert not source.provider.state.cooling_down


def test_a_first_discovery_is_whole_and_the_quota_paces_later_ones(crawler, shop):
    source = crawler.add(shop.url, provider={"daily_quota": 2})
    crawler.crawl(source)
    assert [child.status for child in source.children.all()] == ["active"] * 3
    shop.categories += ["cups", "bowls", "trays"]
    crawler.crawl(source)
    assert (source.children.filter(status="backlog").count(), drain_backlogs()) == (1, 0)
    source.children.exclude(activated_at=None).update(activated_at=timezone.now() - timedelta(hours=25))
    assert drain_backlogs() == 1


def test_a_later_find_belongs_to_a_category_only_if_it_lies_below_it(crawler, shop):
    source = crawler.add(shop.url)
    crawler.crawl(source, eager=True)
    mugs = found("/mugs")
    add_discovered(mugs, [FoundSource(shop.url + path, "list") for path in ("/c/cups", "/c/mugs/tall")], None)
    assert (found("/cups").parent, found("/tall").parent) == (source, mugs)


def test_an_eager_run_does_not_wait_for_the_quota(crawler, shop):
    crawler.crawl(crawler.add(shop.url, provider={"daily_quota": 0}), eager=True)
    assert Product.objects.count() == 30


@pytest.mark.parametrize("type", ["hub", "auto"])
def test_a_deep_hub_crawls_its_categories_itself(crawler, shop, type):
    source = crawler.add(shop.url, type=type, strategy="deep")
    run = crawler.crawl(source)
    assert (run.state, run.created, source.children.filter(type="list").count()) == ("complete", 30, 0)


@pytest.mark.parametrize("address", ["", "/store/"])
def test_a_shop_in_a_folder_is_a_whole_shop(crawler, shop, address):
    logo = '<a class="logo" href="/store/index.php"><img src="/logo.png"></a>'
    shop.replies["/store/"] = Reply(shop.usual("/").body.replace("<header>", f"<header>{logo}"))
    shop.replies["/"] = Reply("", 302, {"Location": "/store/"})
    source = crawler.add(shop.url + address)
    assert (crawler.crawl(source, eager=True).state, source.whole_shop) == ("complete", True)
    assert Product.objects.count() == 30


def test_a_category_that_led_straight_to_its_only_product_becomes_a_list(crawler, shop):
    shop.replies["/c/jugs"] = Reply("", 302, {"Location": "/p/1"})
    shop.replies["/sitemap.xml"] = Reply("", 404)
    crawler.crawl(crawler.add(shop.url), eager=True)
    del shop.replies["/c/jugs"]
    assert crawler.crawl(found("/jugs")).state == "complete"
    assert (found("/jugs").type, Product.objects.count()) == ("list", 30)


def test_an_empty_category_with_a_menu_rests_until_it_has_products(crawler, shop):
    links = (
        '<a href="/c/mugs">Mugs (10)</a> <a href="/c/plates">Plates (10)</a> <a href="/c/jugs">Jugs (0)</a>'
    )
    shop.replies["/"] = Reply(document("Shop", f"<nav>{links}</nav>"))
    shop.replies["/c/jugs"] = Reply(document("Jugs", f"<h1>Jugs</h1><div>{links}</div>"))
    shop.replies["/sitemap.xml"] = Reply("", 404)
    home = crawler.add(shop.url)
    crawler.crawl(home, eager=True)
    assert (found("/jugs").status, found("/jugs").name, found("/jugs").last_reason) == ("dormant", "Jugs", "")
    del shop.replies["/c/jugs"]
    crawler.crawl(home, eager=True)
    assert (found("/jugs").status, found("/jugs").type, found("/jugs").product_count) == (
        "active",
        "list",
        10,
    )


def test_a_category_named_like_a_service_page_is_found_without_a_sitemap(changing_shop, follow):
    shop = changing_shop(products=12, categories=("home", "garden", "press"))
    framed = shop.framed
    shop.framed = lambda *page: framed(*page).replace('"/c/press"', '"/press"')
    shop.replies["/press"] = lambda visit: shop.usual("/c/press")
    gifty = follow(shop, "/")
    assert gifty.catalogue() == gifty.truth()
