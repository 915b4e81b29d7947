"""Adding the demo's shops as sources."""

from pathlib import Path

from django.db import transaction

from gifty.demo.lineup import LINEUP, REFRESH_HOURS
from sources.models import Provider
from sources.registry import add_source

REQUESTS_A_SECOND = 10


@transaction.atomic
def seed(folder: Path) -> None:
    """Add each shop once. What the user then changes stays changed."""
    for shop in LINEUP:
        host = shop.host(folder)
        _, is_new = Provider.objects.get_or_create(
            key=shop.key, defaults={"hosts": [host], "rate": REQUESTS_A_SECOND}
        )
        if is_new:
            url = f"http://{host}{shop.path}"
            add_source(url, site_key=shop.key, refresh_interval=REFRESH_HOURS, pinned=True, **shop.source)
