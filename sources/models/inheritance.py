"""A setting that a source leaves empty is read from its parent, then from its provider."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.db import models

DAILY = 24.0
WEEKLY = 168.0
# The inherited settings, with the values that hold when nobody sets them.
DEFAULTS: dict[str, Any] = {
    "priority": 50,
    "refresh_interval": None,
    "cron": "",
    "time_zone": "UTC",
    "pinned": False,
    "min_interval": None,
    "max_interval": None,
    "fetch_details": None,
    "page_budget": 100_000,
    "max_page_age": 72.0,
    "recipe": {},
}
_UNSET: tuple[object, ...] = (None, "", {})


class Details(models.TextChoices):
    ONCE = "once", "Once"
    ALWAYS = "always", "Whenever a product is new or changed"
    NEVER = "never", "Never"


@dataclass(frozen=True, slots=True)
class Settings:
    """The values in force for one source."""

    priority: int
    refresh_interval: float
    cron: str
    time_zone: str
    pinned: bool
    min_interval: float | None
    max_interval: float | None
    # Whether the interval follows how often the products change.
    adaptive: bool
    details: str
    page_budget: int
    max_page_age: float
    recipe: dict[str, str]

    @classmethod
    def of(cls, levels: Sequence[Any], default_interval: float) -> Self:
        """`levels` are the source and its ancestors, nearest first, and last the provider."""
        values = DEFAULTS | {
            name: getattr(level, name) for level in reversed(levels) for name in DEFAULTS if sets(level, name)
        }
        # An interval and a cron are two ways to say one thing, so the nearest of either holds.
        values["cron"] = getattr(setter(levels, "cron", "refresh_interval"), "cron", "")
        bounded = values["min_interval"] or values["max_interval"]
        chosen = values["refresh_interval"] and not bounded
        values["adaptive"] = not (chosen or values["pinned"] or values["cron"])
        values["refresh_interval"] = values["refresh_interval"] or default_interval
        values["recipe"] = {
            field: selector for level in reversed(levels) for field, selector in (level.recipe or {}).items()
        }
        details, always = levels[-1].details, values.pop("fetch_details")
        if always or (always is False and details == Details.ALWAYS):
            details = Details.ALWAYS if always else Details.ONCE
        return cls(**values, details=details)

    @property
    def fetch_details(self) -> bool:
        return self.details == Details.ALWAYS

    @property
    def timing(self) -> tuple[object, ...]:
        bounds = (self.adaptive, self.min_interval, self.max_interval)
        return (self.cron, self.time_zone) if self.cron else (self.refresh_interval, *bounds)


def setter(levels: Sequence[Any], *names: str) -> Any:
    """The nearest level that sets one of these, or None."""
    return next((level for level in levels if any(sets(level, name) for name in names)), None)


def sets(level: object, name: str) -> bool:
    return getattr(level, name, None) not in _UNSET
