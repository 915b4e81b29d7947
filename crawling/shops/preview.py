"""Fetching a page to look at, without adding its shop."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from crawling.models import Process, Scrape
from crawling.scrape.request import ScrapeResult, scrape
from scraping.failures import CapacityFailure, Shortage
from scraping.urls import site_host
from sources.models import Provider
from sources.registry import find_provider, new_provider


def save_page(url: str, type: str, provider: Provider | None = None) -> ScrapeResult:
    """Has a worker fetch the page, and keep a snapshot of it. Raises what `scrape` raises."""
    if not Process.objects.alive().workers().exists():
        raise CapacityFailure(Shortage.WORKERS, "No worker is running.", retry_after=0)
    provider = provider or find_provider(url) or _stand_in(url)
    try:
        return scrape(url, type=type, preview=provider)
    finally:
        _drop_if_stand_in(provider)


def _stand_in(url: str) -> Provider:
    """A temporary provider, since rate limits need one. It is marked as removed, so no page shows it."""
    provider = new_provider(site_host(url), [site_host(url)])
    provider.removed_at = timezone.now()
    try:
        provider.save()
    except IntegrityError:
        return find_provider(url) or _stand_in(url)
    return provider


@transaction.atomic
def _drop_if_stand_in(provider: Provider) -> None:
    hidden = Provider.objects.select_for_update().filter(pk=provider.pk, removed_at__isnull=False).first()
    if hidden and not (hidden.products.exists() or Scrape.objects.filter(provider=hidden).exists()):
        hidden.delete()
