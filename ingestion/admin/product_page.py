"""What a product's page shows."""

from typing import Any

from ingestion.admin.cells import change_summary, stale_mark
from ingestion.admin.price_chart import price_lines
from ingestion.currencies.comparing import price_scale
from ingestion.currencies.conversion import with_base_price
from ingestion.models import Product, last_seen
from ingestion.prices.history import price_summary
from ingestion.prices.offers import is_lone_variant, offers_of
from scraping.extract.markup.plain_text import paragraphs
from sources.admin.time_chart import time_chart

ROWS_SHOWN = 50


def product_facts(product_id: int) -> dict[str, Any]:
    product = with_base_price(Product.objects.select_related("provider")).get(pk=product_id)
    stored = list(product.variants.all())
    variants = [variant for variant in stored if not is_lone_variant(variant, len(stored))]
    changes = product.changes.select_related("variant").order_by("-id")[:ROWS_SHOWN]
    offers = offers_of(product).filter(status=Product.Status.ACTIVE).exclude(pk=product.pk)
    offers = offers.select_related("provider").annotate(last_seen_at=last_seen())  # type: ignore[no-redef]
    return {
        "product": product,
        "stale": stale_mark(product),
        "description": paragraphs(product.description or ""),
        "specs": list(product.specs.items()),
        "variants": variants,
        "chart": time_chart(price_lines(product, variants), product.currency or ""),
        "prices": price_summary(product),
        "changes": [(change, change_summary(change)) for change in changes],
        "listings": product.listings.select_related("source").defer("data").order_by("source")[:ROWS_SHOWN],
        "offers": [
            (one, stale_mark(one)) for one in offers.order_by(price_scale().sort_value())[:ROWS_SHOWN]
        ],
        "aliases": product.aliases.exclude(url="").order_by("pk")[:ROWS_SHOWN],
        "merges": product.merges.filter(undone_at=None).defer("backup").order_by("pk")[:ROWS_SHOWN],
    }
