"""Filling the catalogue through the real ingest service, and reading lists to their end."""

from django.utils import timezone

from ingestion.service import Observation, ingest
from sources.registry import add_source


def stock(address, *items):
    """Has the source at `address` list these items. Each is named by its `url`, else by its position."""
    source, _ = add_source(address)
    items = [{"url": f"/p/{index}", "title": f"Item {index}", **item} for index, item in enumerate(items)]
    assert not ingest(source, [Observation(items, "list", timezone.now())]).rejected
    return source


def whole_list(client, url):
    rows = []
    while url:
        response = client.get(url)
        assert response.status_code == 200, response.content
        rows += response.json()["results"]
        url = response.json()["next"]
    return rows
