"""The texts of a card that differ from another card's only in their digits, prices among them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from scraping.extract.grid.amounts import Amount, Prices

_RUN = re.compile(r"([0-9]+)")


@dataclass(frozen=True, slots=True)
class _Figure:
    """Which runs of digits spell an amount. It may be written more than once."""

    copies: list[slice]
    exponent: int

    def read(self, runs: tuple[str, ...]) -> Decimal | None:
        digits = runs[self.copies[0]]
        for copy in self.copies[1:]:
            if runs[copy] != digits:
                return None
        return Decimal("".join(digits)).scaleb(self.exponent) or None


@dataclass(frozen=True, slots=True)
class Numbers:
    pattern: re.Pattern[str]
    price: _Figure
    old_price: _Figure | None

    def read(self, texts: tuple[str, ...]) -> tuple[Decimal, Decimal | None] | None:
        """The price and the old price, or None unless the texts are as the sample's were."""
        match = self.pattern.fullmatch("\0".join(texts))
        price = self.price.read(match.groups()) if match else None
        if match is None or price is None:
            return None
        if self.old_price is None:
            return price, None
        old_price = self.old_price.read(match.groups())
        return (price, old_price) if old_price and price < old_price < 5 * price else None


def learn_numbers(texts: tuple[str, ...], prices: Prices) -> Numbers | None:
    pieces = _RUN.split("\0".join(texts))
    runs = pieces[1::2]
    price = _figure(runs, prices.price)
    old_price = _figure(runs, prices.old_price) if prices.old_price else None
    if price is None or prices.contested or (prices.old_price and old_price is None):
        return None
    copies = price.copies + (old_price.copies if old_price else [])
    inner = {place for copy in copies for place in range(copy.start + 1, copy.stop)}
    pattern = re.escape(pieces[0])
    for place, run in enumerate(runs):
        continues_number = place in inner or pieces[2 * place][-1:] in (".", ",")
        pattern += f"({_run_pattern(run, continues_number)}){re.escape(pieces[2 * place + 2])}"
    return Numbers(re.compile(pattern), price, old_price)


def _run_pattern(run: str, continues_number: bool) -> str:
    """What may stand for the run without changing how it reads: zero and digit groups have meanings."""
    if continues_number:
        return f"[0-9]{{{len(run)}}}"
    if run.startswith("0"):
        return run
    return "[1-9][0-9]{0,2}" if len(run) <= 3 else "[1-9][0-9]{3,8}"


def _figure(runs: list[str], amount: Amount) -> _Figure | None:
    own = _RUN.findall(amount.text)
    copies = [
        slice(start, start + len(own)) for start in range(len(runs)) if runs[start : start + len(own)] == own
    ]
    figure = _Figure(copies, int(amount.value.as_tuple().exponent))
    return figure if own and copies and figure.read(tuple(runs)) == amount.value else None
