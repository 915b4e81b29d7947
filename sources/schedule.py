"""When a source runs next."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from cronsim import CronSim

if TYPE_CHECKING:
    from sources.models import ParsingSource

QUIET_STRETCH = 1.5
MOST_STRETCH = 4
MANY_CHANGES = 0.05
FIRST_BACKOFF = timedelta(minutes=15)
LONGEST_BACKOFF = timedelta(days=1)
BROKEN_PROBE = timedelta(days=3)


def next_run(source: "ParsingSource", after: datetime) -> datetime:
    if source.cron:
        return next(CronSim(source.cron, after.astimezone(ZoneInfo(source.time_zone))))
    return after + timedelta(hours=source.refresh_interval * source.stretch)


def adapted_stretch(source: "ParsingSource", changed: int, seen: int) -> float:
    """Longer after a run with no change, shorter after one with many, within the source's bounds."""
    if source.pinned or source.cron:
        return 1
    stretch = source.stretch
    if not changed:
        stretch *= QUIET_STRETCH
    elif changed >= MANY_CHANGES * seen and source.complete_count:
        stretch /= 2
    least = source.min_interval / source.refresh_interval if source.min_interval else 1
    most = source.max_interval / source.refresh_interval if source.max_interval else MOST_STRETCH
    return min(max(stretch, least), most)


def retry_after_failure(source: "ParsingSource", now: datetime) -> datetime:
    if source.status == source.Status.BROKEN:
        return now + BROKEN_PROBE
    first = min(FIRST_BACKOFF, timedelta(hours=source.refresh_interval))
    return now + min(first * 2 ** min(source.failure_streak - 1, 20), LONGEST_BACKOFF)
