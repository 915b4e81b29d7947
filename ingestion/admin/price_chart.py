"""A product's price as a stepped line, over a band that shows its stock."""

from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.utils import timezone

from ingestion.models import Change, Product

CHANGES_DRAWN = 500
# The drawing is 100 units each way, and the line keeps clear of its edges.
_TOP, _BOTTOM = 8, 92
_STATUS_BEFORE = {Change.Kind.ON_HOLD: "active", Change.Kind.GONE: "on_hold", Change.Kind.RETURNED: "on_hold"}


@dataclass(frozen=True)
class Spell:
    """A stretch of time in which nothing that is drawn changed."""

    start: datetime
    end: datetime
    price: Decimal | None
    availability: str | None
    status: str

    @property
    def stock(self) -> str:
        return (self.availability or "unknown") if self.status == Product.Status.ACTIVE else "missing"


class Segment(NamedTuple):
    spell: Spell
    x: float
    width: float


class PriceChart(NamedTuple):
    segments: list[Segment]
    line: str
    lowest: Decimal | None
    highest: Decimal | None
    start: datetime


def price_chart(product: Product) -> PriceChart:
    spells = _spells(product)
    start, length = spells[0].start, (spells[-1].end - spells[0].start).total_seconds() or 1
    segments = [
        Segment(
            spell,
            100 * (spell.start - start).total_seconds() / length,
            100 * (spell.end - spell.start).total_seconds() / length,
        )
        for spell in spells
    ]
    prices = [spell.price for spell in spells if spell.price is not None]
    if not prices:
        return PriceChart(segments, "", None, None, start)
    return PriceChart(segments, _line(segments, min(prices), max(prices)), min(prices), max(prices), start)


def _spells(product: Product) -> list[Spell]:
    """Oldest first, found by undoing the product's changes from the present backwards."""
    changes = list(product.changes.order_by("-id")[:CHANGES_DRAWN])
    spell = Spell(product.first_seen_at, timezone.now(), product.price, product.availability, product.status)
    # Prices in an earlier currency do not belong on the same axis.
    switched_at = next((change.at for change in changes if _switches_currency(change)), None)
    spells = []
    for change in changes:
        if switched_at and change.at <= switched_at:
            break
        if (earlier := _undo(spell, change)) != spell:
            moment = min(change.at, spell.end)
            spells.append(replace(spell, start=moment))
            spell = replace(earlier, end=moment)
    start = switched_at or (changes[-1].at if len(changes) == CHANGES_DRAWN else product.first_seen_at)
    return [replace(spell, start=min(start, spell.end)), *reversed(spells)]


def _switches_currency(change: Change) -> bool:
    return change.kind == Change.Kind.UPDATED and bool((change.old or {}).get("currency"))


def _undo(spell: Spell, change: Change) -> Spell:
    if change.kind == Change.Kind.PRICE:
        return replace(spell, price=None if change.old is None else Decimal(change.old))
    if change.kind == Change.Kind.AVAILABILITY:
        return replace(spell, availability=change.old)
    return replace(spell, status=_STATUS_BEFORE.get(Change.Kind(change.kind), spell.status))


def _line(segments: list[Segment], lowest: Decimal, highest: Decimal) -> str:
    """An SVG path, with a gap wherever the price was unknown."""
    steps, joined = [], False
    for spell, x, width in segments:
        if spell.price is not None:
            share = float((spell.price - lowest) / (highest - lowest)) if highest > lowest else 0.5
            steps.append(
                f"{'L' if joined else 'M'}{x:.2f} {_BOTTOM - share * (_BOTTOM - _TOP):.2f}h{width:.2f}"
            )
        joined = spell.price is not None
    return "".join(steps)
