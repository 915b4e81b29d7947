from decimal import Decimal

import pytest

from crawling.checks.profile import cards_suffice
from ingestion.models import Product
from sources.models import Incident
from tests.checks.shop import catalogue, news, plain_card, sold_out
from tests.shop import Reply


@pytest.fixture
def add(crawler, shop):
    def add(details="never", **fields):
        return crawler.add(f"{shop.url}/c/mugs", provider={"details": details}, **fields)

    return add


def heading(one):
    return f'<h3><a href="{one.link}">{one.title}</a></h3>'


def trade_price_first(one):
    return f'{heading(one)}<span class="price">€{one.net}</span><div class="b">€{one.price}</div>'


def trade_price_only(one):
    return f'{heading(one)}<b class="cost">€{one.net}</b>'


def open_incidents():
    return list(
        Incident.objects.filter(kind="cards_disagree", resolved_at=None).values_list("detail", flat=True)
    )


def test_first_crawl_opens_a_spread_of_pages(crawler, shop, add):
    shop.products[9]["old_price"], shop.products[11]["sold_out"] = "40.00", True
    shop.card = lambda one: (
        plain_card(one)
        + (f"<del>€{one.old_price}</del>" if one.old_price else "")
        + ('<p class="flag">Sold out</p>' if one.sold_out else "")
    )
    run = crawler.crawl(add())
    assert {"/p/9", "/p/11"} < set(shop.paths("/p/"))
    assert run.checked == run.agreed == len(shop.paths("/p/")) <= 6
    assert run.state == "complete"
    assert cards_suffice(run.provider_id)


def test_price_is_learned_from_the_pages_without_news(crawler, shop, add):
    shop.card = trade_price_first
    source = add()
    first = crawler.crawl(source)
    assert first.agreed < first.checked
    assert (catalogue(), news()) == (shop.truth(), [])
    shop.products[8]["price"] = "15.00"
    second = crawler.crawl(source)
    assert (catalogue(), news()) == (shop.truth(), [("price", 8)])
    assert second.agreed == second.checked > 0


def test_title_is_learned_from_the_pages(crawler, shop, add):
    shop.card = lambda one: (
        f'<h3><a href="{one.link}">Lovely gift, idea {one.number}</a></h3><p>{one.title}</p>'
        f'<span class="price">€{one.price}</span>'
    )
    crawler.crawl(add())
    assert catalogue() == shop.truth()


@pytest.mark.parametrize("details", ["never", "once"])
def test_new_layout_is_proved_before_it_is_stored_and_real_news_comes_through(crawler, shop, add, details):
    source = add(details)
    crawler.crawl(source)
    shop.card = trade_price_first
    shop.products[1]["price"], shop.products[8]["price"] = "9.00", "15.00"
    run = crawler.crawl(source)
    assert run.state == "complete"
    assert (catalogue(), news()) == (shop.truth(), [("price", 1), ("price", 8)])


def test_first_sale_in_a_shop_is_news_in_the_same_run(crawler, shop, add):
    shop.card = lambda one: plain_card(one) + (f"<del>€{one.old_price}</del>" if one.old_price else "")
    source = add()
    crawler.crawl(source)
    for stored in shop.products.values():
        stored["old_price"], stored["price"] = stored["price"], f"{Decimal(stored['price']) * 6 / 10:.2f}"
    crawler.crawl(source)
    assert (catalogue(), news()) == (shop.truth(), [("price", number) for number in shop.products])


def test_buy_button_on_a_sold_out_card_means_nothing(crawler, shop, add):
    shop.card = lambda one: plain_card(one) + "<button>Add to cart</button>"
    shop.products[8]["sold_out"] = True
    source = add("once")
    crawler.crawl(source)
    shop.products[8]["price"] = "15.00"
    crawler.crawl(source)
    assert (sold_out(), news()) == ([8], [("price", 8)])
    assert not cards_suffice(source.provider_id)


def test_sold_out_badge_on_every_card_means_nothing(crawler, shop, add):
    shop.card = lambda one: plain_card(one) + '<p class="overlay">Sold out</p>'
    crawler.crawl(add())
    assert (sold_out(), news()) == ([], [])


@pytest.mark.parametrize(
    "signs",
    [
        ('<p class="note">Ours to you</p>', '<p class="note">All gone</p>'),
        ('<i class="level stock-1"></i>', '<i class="level stock-0"></i>'),
        ('<i class="availability_1"></i>', '<i class="availability_3"></i>'),
    ],
)
def test_unknown_sign_of_stock_is_learned(crawler, shop, add, signs):
    shop.card = lambda one: plain_card(one) + signs[one.sold_out]
    for number in (4, 8, 11):
        shop.products[number]["sold_out"] = True
    source = add("once")
    crawler.crawl(source)
    assert cards_suffice(source.provider_id)
    shop.products[4]["sold_out"], shop.products[5]["sold_out"] = False, True
    crawler.crawl(source)
    assert (sold_out(), news()) == ([5, 8, 11], [("availability", 4), ("availability", 5)])


def test_page_wins_and_the_operator_is_told_until_the_cards_are_right(crawler, shop, add):
    shop.card = trade_price_only
    source = add("once")
    crawler.crawl(source)
    assert (catalogue(), news()) == (shop.truth(), [])
    [told] = open_incidents()
    assert "The card gives the price" in told
    assert f"{shop.url}/p/" in told
    shop.products[8]["price"] = "15.00"
    crawler.crawl(source)
    assert (catalogue(), news()) == (shop.truth(), [("price", 8)])
    shop.card = plain_card
    crawler.crawl(source)
    assert (catalogue(), news(), open_incidents()) == (shop.truth(), [("price", 8)], [])


def test_routine_check_notices_cards_that_went_wrong_in_the_same_layout(crawler, shop, add):
    source = add()
    crawler.crawl(source)
    frozen = {number: plain_card(shop.product(number)) for number in shop.products}
    shop.card = lambda one: frozen[one.number]
    for stored in shop.products.values():
        stored["price"] = str(Decimal(stored["price"]) + 1)
    run = crawler.crawl(source)
    assert run.agreed < run.checked
    assert (catalogue(), len(open_incidents())) == (shop.truth(), 1)


def test_recipe_is_reported_on_and_never_overruled(crawler, shop, add):
    shop.card = trade_price_first
    crawler.crawl(add(recipe={"item": "li.card", "price": "span.price"}))
    assert sorted(Product.objects.values_list("price", flat=True)) == [
        shop.product(n).net for n in shop.products
    ]
    [told] = open_incidents()
    assert "The recipe is still obeyed" in told


def test_quiet_rerun_of_eight_list_pages_asks_for_few_more(crawler, shop, add):
    shop.products = {number: {"price": "12.50", "category": "mugs"} for number in range(1, 49)}
    shop.etags = True
    source = add("once")
    crawler.crawl(source)
    shop.log.clear()
    run = crawler.crawl(source)
    assert len(shop.paths("/c/")) == 8
    assert 0 < run.checked == run.agreed <= len(shop.log) - 8 <= 7


def test_categories_share_the_small_sample(crawler, shop):
    shop.categories = list("abcdefgh")
    shop.products = {n: {"price": "12.50", "category": shop.categories[n % 8]} for n in range(1, 25)}
    sources = [crawler.add(f"{shop.url}/c/{name}", provider={"details": "never"}) for name in shop.categories]
    for source in sources:
        crawler.crawl(source)
    shop.log.clear()
    assert 0 < sum(crawler.crawl(source).checked for source in sources) == len(shop.paths("/p/")) <= 3


def test_new_layout_is_stored_unchecked_when_its_pages_cannot_be_read(crawler, shop, add):
    source = add()
    crawler.crawl(source)
    shop.card = lambda one: f'{heading(one)}<b class="cost">€{one.price}</b>'
    shop.products[8]["price"] = "15.00"
    shop.replies["*"] = lambda visit: Reply("No", 410) if visit.path.startswith("/p/") else None
    run = crawler.crawl(source)
    assert (run.state, run.checked, catalogue()) == ("complete", 0, shop.truth())
