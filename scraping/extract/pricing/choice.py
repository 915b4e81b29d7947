"""Which of the amounts shown is the price, which the former price and which the unit price."""

from collections.abc import Sequence
from decimal import Decimal

from scraping.extract.evidence import CONVINCING, CREDIBLE
from scraping.extract.pricing.amounts import ShownAmount
from scraping.item import UnitPrice
from scraping.pack_sizes import price_per

_HIGHEST_TAX = Decimal("1.3")
# A bare amount below this share of its neighbour is an instalment or a charge, not a reduced price.
_DEEPEST_UNMARKED_CUT = Decimal("0.2")
_DEEPEST_CUT = Decimal("0.05")


def price_to_pay(amounts: Sequence[ShownAmount]) -> ShownAmount | None:
    """The likeliest amount, or its neighbour if that is the reduced one or the one with tax."""
    payable = sorted((a for a in amounts if a.is_payable and a.score >= CREDIBLE), key=lambda a: -a.score)
    if not payable:
        return _without_conditions(amounts)
    best = payable[0]
    close = (amount for amount in payable if amount.kind == best.kind and amount.score > best.score - 1)
    if best.score < CONVINCING and len({a.value for a in close if not a.is_beside(best)} - {best.value}) > 1:
        return None
    beside = [amount for amount in amounts if amount.is_payable and amount.is_beside(best)]
    return next((other for other in beside if _replaces(other, best, amounts)), best)


def _without_conditions(amounts: Sequence[ShownAmount]) -> ShownAmount | None:
    """A price that is struck out only for members is still what everyone else pays."""
    offers = [amount for amount in amounts if amount.kind == "conditional"]
    struck = (amount for amount in amounts if amount.kind == "former" and amount.score >= CREDIBLE)
    return next((a for a in struck if any(o.is_beside(a) and o.value < a.value for o in offers)), None)


def _replaces(other: ShownAmount, best: ShownAmount, amounts: Sequence[ShownAmount]) -> bool:
    if best.is_called("from") and other.kind in ("plain", "current") and not other.is_called("from"):
        is_in_range = any(a.is_called("range_end") and a.value >= other.value for a in amounts)
        if other.is_chosen or (is_in_range and other.has("named_price") and not other.has("hidden")):
            return other.value > best.value
    is_apart = other.has("hidden", "in_title", "same_on_other_cards", "by_other_product")
    if (
        is_apart
        or other.score < CREDIBLE
        or not _is_same_money(other, best)
        or other.is_called("second_hand")
    ):
        return False
    if other.kind not in ("plain", "current", "regular") or other.is_chosen is not best.is_chosen:
        return False
    if best.kind == "net" or (other.is_called("gross") and not best.is_called("gross")):
        return best.value < other.value <= best.value * _HIGHEST_TAX
    loses_tax = best.is_called("gross") and not other.is_called("gross")
    if loses_tax or not best.value * _DEEPEST_CUT < other.value < best.value:
        return False
    if (best.kind, other.kind) in (
        ("regular", "current"),
        ("plain", "current"),
        ("former", "plain"),
        ("former", "current"),
    ):
        return True
    if (best.kind, other.kind) == ("regular", "plain"):
        return other.is_bare
    return best.kind == other.kind and not best.has("stated_in_data") and _are_pair(best, other, amounts)


def _are_pair(higher: ShownAmount, lower: ShownAmount, amounts: Sequence[ShownAmount]) -> bool:
    """Two bare amounts side by side: a style sheet strikes the higher one out."""
    starts_range = lower.is_called("from") and any(amount.is_called("range_end") for amount in amounts)
    if _stand_apart(higher, lower) or (starts_range and not higher.is_called("from")):
        return False
    first, last = sorted((higher.sighting.index, lower.sighting.index))
    between = {a.value for a in amounts if first < a.sighting.index < last and a.is_payable}
    between -= {higher.value, lower.value}
    adjacent = last - first <= 4 and abs(higher.line - lower.line) <= 2 and not between
    is_cut = higher.value * _DEEPEST_UNMARKED_CUT < lower.value < higher.value or _percentage_fits(
        higher, lower
    )
    is_ranked_alike = abs(higher.score - lower.score) < 3.5 and higher.is_chosen is lower.is_chosen
    # In "€22.68 €5.00 €17.68" the smaller of the two that add up is the saving.
    is_saving = any(
        a.value + lower.value == higher.value and a.value > lower.value for a in amounts if a.is_payable
    )
    are_bare = higher.is_bare and lower.sighting.other_words <= higher.sighting.other_words
    return adjacent and is_cut and is_ranked_alike and are_bare and not is_saving


def _stand_apart(higher: ShownAmount, lower: ShownAmount) -> bool:
    """In two cells of a table, on two sides of the heading, or with the lower under a label of its own."""
    cells = {one.sighting.element.block() for one in (higher, lower)}
    return (
        (len(cells) == 2 and all(cell.tag == "td" for cell in cells))
        or (lower.is_one_of_several and lower.sighting.index > higher.sighting.index)
        or higher.has("above_heading") != lower.has("above_heading")
        or (lower.sighting.index > higher.sighting.index and lower.sighting.other_words_nearby > 2)
    )


def _percentage_fits(higher: ShownAmount, lower: ShownAmount) -> bool:
    around = higher.sighting.element.common_ancestor(lower.sighting.element)
    text = (around.parent or around).node.text() if not around.is_frame else ""
    return f"{round(100 - 100 * lower.value / higher.value)}%" in text.replace(" ", "")


def _is_same_money(one: ShownAmount, other: ShownAmount) -> bool:
    """`one` may go without the sign that `other` has, if its cents or its markup show it to be money."""
    if other.sign and not one.sign:
        return one.kind != "plain" or one.value.as_tuple().exponent == -2
    return one.sign == other.sign or not (one.sign.strip(",-") and other.sign.strip(",-"))


def former_price(amounts: Sequence[ShownAmount], price: ShownAmount) -> ShownAmount | None:
    """A higher amount beside the price that is struck out, called the regular price, or its bare twin."""
    higher = [
        amount
        for amount in amounts
        if amount.is_beside(price)
        and price.value < amount.value < price.value / _DEEPEST_CUT
        and _is_same_money(amount, price)
        and amount.is_chosen in (None, price.is_chosen)
        and not (amount.is_called("net") and not price.is_called("net"))
        and not amount.has("hidden", "by_other_product", "in_title")
    ]
    marked = (amount for kind in ("former", "regular") for amount in higher if amount.kind == kind)
    plain = (
        amount for amount in higher if amount.kind in ("plain", price.kind) and not amount.is_called("gross")
    )
    return next(marked, None) or next((a for a in plain if _are_pair(a, price, amounts)), None)


def unit_price(amounts: Sequence[ShownAmount], price: ShownAmount) -> UnitPrice | None:
    beside = (amount for amount in amounts if amount.kind == "per_measure" and amount.is_beside(price))
    return next(
        filter(None, (price_per(a.value, a.sighting.measure or a.sighting.after) for a in beside)), None
    )
