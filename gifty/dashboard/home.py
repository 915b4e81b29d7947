"""The admin's home page."""

from collections import Counter
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from alerts.outbox.trouble import failing_channels
from crawling.monitoring.cluster import Cluster
from crawling.monitoring.providers import ProviderFacts, State, all_provider_facts
from gifty.dashboard.activity import WINDOWS, Activity, window_named
from scraping.failures import Reason, Shortage
from sources.models import ParsingSource

PROVIDERS_SHOWN = 25
NOTICES_SHOWN = 4


def add_dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context["title"] = "Dashboard"
    if not request.user.has_perm("sources.view_provider"):
        return context
    cluster = Cluster.read()
    faults = cluster.faults()
    providers = all_provider_facts(cluster)
    return context | {
        "cluster": cluster,
        "faults": faults[:NOTICES_SHOWN],
        "more_faults": len(faults[NOTICES_SHOWN:]),
        "failing_channels": failing_channels()[:NOTICES_SHOWN],
        "flower_url": settings.FLOWER_URL,
        "has_sources": ParsingSource.objects.exists(),
        **_shops(providers),
        **_activity(request.GET.get("window", ""), sum(facts.product_count for facts in providers)),
    }


def _shops(providers: list[ProviderFacts]) -> dict[str, Any]:
    states = Counter(facts.state for facts in providers)
    troubled = [facts for facts in providers if facts.needs_attention]
    # A shop that only lacks a worker is left out here, because the cluster's faults already name it.
    failing = [facts for facts in troubled if facts.reason or facts.provider.state.error_streak]
    return {
        "providers": providers[:PROVIDERS_SHOWN],
        "provider_count": len(providers),
        "failing": failing[:NOTICES_SHOWN],
        "failing_count": len(failing),
        "more_failing": len(failing[NOTICES_SHOWN:]),
        "states": [(state, states[state]) for state in State if states[state]],
        "queue_depth": sum(facts.queue_depth for facts in providers),
        "pending_pages": sum(facts.pending_pages for facts in providers),
        "oldest_wait": max((facts.oldest_wait for facts in providers), default=None),
        "request_rate": sum(facts.actual_rate for facts in providers),
    }


def _activity(window_key: str, products: int) -> dict[str, Any]:
    window = window_named(window_key)
    activity = Activity.read(window)
    failures, waits = activity.ranked(Reason), activity.ranked(Shortage)
    return {
        "window": window,
        "windows": WINDOWS.values(),
        "since": activity.starts[0],
        "product_count": products,
        "product_chart": activity.chart({"Products": activity.catalogue_sizes(products)}),
        "created": sum(activity.created),
        "updated": sum(activity.updated),
        "change_chart": activity.chart({"New": activity.created, "Updated": activity.updated}),
        "failures": failures,
        "failure_count": sum(count for _, count in failures),
        "waits": waits,
        "wait_count": sum(count for _, count in waits),
    }
