"""What an operator can do to sources. An action covers what was discovered from them, and returns a count."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from sources.models import CrawlRun, Dismissal, ParsingSource, Provider, ProviderState
from sources.models.source import SourceQuerySet
from sources.runs import RunConflict, queue_runs

Status = ParsingSource.Status


def pause(sources: SourceQuerySet) -> int:
    chosen = _family(sources, skipping=[Status.DORMANT])
    count = chosen.exclude(status=Status.PAUSED).update(status=Status.PAUSED)
    CrawlRun.objects.filter(source__in=chosen).cancel()
    return count


def resume(sources: SourceQuerySet) -> int:
    """Makes the sources active. Any whose last run did not complete is due at once."""
    idle = _family(sources, skipping=[Status.DORMANT, Status.BACKLOG]).exclude(status=Status.ACTIVE)
    last_state = CrawlRun.objects.filter(source=OuterRef("pk")).order_by("-id").values("state")[:1]
    settled = idle.annotate(latest=Subquery(last_state)).filter(latest=CrawlRun.State.COMPLETE).values("pk")
    with transaction.atomic():
        idle.exclude(pk__in=settled).update(next_sync_at=timezone.now())
        return idle.update(status=Status.ACTIVE, failure_streak=0)


def run_now(sources: SourceQuerySet) -> int:
    """Runs them whatever their status. A category paused on its own stays out of its parent's run."""
    paused = sources.filter(status=Status.PAUSED)
    family = _family(sources, skipping=[Status.DORMANT, Status.BACKLOG, Status.PAUSED])
    family |= _family(paused, skipping=[Status.DORMANT, Status.BACKLOG])
    return _queue(family)


def run_shop(provider: Provider) -> int:
    """Raises RunConflict when no run would start."""
    if provider.paused:
        raise RunConflict("The shop is paused. Resume it first.")
    if queued := _queue(provider.sources.filter(status__in=ParsingSource.SCHEDULED)):
        return queued
    raise RunConflict("The shop has no active source that Gifty crawls.")


def delete(sources: SourceQuerySet) -> int:
    """Discovery does not bring them back. Use `crawling.shops.removal`, which also ends their products."""
    family = sources.with_descendants()
    dismissed = family.filter(parent__isnull=False).exclude(parent__in=family)
    Dismissal.objects.bulk_create(
        [Dismissal(**row) for row in dismissed.values("provider_id", "url", "url_key")], ignore_conflicts=True
    )
    return family.delete()[1].get(ParsingSource._meta.label, 0)


def restore_dismissed(provider: Provider) -> int:
    """Lets discovery add them again, and has it look now."""
    count, _ = provider.dismissals.all().delete()
    parents = provider.sources.filter(status__in=ParsingSource.SCHEDULED, children__isnull=False)
    _queue((parents | provider.sources.filter(whole_shop=True, status=Status.ACTIVE)).distinct())
    return count


def end_cooldown(providers: QuerySet[Provider]) -> int:
    return ProviderState.objects.filter(provider__in=providers).update(cooldown_until=None, not_before=None)


def _queue(sources: SourceQuerySet) -> int:
    crawled = list(sources.filter(external=False).with_settings())
    queue_runs(crawled)
    return len(crawled)


def _family(sources: SourceQuerySet, skipping: list[str]) -> SourceQuerySet:
    """The sources and their descendants, less descendants in `skipping`. By id, so updates keep the set."""
    ids = {*sources.values_list("pk", flat=True)}
    ids.update(sources.with_descendants().exclude(status__in=skipping).values_list("pk", flat=True))
    return ParsingSource.objects.filter(pk__in=ids)
