"""The dashboard's charts as shapes in a drawing 100 units each way."""

from datetime import datetime
from typing import NamedTuple

_HEIGHT = 96
_GAP = 0.25


class Bar(NamedTuple):
    start: datetime
    new: int
    updated: int
    new_path: str
    updated_path: str
    column_path: str


def stacked_bars(starts: list[datetime], new: list[int], updated: list[int]) -> list[Bar]:
    step = 100 / len(starts)
    unit = _HEIGHT / (max(map(sum, zip(new, updated, strict=True))) or 1)
    bars = []
    for place, (start, lower, upper) in enumerate(zip(starts, new, updated, strict=True)):
        x, width = (place + _GAP / 2) * step, step * (1 - _GAP)
        # A small count beside a huge one still shows.
        low, high = (max(count * unit, 2) if count else 0 for count in (lower, upper))
        paths = _box(x, width, 0, low), _box(x, width, low, high), _box(place * step, step, 0, 100)
        bars.append(Bar(start, lower, upper, *paths))
    return bars


def line_points(values: list[int]) -> str:
    step, unit = 100 / (len(values) - 1), _HEIGHT / (max(values) or 1)
    return " ".join(f"{place * step:.2f},{99 - value * unit:.2f}" for place, value in enumerate(values))


def _box(x: float, width: float, above: float, height: float) -> str:
    return f"M{x:.2f} {100 - above:.2f}v{-height:.2f}h{width:.2f}v{height:.2f}z"
