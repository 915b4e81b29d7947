"""One product under several addresses, and several products that claim to be one."""

import random
from decimal import Decimal

import pytest
from django.db import connection

from ingestion import lifecycle, signals
from ingestion.models import Alias, Change, Merge, Product
from ingestion.service import look_up
from scraping.item import Variant
from scraping.urls import AddressRule
from sources.runs import start_run
from tests.ingestion.scenes import (
    SHOP,
    assert_counts_are_exact,
    chart,
    close,
    crawl,
    history,
    item,
    items,
    merge,
    news,
    open_page,
    product,
    send,
    source,
)

FLAT = AddressRule(flat_under="/p/")


def card(name, path="", price="8.00", shop=SHOP, **fields):
    return item(name, price, url=f"{shop}/p/{path}{name}", image_url=f"{shop}/i/{name}.jpg", **fields)


def catalogue():
    return sorted(Product.objects.values_list("title", "price", "sku"))


@pytest.fixture
def doubled(mugs):
    """The mug as two products, one in each category, and each with a history."""
    sale = source("/sale")
    for price in ("9.00", "8.00"):
        crawl(mugs, card("mug", price=price))
        crawl(sale, card("mug", "sale/", price))
    return mugs, sale


def test_changing_link_parameter_adds_no_products(mugs):
    for run in range(4):
        crawl(mugs, *(item(name, url=f"{SHOP}/p/{name}?visit={run}{name}") for name in "abc"))

    assert (Product.objects.count(), {kind for kind, *_ in news()} - {"updated"}) == (3, set())


@pytest.mark.parametrize("moved", [{"path": "new/"}, {"shop": "https://new.example"}])
def test_new_paths_or_domain_keep_products_and_history(mugs, moved):
    crawl(mugs, card("mug"), card("jug"))
    run = crawl(mugs, card("mug", price="6.00", **moved), card("jug", **moved), card("cup", **moved))

    assert (run.state, run.created, run.missing) == ("complete", 1, 0)
    assert [kind for kind, *_ in news() if kind != "updated"] == ["price", "new"]
    assert sorted(Alias.objects.values_list("url", "reason"))[1] == (card("mug", **moved).url, "lookalike")


def test_twin_beside_its_original_is_a_product_of_its_own(mugs):
    crawl(mugs, card("mug"))
    run = start_run(mugs)
    send(mugs, card("mug"), run=run)

    assert look_up(mugs, [card("mug"), card("mug", "large/")], "list", run) == [
        (product().pk, 8, False),
        None,
    ]
    assert send(mugs, card("mug", "large/"), run=run).created == 1


def test_outside_scrapers_addresses_are_taken_as_given(mugs):
    crawl(mugs, card("mug"))

    assert send(mugs, card("mug", "other/")).created == 1


@pytest.mark.parametrize("title", ["mug", "mug (copy)"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("listed", [False, True])
def test_cloned_page_with_its_own_sku_overwrites_nothing(mugs, title, order, listed):
    pages = [item(sku="A"), item("clone", sku="B", title=title)]
    if listed:
        crawl(mugs, item(), item("clone", title=title))
    for page in pages[::order] * 2:
        open_page(mugs, page, canonical="mug")

    assert (product().sku, Product.objects.count()) == ("A", 2)
    assert product("clone").sku == "B"


@pytest.mark.parametrize("canonical", ["a", "home"])
@pytest.mark.parametrize("sku", [None, "N/A"])
def test_one_canonical_on_every_page_joins_nothing(mugs, canonical, sku):
    for name in "cbad" * 2:
        open_page(mugs, item(name, sku=sku), canonical=canonical)

    assert sorted(Product.objects.values_list("url", "title")) == [(f"{SHOP}/p/{n}", n) for n in "abcd"]


def test_watched_page_that_redirects_to_another_product_is_missed(db):
    watch = source("/p/mug", type="product")
    crawl(watch, item(), kind="product")
    run = start_run(watch)
    result = open_page(watch, item("teapot", "30.00"), run, asked="mug")

    assert (result.product_ids, close(run).state) == ([[]], "complete")
    assert list(Product.objects.values_list("title", "price", "status")) == [("mug", 8, "on_hold")]


def test_product_that_moves_and_is_renamed_is_known_by_its_sku(mugs):
    open_page(mugs, item(sku="A"))
    open_page(mugs, item("beaker", sku="A"), asked="mug")

    assert catalogue() == [("beaker", 8, "A")]


def test_address_that_once_redirected_can_become_a_product_of_its_own(mugs):
    open_page(mugs, item(), asked="jug")
    send(mugs, item("jug", "5.00"))

    assert (catalogue(), Alias.objects.count()) == ([("jug", 5, None), ("mug", 8, None)], 0)


def test_page_opened_for_a_feeds_product_is_that_product_whatever_its_id(mugs):
    crawl(mugs, item(external_id="feed-1"), kind="feed")
    open_page(mugs, item(external_id="77", sku="A"), product_id=product().pk)

    assert list(Product.objects.values_list("external_id", "sku")) == [("feed-1", "A")]


def test_group_that_the_release_stored_under_its_bare_id_stays_one_product(mugs):
    for external_id in ("12", "group:12", "group:12"):
        crawl(mugs, item(external_id=external_id), kind="feed")

    assert list(Product.objects.values_list("external_id", flat=True)) == ["group:12"]


@pytest.mark.parametrize("stored_twice", [False, True])
def test_page_in_another_language_is_the_same_product_and_changes_no_words(mugs, stored_twice):
    open_page(mugs, item(sku="A"))
    if stored_twice:
        open_page(mugs, item("becher", sku="A"))
    for price in ("8.00", "7.00"):
        open_page(mugs, item("becher", price, sku="A"), alternates=[f"{SHOP}/p/mug"])

    assert (Alias.objects.get().reason, product().title, catalogue()) == (
        "translation",
        "mug",
        [("mug", 7, "A")],
    )


@pytest.mark.parametrize("evidence", ["canonical", "redirect", "same_sku", "rule"])
def test_duplicates_merge_with_their_history_and_the_old_id_resolves(api, doubled, evidence):
    mugs, sale = doubled
    kept, old, told = product(), product("sale/mug"), news()
    if evidence == "canonical":
        open_page(sale, card("mug", "sale/"), canonical="mug")
    elif evidence == "redirect":
        open_page(sale, card("mug"), asked="sale/mug")
    elif evidence == "same_sku":
        open_page(mugs, card("mug", sku="A"))
        open_page(sale, card("mug", "sale/", sku="A"))
    else:
        lifecycle.set_address_rule(mugs.provider_id, FLAT, "Two pages agree.")

    assert (Product.objects.get(), Merge.objects.get().reason, news()) == (kept, evidence, told)
    assert [point.price for point in kept.price_history()] == [9, 9, 8, 8]
    assert api.get(f"/api/v1/products/{old.pk}/", follow=True).json()["id"] == kept.pk
    merged = api.get("/api/v1/changes/?kind=merged").json()["results"][0]
    assert (merged["old"]["id"], merged["new"]["id"]) == (old.pk, kept.pk)

    run = start_run(sale)
    lifecycle.mark_seen(run, [old.pk])
    assert (close(run).state, run.missing) == ("complete", 0)
    assert crawl(sale, card("mug", "sale/")).created == 0


@pytest.mark.parametrize(("description", "count"), [("Holds tea.", 1), ("Holds beer.", 2), (None, 2)])
def test_pages_without_codes_merge_when_they_say_all_the_same(doubled, description, count):
    mugs, sale = doubled
    open_page(mugs, card("mug", description=description and "Holds tea."))
    open_page(sale, card("mug", "sale/", description=description))

    assert Product.objects.count() == count


def test_pages_without_codes_stay_apart_when_one_list_shows_both(mugs):
    twins = [card("mug", path, description="Holds tea.") for path in ("left/", "right/")]
    crawl(mugs, *twins)
    for twin in twins:
        open_page(mugs, twin)

    assert Product.objects.count() == 2


def test_merge_in_the_middle_of_a_run_misses_nothing(doubled):
    mugs, sale = doubled
    run = start_run(sale)
    send(sale, card("mug", "sale/"), run=run)
    open_page(mugs, card("mug"), asked="sale/mug")

    assert (close(run).state, run.products_seen, run.missing) == ("complete", 1, 0)


def test_duplicate_at_the_new_address_brings_the_missing_original_back(mugs):
    crawl(mugs, item(), *items("ab"))
    crawl(mugs, item("moved", "6.00", title="Mug"), *items("ab"))
    open_page(mugs, item("moved", "6.00", title="Mug"), asked="mug")

    assert (Product.objects.count(), product("moved").status, chart("moved")) == (
        3,
        "active",
        ["8.00", "6.00"],
    )


def test_pages_with_different_skus_undo_a_merge(doubled):
    mugs, sale = doubled
    old = product("sale/mug")
    merge(product(), old)
    open_page(mugs, card("mug", sku="A"))
    open_page(sale, card("mug", "sale/", sku="B"))

    assert (product().sku, product("sale/mug").sku, product("sale/mug").pk) == ("A", "B", old.pk)
    assert (chart(), chart("sale/mug"), history("sale/mug")[1][0]) == (["9.00", "8.00"],) * 2 + ("split",)


@pytest.mark.parametrize("by_rule", [False, True])
def test_operators_undoing_is_never_overridden(doubled, by_rule):
    mugs, sale = doubled
    old = product("sale/mug")

    def join():
        if by_rule:
            return lifecycle.set_address_rule(mugs.provider_id, FLAT, "")
        return open_page(sale, card("mug", "sale/"), canonical="mug")

    join()
    lifecycle.undo_merge(Merge.objects.get())
    assert product("sale/mug") == old
    join()
    crawl(sale, card("mug", "sale/", "5.00"))

    assert (product().price, product("sale/mug").price, Merge.objects.resolve([old.pk])) == (8, 5, {})
    with pytest.raises(lifecycle.Refused, match="already"):
        lifecycle.undo_merge(Merge.objects.get())


def test_weaker_rule_separates_what_the_earlier_one_joined(doubled):
    mugs, sale = doubled
    lifecycle.set_address_rule(mugs.provider_id, FLAT, "")
    assert send(sale, card("mug", "other/")).created == 0
    lifecycle.set_address_rule(mugs.provider_id, AddressRule(), "")

    assert (Product.objects.count(), crawl(sale, card("mug", "sale/")).created) == (2, 0)
    assert crawl(mugs, card("mug")).created == 0


def test_rule_that_would_join_different_skus_is_weakened(mugs):
    send(mugs, card("mug", "tea/", sku="A"), card("mug", "beer/", sku="B"))

    rule = lifecycle.set_address_rule(mugs.provider_id, FLAT, "")

    assert len({rule.key(each.url) for each in Product.objects.all()}) == 2


def test_apps_hear_of_a_merge_before_the_row_goes(doubled):
    heard = []

    def listen(kept_id, merged_id, **_):
        heard.append(Product.objects.filter(pk__in=[kept_id, merged_id]).count())

    signals.merging.connect(listen)
    merge(*Product.objects.all())

    assert heard == [2]


@pytest.mark.parametrize("seed", range(4))
def test_any_merges_undone_in_any_order_give_the_catalogue_back(mugs, seed):
    chance, lists = random.Random(seed), [mugs, source("/sale")]
    stock = {}
    for number, name in enumerate("abcdef"):
        sizes = [
            Variant(title=f"{name}{n}", price=Decimal(10 + number + n)) for n in range(chance.randrange(3))
        ]
        stock[name] = item(name, str(10 + number), sku=name, variants=sizes)
    shown = {
        each: [stock[name] for name in names] for each, names in zip(lists, ("abcd", "cdef"), strict=True)
    }

    def state():
        for each in lists:
            assert crawl(each, *shown[each]).state == "complete"
        rows = Product.objects.order_by("pk")
        return [
            (p.pk, p.url, p.title, p.price, p.sku, p.status, list(p.variants.values_list("pk", "price")))
            for p in rows
        ]

    before, openings = state(), dict(Change.objects.values_list("pk", "product"))
    for _ in range(4):
        merge(*chance.sample(list(Product.objects.order_by("pk")), 2))
        assert_counts_are_exact()
    for each in chance.sample(list(Merge.objects.order_by("pk")), 4):
        lifecycle.undo_merge(each)
        assert_counts_are_exact()
        connection.check_constraints()

    assert state() == before
    assert dict(Change.objects.filter(kind="new").values_list("pk", "product")) == openings
    assert [change for change in news() if change[0] != "updated"] == []
