"""Short ways to tell the catalogue what a source saw, and to look at the result."""

from decimal import Decimal

from django.db import connection, transaction
from django.utils import timezone

from ingestion import lifecycle
from ingestion.ingest import duplicates
from ingestion.models import Catalogue, Change, IdentityReason, Merge, Product
from ingestion.service import Observation, PageAddresses, ingest
from scraping.item import Item
from sources.models import ParsingSource, Provider
from sources.registry import add_source
from sources.runs import start_run

SHOP = "https://shop.example"


def source(path="/mugs", shop=SHOP, **fields):
    return add_source(shop + path, **{"type": "list", **fields})[0]


def item(name="mug", price="8.00", **fields):
    defaults = {"url": f"{SHOP}/p/{name}", "title": name, "currency": "EUR"}
    return Item(price=price and Decimal(price), **{**defaults, **fields})


def items(names, price="8.00", **fields):
    return [item(name, price, **fields) for name in names]


def send(source, *items, kind="list", at=None, run=None, **options):
    return ingest(source, [Observation(items, kind, at or timezone.now(), at is not None, **options)], run)


def open_page(source, found, run=None, asked=None, canonical=None, **addresses):
    """Reads `found` on its own page. `asked` and `canonical` are products' names."""
    asked, canonical = (name and f"{SHOP}/p/{name}" for name in (asked, canonical))
    page = PageAddresses(asked or found.url, found.url, canonical, **addresses)
    return send(source, found, kind="product", run=run, page=page)


def close(run, reason=""):
    with transaction.atomic():
        lifecycle.close_run(run, reason)
    return run


def crawl(source, *items, kind="list", reason="", **options):
    source.refresh_from_db()
    run = start_run(source)
    send(source, *items, kind=kind, run=run, **options)
    return close(run, reason)


def merge(one, other):
    duplicates.fold(one.provider_id, [(one.pk, other.pk, IdentityReason.SAME_SKU)])
    return Merge.objects.latest("pk")


def product(name="mug"):
    return Product.objects.get(url=f"{SHOP}/p/{name}")


def history(name="mug"):
    """The product's changes after `new`."""
    changes = Change.objects.filter(product=product(name)).exclude(kind="new").order_by("pk")
    return list(changes.values_list("kind", "old", "new"))


def news():
    """What alerts would be told."""
    return list(Change.objects.filter(quiet=False).order_by("pk").values_list("kind", "old", "new"))


def chart(name="mug", variant=None):
    return [str(point.price) for point in product(name).price_history(variant)]


def assert_counts_are_exact():
    for provider in Provider.objects.all():
        active = provider.products.filter(status="active").count()
        assert Catalogue.active_counts().get(provider.pk, 0) == active
    for each in ParsingSource.objects.all():
        assert each.product_count == each.listings.values("product").distinct().count()
    for each in Product.objects.all():
        assert each.variant_count == each.variants.count()


def row_versions(*models):
    """Any write to a row, even of the same values, gives it a new place."""
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(f"SELECT id, ctid::text FROM {m._meta.db_table}" for m in models))
        return set(cursor.fetchall())
