from functools import partial

import pytest

from scraping.extract import extract
from scraping.extract.later_pages import LaterPages
from scraping.response import Response
from tests.scraping.lists.pages import SHOP, document, grid

LINKS = "".join(f'<li><a href="/c/department-{n}">Department {n}</a></li>' for n in range(100))
BIG_MENU = f"<nav><ul>{LINKS}</ul><nav><a href='/help'>Help</a></nav></nav>"
read_list = partial(extract, type="list")


def page(number, *, menu=BIG_MENU, content=None, onward=True, encoding="utf-8"):
    goods = [(f"mug-{number}-{n}", f"Crème mug {number}.{n}", f"{10 + n}.50") for n in range(20)]
    link = f'<a rel="next" href="/pottery?page={number + 1}">Next</a>' if onward else ""
    html = document((grid(goods=goods) if content is None else content) + link)
    return Response(f"{SHOP}/pottery?page={number}", html.replace("<main>", f"{menu}<main>").encode(encoding))


def taught(first):
    later = LaterPages()
    assert later.learn(first, read_list) == read_list(first)
    return later


def parsed_bodies(later, response):
    bodies = []

    def watched(response, **options):
        bodies.append(response.body)
        return read_list(response, **options)

    assert later.read(response, watched) == read_list(response)
    return bodies


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_repeated_menu_is_not_parsed_and_the_result_is_the_same(encoding):
    [body] = parsed_bodies(taught(page(2, encoding=encoding)), page(3, encoding=encoding))
    assert b"Department" not in body
    assert b"mug-3-19" in body


def test_menu_that_differs_in_one_byte_is_parsed():
    changed = page(3, menu=BIG_MENU.replace("Department 99", "Department 90"))
    assert parsed_bodies(taught(page(2)), changed) == [changed.body]


@pytest.mark.parametrize("ending", [{"onward": False}, {"content": "<p>Nothing here.</p>"}])
def test_page_that_could_end_the_crawl_is_read_whole(ending):
    last = page(3, **ending)
    assert parsed_bodies(taught(page(2)), last)[-1] == last.body


def test_menu_that_holds_the_next_link_is_kept():
    menu = f'<nav>{LINKS}<a rel="next" href="/pottery?page=3">Next</a></nav>'
    later = taught(page(2, menu=menu, onward=False))
    assert later.selectors
    assert later.menus == ()


def test_new_layout_is_learned_anew():
    later = taught(page(2))
    old = later.selectors
    redesigned = page(3, menu="")
    redesigned.body = redesigned.body.replace(b'class="products"', b'class="tiles"')
    assert len(later.learn(redesigned, read_list).products) == 20
    assert later.selectors not in (old, None)
    assert later.menus == ()


def test_outline_suffices_for_a_grid_with_a_next_link_but_not_for_the_last_page():
    later = taught(page(2))
    assert later.rests_on_outline(read_list(page(3)))
    assert not later.rests_on_outline(read_list(page(3, onward=False)))


@pytest.mark.parametrize(
    "way_on",
    [
        '<script>var list = {"nextUrl":"/pottery?page=3"}</script>',
        '<form action="/pottery"><input type="hidden" name="page" value="3"><button>Go</button></form>',
    ],
)
def test_outline_does_not_suffice_where_the_next_page_is_named_outside_it(way_on):
    second = page(2, menu=way_on, onward=False)
    assert read_list(second).next_url == f"{SHOP}/pottery?page=3"
    assert not taught(second).rests_on_outline(read_list(second))
