"""Prometheus figures. They come from the database, so any web process answers for the whole cluster."""

from collections.abc import Callable, Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from crawling.monitoring.cluster import Cluster
from crawling.monitoring.providers import ProviderFacts, State, all_provider_facts, overdue_sources
from scraping.failures import Reason, Shortage
from sources import counters
from sources.models import TotalCount

# Metric -> its help, its label, and that label's value for each name in `sources.counters`.
COUNTERS: dict[str, tuple[str, str, dict[str, str]]] = {
    "gifty_pages": (
        "Pages by outcome.",
        "outcome",
        {counters.PAGE_READ: "read", counters.PAGE_UNCHANGED: "unchanged"} | {one: one for one in Reason},
    ),
    "gifty_capacity_waits": ("Waits for Gifty's own capacity.", "reason", {one: one for one in Shortage}),
    "gifty_ingested_items": (
        "Items by what ingest made of them.",
        "result",
        {
            counters.ITEMS_CREATED: "created",
            counters.ITEMS_UPDATED: "updated",
            counters.ITEMS_UNCHANGED: "unchanged",
            counters.ITEMS_REJECTED: "rejected",
        },
    ),
}
PROVIDER_GAUGES: dict[str, tuple[str, Callable[[ProviderFacts], float]]] = {
    "gifty_queue_depth": ("Runs waiting for a slot.", lambda facts: facts.queue_depth),
    "gifty_queue_age_seconds": (
        "The longest wait for a slot.",
        lambda facts: facts.oldest_wait.total_seconds(),
    ),
    "gifty_pending_pages": ("Pages that runs have still to fetch.", lambda facts: facts.pending_pages),
    "gifty_active_slots": ("Slots in use.", lambda facts: facts.active),
    "gifty_blocked_sources": (
        "Sources whose last run failed.",
        lambda facts: sum(facts.blocked_sources.values()),
    ),
}


class ClusterCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        cluster = Cluster.read()
        yield from _cluster_gauges(cluster)
        yield from _provider_gauges(all_provider_facts(cluster))
        yield from _counters()


def _cluster_gauges(cluster: Cluster) -> Iterator[Metric]:
    yield GaugeMetricFamily("gifty_redis_up", "1 when Redis answers.", int(not cluster.redis_error))
    yield GaugeMetricFamily("gifty_beat_up", "1 when a beat has a heartbeat.", int(bool(cluster.beats)))
    yield GaugeMetricFamily("gifty_workers", "Workers with a heartbeat.", len(cluster.workers))
    yield GaugeMetricFamily("gifty_worker_slots", "Slices that the workers can run at once.", cluster.slots)
    yield GaugeMetricFamily("gifty_worker_slots_busy", "Slices that the workers are running.", cluster.busy)


def _provider_gauges(providers: list[ProviderFacts]) -> Iterator[Metric]:
    for name, (meaning, read) in PROVIDER_GAUGES.items():
        gauge = GaugeMetricFamily(name, meaning, labels=["provider"])
        for facts in providers:
            gauge.add_metric([facts.provider.key], read(facts))
        yield gauge
    states = GaugeMetricFamily("gifty_provider_state", "1 for its state.", labels=["provider", "state"])
    overdue = GaugeMetricFamily("gifty_overdue_sources", "Due sources not yet begun.", labels=["provider"])
    late = overdue_sources()
    for facts in providers:
        overdue.add_metric([facts.provider.key], late.get(facts.provider.pk, 0))
        for state in State:
            states.add_metric([facts.provider.key, state.value], int(state == facts.state))
    yield from (states, overdue)


def _counters() -> Iterator[Metric]:
    totals = list(
        TotalCount.objects.values_list("provider__key", "name", "count").order_by("provider", "name")
    )
    requests = CounterMetricFamily("gifty_requests", "Requests sent to shops.", labels=["provider"])
    for key, name, count in totals:
        if name == counters.REQUESTS:
            requests.add_metric([key], count)
    yield requests
    for metric, (meaning, label, values) in COUNTERS.items():
        counter = CounterMetricFamily(metric, meaning, labels=["provider", label])
        for key, name, count in totals:
            if name in values:
                counter.add_metric([key, str(values[name])], count)
        yield counter
