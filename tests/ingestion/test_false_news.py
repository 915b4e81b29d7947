"""What is stored without being news: details, corrections, leaps and removed sources."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from ingestion import lifecycle
from ingestion.models import Change, LastSeen, Listing, Product, last_seen
from ingestion.service import Observation, ingest
from scraping.item import Variant
from sources.runs import start_run
from tests.ingestion.scenes import (
    chart,
    close,
    crawl,
    history,
    item,
    items,
    news,
    open_page,
    product,
    row_versions,
    send,
    source,
)

DAY = timedelta(days=1).total_seconds()


@pytest.fixture
def stocked(mugs):
    crawl(mugs, item(), *items("abc"))
    return mugs


def test_first_reading_of_a_page_is_a_correction(stocked):
    open_page(stocked, item(price="7.00", availability="out_of_stock", sku="M"))

    assert (news(), chart(), [kind for kind, *_ in history()]) == ([], ["7.00"], ["correction"])
    assert Change.objects.get(product=product(), kind="new").new["price"] == "8.00"


def test_correction_becomes_news_when_the_card_follows_the_page(mugs):
    crawl(mugs, item(availability="in_stock"))
    now = item(price="9.50", availability="out_of_stock")
    open_page(mugs, now)
    for _ in range(2):
        crawl(mugs, now)

    assert news() == [("price", "8.00", "9.50"), ("availability", "in_stock", "out_of_stock")]
    assert chart() == ["8.00", "9.50"]


def test_card_that_is_read_better_leaves_the_correction_standing(stocked):
    open_page(stocked, item(price="9.50"))
    send(stocked, item(price="9.50"), correction=True)

    assert (news(), chart()) == ([], ["9.50"])


def test_card_that_follows_its_pages_news_does_not_repeat_it(stocked):
    for price in ("9.50", "8.00", "9.50"):
        open_page(stocked, item(price=price))
    send(stocked, item(price="9.50"))

    assert news() == [("price", "9.50", "8.00"), ("price", "8.00", "9.50")]


def test_of_two_sources_that_read_one_page_the_later_reading_counts(mugs):
    watch = source("/p/mug", type="product")
    for reader, price in [(mugs, "8.00"), (watch, "6.00"), (mugs, "8.00"), (watch, "6.00"), (mugs, "5.00")]:
        crawl(reader, item(price=price), kind="product")

    assert (chart(), news()) == (["8.00", "6.00", "5.00"], [("price", "6.00", "5.00")])


def test_later_reading_of_a_page_is_news(stocked):
    for availability in ("out_of_stock", "in_stock"):
        open_page(stocked, item(availability=availability))

    assert news() == [("availability", "out_of_stock", "in_stock")]


def test_drop_is_news_although_its_page_is_first_read_in_the_same_call(stocked):
    pages = [Observation([item(price="6.00")], kind, timezone.now()) for kind in ("product", "list")]
    ingest(stocked, pages, start_run(stocked))

    assert news() == [("price", "8.00", "6.00")]


def test_card_that_changes_overtakes_a_page_read_once_and_keeps_its_details(stocked):
    open_page(stocked, item(title="Blue mug", sku="M", availability="in_stock"))
    sale = item(price="6.00", old_price=Decimal(8), availability="out_of_stock")
    send(stocked, sale, run=start_run(stocked))

    mug = product()
    assert (mug.price, mug.old_price, mug.availability, mug.title, mug.sku) == (
        6,
        8,
        "out_of_stock",
        "Blue mug",
        "M",
    )


def test_card_that_disagreed_with_its_page_leaves_the_word_to_the_page(stocked):
    open_page(stocked, item(price="9.60"))
    run = start_run(stocked)
    send(stocked, item(price="5.00"), *items("abc"), run=run)
    assert list(lifecycle.products_to_reread(run)) == [product()]

    open_page(stocked, item(price="6.00"), run)
    close(run)
    assert news() == [("price", "9.60", "6.00")]


def test_repaired_recipe_corrects_the_history_and_a_later_drop_is_news(stocked):
    crawl(stocked, item(price="0.50"), *items("abc"), item("found"), correction=True)
    assert (news(), history()) == ([], [("correction", {"price": "8.00"}, {"price": "0.50"})])

    crawl(stocked, item(price="0.40"), *items([*"abc", "found"]))
    assert (news(), chart()) == ([("price", "0.50", "0.40")], ["0.50", "0.40"])


def test_correction_amends_a_variants_first_price(mugs):
    for price, correction in (("700", None), ("7", True)):
        crawl(
            mugs, item(price=None, variants=[Variant(title="S", price=Decimal(price))]), correction=correction
        )

    assert (chart(), chart(variant=product().variants.get())) == (["7.00"], ["7.00"])


def test_source_that_never_completes_has_news_of_what_it_saw_before(mugs):
    crawl(mugs, item(), reason="budget_exhausted")
    crawl(mugs, item(price="6.00"), item("jug"), reason="budget_exhausted")

    assert news() == [("price", "8.00", "6.00")]


@pytest.mark.parametrize("price", ["800.00", "80.00", "0.80", "0"])
def test_prices_that_leap_for_an_hour_leave_no_trace(stocked, price):
    run = crawl(stocked, *items(["mug", *"abc"], price))
    assert (run.reason, product().price, product().held_price) == ("suspicious_result", 8, Decimal(price))
    assert run.detail.startswith("4 of 4 prices leapt")

    assert crawl(stocked, item(), *items("abc")).state == "complete"
    assert (history(), product().held_since) == ([], None)


@pytest.mark.parametrize("skipped", [False, True])
def test_leap_that_lasts_a_day_is_believed_and_repetition_alone_is_not(stocked, fake_clock, skipped):
    leapt = items(["mug", *"abc"], "800.00")
    for _ in range(4):
        crawl(stocked, *leapt)
    assert product().price == 8

    fake_clock.advance(DAY)
    run = start_run(stocked)
    if skipped:
        lifecycle.mark_seen(run, list(Product.objects.values_list("pk", flat=True)))
    else:
        send(stocked, *leapt, run=run)
    assert (close(run).state, chart(), len(news())) == ("complete", ["8.00", "800.00"], 4)


@pytest.mark.parametrize("others", ["8.00", "800.00"])
def test_operator_confirms_a_leap(stocked, others):
    run = crawl(stocked, item(price="800.00"), *items("abc", others))
    lifecycle.confirm(run)

    assert (run.state, product().price, product().held_price) == ("complete", 800, None)
    assert news()[0] == ("price", "8.00", "800.00")


def test_leap_is_held_although_the_page_shows_it_too_while_stock_comes_through(stocked):
    crawl(stocked, item(price="800.00"), *items("abc"))
    open_page(stocked, item(price="800.00", availability="out_of_stock"))

    assert (product().price, product().availability) == (8, "out_of_stock")
    assert (lifecycle.confirm_prices(Product.objects.all()), product().price) == (1, 800)


def test_only_the_variant_that_leapt_is_held(mugs):
    for prices in (("10", "20"), ("9", "2")):
        sizes = [
            Variant(title=title, price=Decimal(price)) for title, price in zip("SM", prices, strict=True)
        ]
        crawl(mugs, item(price=None, variants=sizes))

    assert ([variant.price for variant in product().variants.all()], product().price) == ([9, 20], 9)


def test_sale_on_everything_comes_through_at_once(stocked):
    assert (crawl(stocked, *items(["mug", *"abc"], "4.80")).state, len(news())) == ("complete", 4)


def test_operator_strikes_a_wrong_price(mugs):
    for price in ("8.00", "1.00", "8.50"):
        send(mugs, item(price=price))
    wrong = Change.objects.get(price=1)
    lifecycle.strike_price(wrong)

    assert (chart(), history()[-1][0]) == (["8.00", "8.50"], "correction")
    with pytest.raises(lifecycle.Refused):
        lifecycle.strike_price(wrong)


def test_products_that_no_source_lists_become_gone_with_no_alert(stocked):
    sale = source("/sale")
    crawl(sale, item("a"), item("only"))
    sale.delete()

    lifecycle.retire_unlisted(stocked.provider)

    assert (history("only"), news(), product("a").status) == ([("gone", "active", "gone")], [], "active")


def test_deleting_a_shops_products_spares_other_shops(db):
    ours, theirs = source(), source(site_key="other")
    for each in (ours, theirs):
        crawl(each, item(variants=[Variant(title="S")]))

    lifecycle.delete_products(ours.provider)

    assert (Product.objects.get().provider, Change.objects.count(), LastSeen.objects.count()) == (
        theirs.provider,
        1,
        1,
    )


def test_last_seen_moves_for_unchanged_pages_with_no_write_a_product(mugs):
    crawl(mugs, *items(map(str, range(200))), item())
    before, began = row_versions(Product, Listing), timezone.now()
    run = start_run(mugs)
    send(mugs, *items(map(str, range(100))), run=run)
    lifecycle.mark_seen(run, [product(str(number)).pk for number in range(100, 200)])

    seen = Product.objects.annotate(last_seen_at=last_seen()).filter(last_seen_at__gte=began)
    assert (seen.count(), product().last_seen_at < began) == (200, True)
    assert (row_versions(Product, Listing), LastSeen.objects.count() <= 5) == (before, True)
