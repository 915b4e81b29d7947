"""Sources that a crawl finds, and the backlog where later finds wait for the shop's daily quota."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from scraping.extract.navigation.shapes import is_below, nearest_above
from scraping.urls import page_key
from sources.models import CrawlRun, Incident, ParsingSource, Provider
from sources.models.source import SourceQuerySet
from sources.runs import queue_runs

Status = ParsingSource.Status
Type = ParsingSource.Type

# Beyond so many sources even a first discovery is paced: it has probably met endless filters.
MOST_AT_ONCE = 5000
# Just under the week between a home page's runs, each of which wakes what it still links to.
DORMANT_FOR = timedelta(days=6)


class FoundSource(NamedTuple):
    url: str
    type: str
    name: str = ""


def add_discovered(
    finder: ParsingSource, found: Sequence[FoundSource], crawl_id: UUID | None, *, put_off: bool = False
) -> int:
    """Adds the addresses that are neither sources nor dismissed, below `finder`. Returns how many.

    Under a `crawl_id`, all that was found runs now as a part of that crawl. `put_off` says that the
    finder's last run found them, and that they waited for other sources' results.
    """
    by_key = {page_key(each.url): each for each in reversed(found)}
    stored = ParsingSource.objects.filter(provider_id=finder.provider_id, url_key__in=by_key)
    known = set(stored.values_list("url_key", flat=True))
    known.update(finder.provider.dismissals.filter(url_key__in=by_key).values_list("url_key", flat=True))
    new = [each for key, each in reversed(by_key.items()) if key not in known]
    if new:
        _create(finder, new, follows_first_run=put_off and finder.run_count <= 1)
    rested = timezone.now() - (timedelta() if crawl_id else DORMANT_FOR)
    dormant = stored.filter(status=Status.DORMANT, last_run_at__lt=rested)
    if crawl_id:
        dormant.exclude(runs__crawl_id=crawl_id).update(status=Status.ACTIVE)
        _join_crawl(stored, crawl_id)
    else:
        dormant.update(status=Status.ACTIVE, next_sync_at=timezone.now())
        if new:
            activate_backlog(finder.provider_id)
    return len(new)


def make_dormant(source: ParsingSource) -> None:
    """Takes a discovered link that adds nothing off the schedule, with whatever was held against it."""
    ParsingSource.objects.filter(pk=source.pk).exclude(status=Status.PAUSED).update(
        status=Status.DORMANT, failure_streak=0, suspicious_streak=0, last_reason=""
    )
    Incident.resolve_source_trouble(source)


def activate_backlog(provider_id: int) -> int:
    """Activate as many waiting sources as the last 24 hours leave room for."""
    now = timezone.now()
    with transaction.atomic():
        provider = Provider.objects.select_for_update(no_key=True).get(pk=provider_id)
        room = (
            provider.daily_quota - provider.sources.filter(activated_at__gt=now - timedelta(days=1)).count()
        )
        waiting = provider.sources.filter(status=Status.BACKLOG).order_by("id")[: max(room, 0)]
        chosen = ParsingSource.objects.filter(pk__in=list(waiting.values_list("pk", flat=True)))
        return chosen.update(status=Status.ACTIVE, activated_at=now, next_sync_at=now)


def drain_backlogs() -> int:
    waiting = ParsingSource.objects.filter(status=Status.BACKLOG, provider__paused=False)
    return sum(map(activate_backlog, waiting.values_list("provider_id", flat=True).distinct()))


def _create(finder: ParsingSource, new: list[FoundSource], follows_first_run: bool) -> None:
    # A shop's first discovery starts at once. Later finds wait in the backlog for the daily quota.
    # A finder with `activated_at` came through the backlog itself, so its finds are later ones too.
    # A category that has none below it may meet a new link in the shop's menu: that is a later find.
    found_nothing_yet = finder.parent_id is None and not finder.children.exists()
    is_first = finder.activated_at is None and (
        follows_first_run or finder.first_complete_at is None or found_nothing_yet
    )
    room = MOST_AT_ONCE - finder.provider.sources.count() if is_first else 0
    children, root = {}, finder.root
    for position, each in enumerate(new):
        at_once = position < room or each.type in (Type.FEED, Type.SITEMAP)
        child = children[each.url] = ParsingSource(
            url=each.url,
            type=each.type,
            name=each.name,
            provider_id=finder.provider_id,
            # A later find in the shop's menu is no part of the category that met it first.
            parent=finder if is_first or is_below(each.url, finder.url) else root,
            status=Status.ACTIVE if at_once else Status.BACKLOG,
            max_depth=max(finder.max_depth - 1, 0),
        )
        child.fill_defaults()
    ParsingSource.objects.bulk_create(children.values(), ignore_conflicts=True, batch_size=500)
    if above := nearest_above(list(children)):
        created = {source.url: source for source in finder.provider.sources.filter(url__in=children)}
        nested = [
            (created[url], created[parent])
            for url, parent in above.items()
            if {url, parent} <= created.keys()
        ]
        for child, parent in nested:
            child.parent = parent
        ParsingSource.objects.bulk_update([child for child, _ in nested], ["parent"], batch_size=200)


def _join_crawl(sources: SourceQuerySet, crawl_id: UUID) -> None:
    # Hubs link to one another, and each is crawled once.
    wanted = sources.filter(external=False).exclude(status__in=[Status.PAUSED, Status.DORMANT])
    chosen = list(wanted.exclude(runs__crawl_id=crawl_id).with_settings())
    waiting = sources.filter(pk__in=[source.pk for source in chosen], status=Status.BACKLOG)
    waiting.update(status=Status.ACTIVE, activated_at=timezone.now())
    queue_runs(chosen)
    CrawlRun.objects.filter(source__in=chosen).unfinished().update(crawl_id=crawl_id)
