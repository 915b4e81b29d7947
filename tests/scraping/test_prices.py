from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from scraping.prices import MAX_PRICE, find_currency, parse_price, parse_stated_price

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("$1,299.50", "1299.50"),
        ("1.299,50 €", "1299.50"),
        ("1.299 €", "1299"),
        ("$ 12.990", "12990"),
        ("Rp1.250.000", "1250000"),
        ("12\u00a0490 руб.", "12490"),
        ("1\u202f234,5 zł", "1234.5"),
        ("CHF 1’299.–", "1299"),
        ("€ 43,-", "43"),
        ("1 299:-", "1299"),
        ("₹1,23,456.50", "123456.50"),
        ("Rs.499", "499"),
        ("$.99", "0.99"),
        ("0,125 €", "0.125"),
        ("KD 12.500", "12.500"),
        ("￥１，２８０", "1280"),
        ("١٢٣٫٥٠ ر.س", "123.50"),
        ("19€99", "19.99"),
        ("1 299€95", "1299.95"),
        ("€ 43 95", "43.95"),
        ("43, 95 €", "43.95"),
        ("$19⁹⁹", "19.99"),
        ("10 - 20 €", "10"),
        ("$10.50–$20", "10.50"),
        ("от 500 до 900 ₽", "500"),
        ("Pack of 2 - 20 €", "20"),
        ("Save 20% now: $19.99", "19.99"),
        ("2 $5.00", "5.00"),
        ("20 € 30 €", "20"),
        ("8.5", "8.5"),
    ],
)
def test_price_is_read_in_each_spelling(text, price):
    assert parse_price(text) == Decimal(price)


@pytest.mark.parametrize("text", ["", "Call us", "0,00 €", "15 %", "-5 €", "24.12.2025", "9" * 40])
def test_text_without_a_price_gives_none(text):
    assert parse_price(text) is None


def test_three_digits_after_a_dot_are_decimals_only_where_the_money_has_them():
    assert parse_price("1.250", currency="BHD") == Decimal("1.25")
    assert parse_price("$1.250", currency="USD", language="en") == Decimal("1.25")
    assert parse_price("$1.250", currency="CLP", language="en") == 1250


@pytest.mark.parametrize(
    ("value", "currency", "price"),
    [
        (19.989999999, "EUR", Decimal("19.99")),
        ("19.900", "EUR", Decimal("19.90")),
        ("19.900", "CLP", Decimal(19900)),
        ("19900.000", "CLP", Decimal(19900)),
        ("0.0125", "USD", Decimal("0.0125")),
        ("1.299,00", "EUR", Decimal(1299)),
        (True, None, None),
        (-5, None, None),
        (float("nan"), None, None),
        ({"amount": 5}, None, None),
    ],
)
def test_stated_price_follows_the_rules_of_markup(value, currency, price):
    assert parse_stated_price(value, currency=currency) == price


@pytest.mark.parametrize(
    ("text", "language", "host", "code"),
    [
        ("$5", "en", "shop.example", "USD"),
        ("$5", "es-MX", "shop.example", "MXN"),
        ("$5", "en-US", "shop.com.au", "AUD"),
        ("$5", "es", "tienda.cl", "CLP"),
        ("$5", "es", "tienda.example", None),
        ("$5", "en", "startup.co", "USD"),
        ("$5", "es", "tienda.com.co", "COP"),
        ("$5", "de", "laden.de", "USD"),
        ("$20 CAD", "en", "shop.example", "CAD"),
        ("US$ 5", "es", "tienda.cl", "USD"),
        ("R$ 5", None, "", "BRL"),
        ("99 kr", "nb", "", "NOK"),
        ("99 kr.", "en", "butik.dk", "DKK"),
        ("99 руб.", "ru", "lavka.by", "BYN"),
        ("¥99", "zh", "", "CNY"),
        ("R 199", "en", "shop.co.za", "ZAR"),
        ("R 199", "en", "shop.example", None),
        ("RUR", None, "", "RUB"),
        ("Try 2 for less", "en", "", None),
    ],
)
def test_currency_is_settled_by_language_and_host(text, language, host, code):
    assert find_currency(text, language=language, host=host) == code


LOCALES = {
    "en_US": "USD", "en_GB": "GBP", "en_IN": "INR", "de_DE": "EUR", "de_CH": "CHF", "fr_FR": "EUR",
    "fr_CA": "CAD", "es_MX": "MXN", "es_AR": "ARS", "es_CL": "CLP", "pt_BR": "BRL", "ru_RU": "RUB",
    "pl_PL": "PLN", "nl_NL": "EUR", "it_IT": "EUR", "sv_SE": "SEK", "cs_CZ": "CZK", "tr_TR": "TRY",
    "ja_JP": "JPY", "ko_KR": "KRW", "vi_VN": "VND", "uk_UA": "UAH", "he_IL": "ILS", "en_ZA": "ZAR",
}  # fmt: skip


@seeded
@given(st.sampled_from(sorted(LOCALES)), st.integers(1, 10**9))
def test_any_amount_written_for_a_locale_is_read_back(locale, minor_units):
    currency, language = LOCALES[locale], locale.replace("_", "-")
    amount = Decimal(minor_units).scaleb(0 if currency in ("CLP", "JPY", "KRW", "VND") else -2)
    text = format_currency(amount, currency, locale=locale)
    assert parse_price(text) == amount
    assert find_currency(text, language=language) == currency


@seeded
@given(st.text() | st.text("0123456789.,' €$%-⁹²٣kr"))
def test_any_text_gives_a_sound_price_or_none(text):
    for price in (parse_price(text), parse_stated_price(text, currency="CLP")):
        assert price is None or 0 < price < MAX_PRICE
    assert len(find_currency(text) or "EUR") == 3
