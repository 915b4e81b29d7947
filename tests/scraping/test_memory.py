"""A tree is a megabyte that the garbage collector cannot see, so no cycle may keep one."""

import gc

import pytest
from selectolax.lexbor import LexborHTMLParser

from scraping.extract import extract
from scraping.response import Response
from tests.scraping.lists.pages import SHOP, document, grid

PRODUCT = '<div><p class="price">£8.00</p><button>Add to cart</button></div>'


def trees():
    return sum(type(thing) is LexborHTMLParser for thing in gc.get_objects())


@pytest.mark.parametrize(
    ("content", "page_type"), [(PRODUCT, "product"), (PRODUCT, "auto"), (grid(), "list"), (grid(), "auto")]
)
def test_tree_is_freed_as_soon_as_its_page_is_read(content, page_type):
    gc.collect()
    gc.disable()
    try:
        before = trees()
        assert extract(Response(f"{SHOP}/p/mug", document(content).encode()), page_type, derive=True).products
        assert trees() == before
    finally:
        gc.enable()
