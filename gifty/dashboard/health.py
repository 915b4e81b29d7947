"""What /health says. The status is about Gifty's own parts: a shop that blocks does not change it."""

from dataclasses import asdict
from typing import Any

from crawling.models import Process
from crawling.monitoring.cluster import Cluster
from crawling.monitoring.providers import all_provider_facts, run_timing
from sources.estimates import estimated_count
from sources.models import CrawlRun, ParsingSource


def health_report(*, detailed: bool) -> dict[str, Any]:
    cluster = Cluster.read()
    faults = cluster.faults()
    working = "running" if ParsingSource.objects.exists() else "idle_no_sources"
    status = "degraded" if faults else working
    if not detailed:
        return {"status": status}
    last_run = CrawlRun.objects.filter(finished_at__isnull=False).order_by("-finished_at").first()
    return {
        "status": status,
        "faults": [asdict(fault) for fault in faults],
        "source_count": estimated_count(ParsingSource.objects.all()),
        **run_timing(last_run),
        "beat_seen_at": max((beat.seen_at for beat in cluster.beats), default=None),
        "workers": [_worker(worker) for worker in cluster.workers],
        "providers": [facts.public() for facts in all_provider_facts(cluster)],
    }


def _worker(worker: Process) -> dict[str, Any]:
    fields = ("name", "seen_at", "slots", "busy", "providers", "has_browser")
    return {name: getattr(worker, name) for name in fields}
