"""Weighing the prices that a page states against those it shows."""

import re
from decimal import Decimal

from scraping import currencies, urls
from scraping.extract.page import Page
from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.extract.product.shown_prices import CONVINCING, CREDIBLE, ShownPrice, former_price, price_to_pay
from scraping.prices import find_currency, parse_stated_price

# Markup in cents, or with a thousands dot taken for a decimal point.
_WRONG_SCALES = (Decimal("0.01"), Decimal(1000), Decimal(100))
_PRICE_HOLDERS = '[data-price], [data-product-price], input[type="hidden"][name="price" i]'
_WITH_CENTS = re.compile(r"\d+\.\d\d")


def settle_price(draft: Draft, claims: list[Claim], shown: list[ShownPrice], page: Page) -> None:
    priced = [claim for claim in claims if claim.item.price]
    seen = price_to_pay(shown)
    winner = _credited(priced, shown, seen)
    if winner:
        draft.take([winner], "price")
    elif seen:
        draft.set("price", seen.value, VISIBLE)
    elif not any(price.score >= CREDIBLE for price in shown):
        draft.set("price", _in_attribute(page), "data attribute")
    if price := draft.item.price:
        agreeing = [claim for claim in priced if claim.item.price == price]
        draft.take([claim for claim in agreeing if (claim.item.old_price or 0) > price], "old_price")
        draft.offer("old_price", former_price(shown, price), VISIBLE)
        _settle_currency(draft, agreeing, claims, shown, page)
    else:
        draft.take(claims, "currency")


def _in_attribute(page: Page) -> Decimal | None:
    """The price that a script is to show, if the page holds only one. A whole number could be cents."""
    holders = (node.attributes for node in page.tree.css(_PRICE_HOLDERS))
    values = {
        one.get("data-price") or one.get("data-product-price") or one.get("value") or "" for one in holders
    }
    value = values.pop() if len(values) == 1 else ""
    return parse_stated_price(value) if _WITH_CENTS.fullmatch(value) else None


def _credited(priced: list[Claim], shown: list[ShownPrice], seen: ShownPrice | None) -> Claim | None:
    """The claim to believe, or None where the visible price is the better evidence."""
    if not priced:
        return None
    first = priced[0]
    stated = first.item.price or Decimal(0)
    if seen is None or seen.value == stated:
        return first
    sightings = [price for price in shown if price.value == stated]
    beside = [price for price in sightings if price.is_beside(seen)]
    if any(round(seen.value / scale, 2) == stated for scale in _WRONG_SCALES) and not sightings:
        return None
    if first.for_variant and any(variant.price == seen.value for variant in first.item.variants):
        # The server drew its default variant, and leaves the named one to a script.
        return first
    if any(
        price.kind in ("plain", "current") and price.score > max(CREDIBLE, seen.score - 3)
        for price in sightings
    ):
        reduced = seen.kind == "current" and seen.value < stated and all(p.kind == "plain" for p in beside)
        if not (beside and reduced and seen.score >= CONVINCING):
            return first
    if second := next((claim for claim in priced if claim.item.price == seen.value), None):
        return second
    if beside:
        return None if _is_outranked(beside, seen) else first
    return None if not sightings and _is_outdated(first, seen) else first


def _is_outranked(beside: list[ShownPrice], seen: ShownPrice) -> bool:
    """The page shows the stated amount too, but as the former price, the net one or a part payment."""
    stated = beside[0].value
    if any(price.kind in ("net", "other") for price in beside):
        return seen.score >= CONVINCING and seen.kind != "net"
    return seen.value < stated and seen.kind != "net"


def _is_outdated(claim: Claim, seen: ShownPrice) -> bool:
    """The stated amount is nowhere on the page, which plainly shows a comparable one."""
    stated, currency = claim.item.price or Decimal(0), claim.item.currency
    same_money = currency is None or currency in currencies.currencies_of(seen.sign)
    is_variant = any(variant.price == seen.value for variant in claim.item.variants)
    comparable = is_variant or stated / 2 <= seen.value <= stated * 2
    rounded = abs(seen.value - stated) < 1 and seen.value == seen.value.to_integral_value()
    return seen.score >= CONVINCING and seen.kind != "net" and same_money and comparable and not rounded


def _settle_currency(
    draft: Draft, agreeing: list[Claim], claims: list[Claim], shown: list[ShownPrice], page: Page
) -> None:
    host = urls.site_host(page.url)
    sighting = next((price for price in shown if price.value == draft.item.price and price.sign), None)
    possible = currencies.currencies_of(sighting.sign) if sighting else []
    # Themes ship with USD in their markup, so a stated currency must fit the sign on the page.
    draft.take([c for c in [*agreeing, *claims] if not possible or c.item.currency in possible], "currency")
    if sighting:
        currency = find_currency(sighting.line.text, language=page.language, host=host)
        local = currencies.resolve_sign(sighting.sign, page.language, host)
        draft.offer("currency", currency if currency in possible else local, VISIBLE)
    elif sign := next((price.sign for price in shown if price.sign), None):
        draft.offer("currency", currencies.resolve_sign(sign, page.language, host), VISIBLE)
