"""Weighing the prices that a page states against those it shows."""

import re
from decimal import Decimal

from scraping import currencies
from scraping.extract.evidence import CONVINCING, CREDIBLE
from scraping.extract.page import Page
from scraping.extract.pricing.amounts import ShownAmount
from scraping.extract.pricing.choice import former_price, price_to_pay, unit_price
from scraping.extract.product.claims import VISIBLE, Claim, Draft
from scraping.prices import parse_stated_price

# Markup in cents, or with a thousands dot taken for a decimal point.
_WRONG_SCALES = (Decimal("0.01"), Decimal(1000), Decimal(100))
_PRICE_HOLDERS = '[data-price], [data-product-price], input[type="hidden"][name="price" i]'
_WITH_CENTS = re.compile(r"\d+\.\d\d")


def settle_price(draft: Draft, claims: list[Claim], shown: list[ShownAmount], page: Page) -> None:
    priced = [claim for claim in claims if claim.item.price]
    seen = price_to_pay(shown)
    winner = _credited(priced, shown, seen)
    if winner:
        draft.take([winner], "price")
    elif seen:
        draft.set("price", seen.value, VISIBLE)
    elif not any(price.score >= CREDIBLE for price in shown):
        draft.set("price", _in_attribute(page), "data attribute")
    if not (price := draft.item.price):
        draft.take(claims, "currency")
        return
    agreeing = [claim for claim in priced if claim.item.price == price]
    draft.take([claim for claim in agreeing if (claim.item.old_price or 0) > price], "old_price")
    draft.take(agreeing, "unit_price")
    sightings = sorted(
        (amount for amount in shown if amount.value == price), key=lambda amount: -amount.score
    )
    # Further away, the same amount may be another offer's, with a former price of its own.
    for sighting in (amount for amount in sightings[:3] if amount.score > sightings[0].score - 1):
        former = former_price(shown, sighting)
        draft.offer("old_price", former and former.value, VISIBLE)
        draft.offer("unit_price", unit_price(shown, sighting), VISIBLE)
    _settle_currency(draft, [*agreeing, *claims], sightings, shown, page)


def _in_attribute(page: Page) -> Decimal | None:
    """The price that a script is to show, if the page holds only one. A whole number could be cents."""
    holders = (node.attributes for node in page.tree.css(_PRICE_HOLDERS))
    values = {
        one.get("data-price") or one.get("data-product-price") or one.get("value") or "" for one in holders
    }
    value = values.pop() if len(values) == 1 else ""
    return parse_stated_price(value) if _WITH_CENTS.fullmatch(value) else None


def _credited(priced: list[Claim], shown: list[ShownAmount], seen: ShownAmount | None) -> Claim | None:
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
    if not first.for_variant and _is_displaced(sightings, seen, shown):
        return next((claim for claim in priced if claim.item.price == seen.value), None)
    if _is_converted(first, seen, shown):
        return None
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
    return None if not sightings and _is_outdated(first, seen, shown) else first


def _is_displaced(sightings: list[ShownAmount], seen: ShownAmount, shown: list[ShownAmount]) -> bool:
    """The page leads with one price, and shows the stated one only as another size's, offer's or day's."""
    if seen.is_chosen and seen.score >= CONVINCING:
        return not any(one.is_chosen is None and one.score > seen.score for one in sightings)
    leads = seen.is_chosen or (seen.score >= CONVINCING - 1 and not seen.is_one_of_several and seen.is_sure)
    former = former_price(shown, seen)
    return bool(leads and sightings and seen.kind != "net") and all(
        one.is_one_of_several
        or one.kind == "conditional"
        or (one is former and abs(one.line - seen.line) < 2)
        for one in sightings
    )


def _is_converted(claim: Claim, seen: ShownAmount, shown: list[ShownAmount]) -> bool:
    """The markup keeps the shop's base currency, and the page leads with the shopper's."""
    possible = currencies.currencies_of(seen.sign)
    sighted = [amount for amount in shown if amount.value == claim.item.price]
    # Where the page shows no other money at all, there is nothing to mistake its price for.
    enough = CONVINCING if any(amount.sign not in ("", seen.sign) for amount in shown) else CREDIBLE + 1
    if not possible or seen.score < enough or any(amount.score >= seen.score for amount in sighted):
        return False
    # A currency switcher may change the markup's code and leave its amount, which the page's signs give away.
    signed = {code for amount in sighted for code in currencies.currencies_of(amount.sign)}
    is_foreign = claim.item.currency not in (None, *possible) or (
        bool(signed) and signed.isdisjoint(possible)
    )
    return is_foreign or (
        len(possible) > 1 and any(c in seen.sighting.after for c in possible if c != claim.item.currency)
    )


def _is_outranked(beside: list[ShownAmount], seen: ShownAmount) -> bool:
    """The page shows the stated amount too, but as the former price, the net one or a part payment."""
    stated = beside[0].value
    if any(price.kind in ("net", "other", "conditional", "per_measure") for price in beside):
        is_certain = all(price.is_sure for price in beside) and seen.is_bare
        return (is_certain or seen.score >= CONVINCING) and seen.kind != "net"
    return seen.value < stated and seen.kind != "net"


def _is_outdated(claim: Claim, seen: ShownAmount, shown: list[ShownAmount]) -> bool:
    """The stated amount is nowhere on the page, which plainly shows a comparable one."""
    stated, currency = claim.item.price or Decimal(0), claim.item.currency
    same_money = currency is None or currency in currencies.currencies_of(seen.sign)
    is_variant = any(variant.price == seen.value for variant in claim.item.variants)
    # Markup's lowest offer may be a sample or a used one, far below the price that the page leads with.
    highest = stated * (10 if seen.has("named_price") and seen.score >= CONVINCING + 2 else 2)
    comparable = is_variant or (stated / 2 <= seen.value <= highest and not _heads_a_menu(seen, shown))
    rounded = abs(seen.value - stated) < 1 and seen.value == seen.value.to_integral_value()
    return seen.score >= CONVINCING and seen.kind != "net" and same_money and comparable and not rounded


def _heads_a_menu(seen: ShownAmount, shown: list[ShownAmount]) -> bool:
    """It is only the first of several packs or flavours, each with its price, of which none is chosen."""
    alike = [
        amount
        for amount in shown
        if amount.kind == seen.kind and amount.score >= CONVINCING and _setting(amount) == _setting(seen)
    ]
    return not seen.is_chosen and any(
        one.value != seen.value and abs(one.line - seen.line) > 1 for one in alike
    )


def _setting(amount: ShownAmount) -> list[tuple[str, str | None]]:
    return [
        (outer.tag, outer.node.attributes.get("class")) for outer in amount.sighting.element.lineage()[:2]
    ]


def _settle_currency(
    draft: Draft, claims: list[Claim], sightings: list[ShownAmount], shown: list[ShownAmount], page: Page
) -> None:
    signed = next((amount for amount in sightings if amount.sign), None)
    possible = page.currencies.possible(signed.sign) if signed else []
    possible = [code for code in possible if signed and code in signed.sighting.after] or possible
    # Themes ship with USD in their markup, so a stated currency must fit the sign on the page.
    draft.take([claim for claim in claims if not possible or claim.item.currency in possible], "currency")
    if draft.lacks("currency"):
        signed = signed or next((amount for amount in shown if amount.sign), None)
        sign, after = (signed.sign, signed.sighting.after) if signed else ("", "")
        draft.set("currency", page.currencies.meaning(sign, after), VISIBLE)
