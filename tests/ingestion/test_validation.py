from decimal import Decimal

import pytest
from django.utils import timezone

from ingestion.readings import Observation, read
from ingestion.text import fold
from sources.models import ParsingSource, Provider

MUG = {"url": "/p/mug", "title": "Mug", "price": "8"}


def outcome(given, default_currency=""):
    """The cleaned item, or the reason it was rejected."""
    provider = Provider(key="shop.example", default_currency=default_currency)
    source = ParsingSource(url="https://shop.example/mugs", provider=provider)
    readings, rejections = read(source, [Observation([given], "list", timezone.now())])
    return rejections[0].reason if rejections else readings[0].facts


@pytest.mark.parametrize(
    ("given", "price", "currency"),
    [
        (8, "8.00", None),
        (8.0, "8.00", None),
        (0, "0.00", None),
        (19.989999999999998, "19.99", None),
        (Decimal("1E+3"), "1000.00", None),
        (Decimal("99.999999"), "100.00", None),
        (Decimal("8.099999"), "8.10", None),
        ("-0", "0.00", None),
        ("1.125", "1.125", None),
        (" 8.5000 ", "8.50", None),
        ("1.299,00 €", "1299.00", "EUR"),
        ("£1,299.50", "1299.50", "GBP"),
        ("1&nbsp;299 ₽", "1299.00", "RUB"),
        ("1 299,- Kč", "1299.00", "CZK"),
        ("", "None", None),
    ],
)
def test_price_is_read_from_a_number_or_shop_text(given, price, currency):
    facts = outcome({**MUG, "price": given})

    assert (str(facts.price), facts.currency) == (price, currency)


def test_providers_currency_settles_a_shared_sign():
    assert outcome({**MUG, "price": "$8"}, "CAD").currency == "CAD"
    assert outcome({**MUG, "price": "8 €"}, "CAD").currency == "EUR"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("price", bad) for bad in (-1, "-5.00", "−5 €", "-$5", "$-5", float("nan"), "NaN", float("inf"))),
        *(("price", bad) for bad in (1e30, "1e999999999", "9" * 400, True, [8], "ask us")),
        *(("url", bad) for bad in (None, " ", 7, "not a url", "#", "javascript:x()", "/a\0", "/\ud800")),
        ("url", "/" + "x" * 3000),
        ("title", ["Mug"]),
        ("currency", "shells"),
        ("external_id", "x" * 201),
        ("specs", "big"),
        ("observed_at", "yesterday"),
        ("observed_at", "2999-01-01T00:00:00Z"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_rejection_names_the_field(field, value):
    assert outcome({**MUG, field: value}).startswith(f"{field}: ")


@pytest.mark.parametrize("given", [None, "mug", [], {}, {"url": "/p/mug", "title": " "}])
def test_item_that_says_nothing_is_rejected(given):
    assert isinstance(outcome(given), str)


@pytest.mark.parametrize(
    ("field", "given", "stored"),
    [
        ("url", "../p/mug?utm_source=x#top", "https://shop.example/p/mug"),
        ("image_url", "//cdn.example/a b.jpg", "https://cdn.example/a%20b.jpg"),
        ("image_url", "javascript:alert(1)", None),
        ("title", " Salt &amp;amp;\n Pepper&nbsp;&#8482; ", "Salt & Pepper ™"),
        ("title", "R&D&copy mug <XL>", "R&D&copy mug <XL>"),
        ("title", "M\0u\ud800g", "Mug"),
        ("title", "x" * 100_000, "x" * 1000),
        ("external_id", 0, "0"),
        ("currency", "eur", "EUR"),
        ("currency", "€", "EUR"),
        ("availability", "https://schema.org/OutOfStock", "out_of_stock"),
        ("availability", True, "in_stock"),
        ("gtin", "4006381-333931", "4006381333931"),
        ("old_price", "-3", None),
        ("rating", "4,5", 4.5),
        ("rating", float("nan"), None),
        ("review_count", "12", 12),
        ("review_count", 10**30, None),
        ("specs", {"Size\0": 3, "Colour": ["red", "blue"], "": "x"}, {"Size": "3", "Colour": "red, blue"}),
        ("description", '<p onclick="x()">Hi<script>x()</script><img src=x onerror=x()></p>', "<p>Hi</p>"),
        ("description", "<div>One</div><div>two</div>", "One two"),
        ("description", "Salt &amp; pepper", "Salt & pepper"),
        ("description", "&lt;script&gt;x()&lt;/script&gt;", "&lt;script&gt;x()&lt;/script&gt;"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_field_is_cleaned(field, given, stored):
    assert getattr(outcome({**MUG, field: given}), field) == stored


def test_script_link_in_a_description_loses_its_target():
    assert "javascript" not in outcome({**MUG, "description": '<a href="javascript:x()">a</a>'}).description


@pytest.mark.parametrize(
    ("text", "folded"), [("Café CRÈME", "cafe creme"), ("ЁЛКА", "елка"), ("Łódź ß", "lodz ss")]
)
def test_search_text_has_no_case_and_no_accents(text, folded):
    assert fold(text) == folded
