"""An operator's errands in real Chromium, against real web, worker and beat processes."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from gifty.demo import BlockingShop, Shop, serve
from gifty.demo.catalogue import CATEGORIES
from gifty.demo.server import NOT_FOUND, DemoReply
from tests.waiting import wait_until

PATIENCE_MS = 60_000
# No picture and no visible price, so only a recipe can read it.
PRICE_LIST = "<title>Trade</title><h1>Trade</h1>" + "".join(
    f'<p class="row"><a href="/i{number}">Mug {number}</a><i data-amount="{number}.25"></i></p>'
    for number in range(1, 5)
)


@pytest.fixture
def page(stack, chromium):
    """The dashboard, logged in. A script's error or a request beyond loopback fails the test."""
    stack.env["DJANGO_SUPERUSER_PASSWORD"] = "correct horse"
    stack.start("worker")
    stack.start("beat")
    creation = stack.start("createsuperuser", "--noinput", "--username", "ada", "--email", "ada@shop.example")
    stack.start("web")
    assert creation.wait() == 0
    wait_until(lambda: stack.sql("SELECT count(*) FROM crawling_process") == [(2,)])
    expect.set_options(timeout=PATIENCE_MS)
    mishaps = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: mishaps.append(error))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or mishaps.append(sent),
        )
        page.goto(stack.url)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill("correct horse")
        page.get_by_role("button", name="Log in").click()
        expect(page.locator("#dashboard")).to_be_visible()
        yield page
    assert not mishaps


@pytest.fixture
def shop():
    with ExitStack() as servers:
        yield lambda site: servers.enter_context(serve(site))


def preview(page, url):
    page.get_by_label("Address").fill(url)
    page.get_by_role("button", name="Preview").click()


def stat(page, name):
    return page.locator(f".g-stats dt:text-is('{name}') + dd")


def test_a_shop_is_added_through_the_preview_and_then_paused(page, stack, shop):
    preview(page, f"{shop(Shop(clock=lambda: 0))}/collections/{CATEGORIES[0].slug}")
    expect(stat(page, "Detected type")).to_have_text("List")
    expect(stat(page, "Next page")).to_contain_text("page=2")
    expect(page.locator(".g-gallery li")).to_have_count(16)
    expect(page.locator(".g-gallery li b").first).to_have_text(re.compile(r"\d\.\d\d\sEUR"))
    page.locator(".g-gallery").scroll_into_view_if_needed()
    page.wait_for_function("document.querySelector('.g-gallery img').naturalWidth > 0")
    assert stack.sql("SELECT count(*) FROM sources_provider") == [(0,)]

    page.get_by_role("button", name="Add this shop").click()
    expect(page.locator("#shop")).to_be_visible()
    stack.sql("UPDATE sources_provider SET rate = 100")
    # The page is never reloaded: it follows the crawl by itself.
    expect(stat(page, "Complete")).to_have_text("1 of 1")
    expect(stat(page, "Products")).to_have_text(
        str(stack.sql("SELECT count(*) FROM ingestion_product")[0][0])
    )

    page.locator("#nav-sidebar").get_by_role("link", name="Sources").click()
    page.locator("#result_list tbody input[type=checkbox]").check()
    page.locator("select[name=action]").select_option("pause")
    page.locator("button[name=index]").click()
    expect(page.locator("#result_list .g-badge").first).to_have_text("Paused")
    assert stack.sql("SELECT status FROM sources_parsingsource") == [("paused",)]


def test_a_recipe_is_repaired_on_the_saved_page(page, stack, shop):
    visits = []

    def site(visit):
        visits.append(visit.path)
        return DemoReply(PRICE_LIST) if visit.path == "/mugs" else NOT_FOUND

    page.goto(f"{stack.url}/admin/sources/parsingsource/add/")
    page.get_by_label("Address").fill(f"{shop(site)}/mugs")
    page.get_by_label("Type").select_option("list")
    page.locator("form a", has_text="Recipe").click()
    page.locator("[name=recipe_item]").fill(".old-layout")
    page.locator("[name=_continue]").click()
    page.get_by_role("link", name="Repair the recipe").click()
    expect(stat(page, "Products")).to_have_text("0")

    fetched = visits.count("/mugs")
    page.locator("[name=recipe_item]").fill("li[[")
    expect(page.locator("#result")).to_contain_text("'item' is wrong")
    page.locator("[name=recipe_item]").fill("p.row")
    page.locator("[name=recipe_price]").fill("i::attr(data-amount)")
    expect(page.locator(".g-gallery li b").first).to_contain_text("1.25")
    assert visits.count("/mugs") == fetched

    page.get_by_role("button", name="Save the recipe").click()
    page.get_by_role("button", name="Run now").click()
    expect(stat(page, "Products")).to_have_text("4")
    assert stack.sql("SELECT min(price)::text FROM ingestion_product") == [("1.25",)]


def test_the_reason_for_a_block_is_two_clicks_from_home(page, stack, shop):
    stack.api.post("/api/v1/sources/", json={"url": shop(BlockingShop())}).raise_for_status()
    wait_until(lambda: stack.sql("SELECT 1 FROM crawling_snapshot"))
    # The dashboard was opened before the shop existed.
    page.get_by_role("link", name="See why").click()
    expect(page.locator(".g-notice")).to_contain_text(re.compile("blocking Gifty.*patience", re.DOTALL))
    page.get_by_role("link", name="Read the saved page").click()
    expect(page.locator("pre")).to_contain_text("<h1>Verify you are human</h1>")
