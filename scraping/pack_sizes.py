"""How many pieces a price buys and what one unit costs, from a title such as "Cola 6 x 330 ml"."""

import re
from decimal import Decimal

from scraping.item import UnitPrice

MAX_TITLE = 500

# Each spelling's unit, and how much of that unit it is.
_MEASURES = {
    spelling: (unit, Decimal(size))
    for unit, size, spellings in (
        ("kg", "1", "kg kgs kilo kilos кг"),
        ("kg", "0.001", "g gr gram grams gramm gramos г гр"),
        ("kg", "0.45359237", "lb lbs"),
        ("kg", "0.028349523", "oz"),
        ("l", "1", "l lt ltr litre litres liter liters litro litros л"),
        ("l", "0.01", "cl"),
        ("l", "0.001", "ml мл"),
        ("l", "0.02957353", "floz"),
        ("m", "1", "m metre meter м"),
        ("m2", "1", "m2 m² sqm qm м2 м²"),
        ("item", "1", "each ea count ct piece pc unit stück stk pièce unidad ud szt шт stuk"),
    )
    for spelling in spellings.split()
}
_NUMBER = r"\d{1,5}(?:[.,]\d{1,3})?"
_UNIT = r"fl\.? ?oz|[^\W\d]{1,7}[2²]?"
_MEASURE = re.compile(rf"(?<![\w.,/–-])({_NUMBER}) ?({_UNIT})(?![\w/])")
_PER_MEASURE = re.compile(rf"(?<![\w.,])(?:({_NUMBER}) ?)?({_UNIT})(?!\w)")
_PIECES = (
    r"pack|pk|count|ct|pcs|pieces|er[ -]?(?:pack|set)|stück|stk|pièces|unidades|uds|pezzi|pz|stuks"
    r"|szt|sztuk|шт|rolls|bags|capsules|pods|tablets|cans|bottles|sachets|pairs"
)
_PACK = re.compile(
    rf"(?<![\w.,/#])(\d{{1,4}})[ -]?(?:{_PIECES})\b"
    r"|\b(?:pack|set|box|case|lot|paquete|caja|confezione|kit) (?:of|de|da|com|van) (\d{1,4})\b(?![.,]\d)"
)
# A quick first test, which most titles fail.
_QUANTITY = re.compile(
    rf"\d[ -]?(?:fl|(?:{_PIECES}|{'|'.join(_MEASURES)})(?![^\W\dx×х]))|(?:of|de|da|com|van) \d"
)
_TIMES = re.compile(r"(?<![\w.,])(?<!\d [x×] )(\d{1,3}) ?[x×х] ?(?=\d)")
_TIMES_AFTER = re.compile(r" ?[x×х] ?(\d{1,3})(?![\w.,]| [x×])")
# With these words a measure is not the amount sold: "max 120 kg", "puzzle, 1000 pieces".
_NOT_CONTENTS = re.compile(
    r"\b(?:max|up to|bis|capacity|load|puzzle|jigsaw|[345]g (?:lte|wi-?fi))\b|\d ?[gt]b\b"
)


def pack_size_in(title: str) -> int | None:
    text = title[:MAX_TITLE].lower()
    if not _QUANTITY.search(text) or _NOT_CONTENTS.search(text):
        return None
    counts = {int(match[1] or match[2]) for match in _PACK.finditer(text)}
    counts |= {count for _, _, count in _contents(title) if count}
    return counts.pop() or None if len(counts) == 1 else None


def unit_price_in(title: str, price: Decimal | None) -> UnitPrice | None:
    """The price of a kilogram, a litre or one piece. None where the title leaves the amount in doubt."""
    text = title[:MAX_TITLE].lower()
    if not (price and _QUANTITY.search(text)) or _NOT_CONTENTS.search(text):
        return None
    contents, pieces = _contents(title), pack_size_in(title)
    if not contents:
        return _unit_price(price, Decimal(pieces), "item") if pieces else None
    size, unit, count = contents[0]
    # "12 oz (340 g)" says one thing twice.
    if any(other != unit or abs(amount / size - 1) > Decimal("0.05") for amount, other, _ in contents):
        return None
    # "80 bags 250 g" weighs 250 g in all, and "6 pack 330 ml" holds 330 ml a can.
    if pieces and not count:
        return _unit_price(price, Decimal(pieces), "item")
    return _unit_price(price, size * (count or 1), unit)


def price_per(amount: Decimal, measure: str) -> UnitPrice | None:
    """The unit price that a shop states as `amount` for a `measure` such as "100 g" or "per litre"."""
    for number, spelling in _PER_MEASURE.findall(measure[:40].lower())[:3]:
        if known := _MEASURES.get(re.sub(r"[. ]", "", spelling)):
            return _unit_price(amount, _decimal(number or "1") * known[1], known[0])
    return None


def _contents(title: str) -> list[tuple[Decimal, str, int | None]]:
    """Each weight or volume in the title, with its unit and the number that multiplies it."""
    # A capital G is a generation of mobile network.
    text = re.sub(r"\b[2-6]G\b", "", title[:MAX_TITLE])
    text = _TIMES.sub(r"\1 × ", text.lower())
    found = []
    for match in _MEASURE.finditer(text):
        unit, size = _MEASURES.get(re.sub(r"[. ]", "", match[2]), ("", Decimal(0)))
        if unit in ("kg", "l") and (amount := _decimal(match[1], is_small=size < Decimal("0.01")) * size):
            times = re.search(r"(\d+) × $", text[: match.start()]) or _TIMES_AFTER.match(text, match.end())
            found.append((amount, unit, int(times[1]) if times else None))
    return found


def _decimal(number: str, *, is_small: bool = False) -> Decimal:
    """Of a small unit, "1.000 g" is a thousand; of a large one, "1.000 kg" is one."""
    if is_small and re.fullmatch(r"[1-9]\d?[.,]\d{3}", number):
        return Decimal(re.sub(r"\D", "", number))
    return Decimal(number.replace(",", "."))


def _unit_price(price: Decimal, quantity: Decimal, unit: str) -> UnitPrice | None:
    if not quantity:
        return None
    amount = price / quantity
    amount = round(amount, 2 if amount >= 1 or amount == round(amount, 2) else 4)
    return UnitPrice(amount, unit) if amount else None
