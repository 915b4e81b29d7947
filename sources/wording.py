"""Times and figures as an operator reads them."""

from datetime import datetime, timedelta

from django.utils import timezone

NOTHING = "–"
_UNITS = (("d", 86_400), ("h", 3600), ("min", 60), ("s", 1))


def span(length: timedelta | None) -> str:
    """Its two largest units: `1 h 5 min`."""
    if length is None:
        return NOTHING
    seconds = abs(length.total_seconds())
    if seconds < 10:
        return f"{round(seconds, 1):g} s"
    whole = round(seconds) if seconds < 600 else round(seconds / 60) * 60
    return " ".join(f"{count} {unit}" for count, unit in _units(whole)[:2] if count)


def hours(count: float) -> str:
    return span(timedelta(hours=count))


def ago(moment: datetime | None) -> str:
    """`5 min ago`, or `in 3 h`."""
    if moment is None:
        return "never"
    seconds = round((timezone.now() - moment).total_seconds())
    if seconds == 0:
        return "just now"
    unit, size = next((unit, size) for unit, size in _UNITS if abs(seconds) >= size)
    length = f"{round(abs(seconds) / size)} {unit}"
    return f"{length} ago" if seconds > 0 else f"in {length}"


def figure(number: float) -> str:
    """Whole from 10 up, and two significant digits below."""
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _units(seconds: int) -> list[tuple[int, str]]:
    parts: list[tuple[int, str]] = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append((count, unit))
    return parts
