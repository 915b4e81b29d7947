"""What changed between two reports, and which shops could not be read."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.db.models import Count, DecimalField, F, Func, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from alerts.events import Event
from alerts.matching.rivals import rival_event
from alerts.payloads import bare_event, offer_fields
from alerts.product_change import ProductChange
from alerts.wording import Payload
from comparison.models import PriceEvent
from ingestion.models import Change, Product
from sources.models import ParsingSource, Provider

MOST_HIGHLIGHTS = 5
# A source whose run is this late is not being crawled at all.
OVERDUE = timedelta(hours=6)

Kind, Availability = Change.Kind, Product.Availability


def change_counts(changes: QuerySet[Change], rivals: QuerySet[PriceEvent]) -> dict[str, int]:
    """For each event, how many products had it; for rivals' events, how many of the user's own items."""
    conditions = {
        Event.NEW_PRODUCT: Q(kind=Kind.NEW),
        Event.PRICE_DROP: Q(kind=Kind.PRICE, price__lt=F("old_price")),
        Event.PRICE_RISE: Q(kind=Kind.PRICE, price__gt=F("old_price")),
        Event.BACK_IN_STOCK: Q(kind=Kind.AVAILABILITY, new=Availability.IN_STOCK, old__isnull=False),
        Event.OUT_OF_STOCK: Q(kind=Kind.AVAILABILITY, new=Availability.OUT_OF_STOCK),
        Event.GONE: Q(kind=Kind.GONE),
    }
    products = {event.value: Count("product", distinct=True, filter=q) for event, q in conditions.items()}
    items = {kind: Count("item", distinct=True, filter=Q(kind=kind)) for kind in PriceEvent.Kind.values}
    return _with_old_price(changes).aggregate(**products) | rivals.aggregate(**items)


def highlights(changes: QuerySet[Change], rivals: QuerySet[PriceEvent]) -> list[Payload]:
    """The deepest undercuts and breaches, then the largest price drops that still hold."""
    events = []
    for kind in PriceEvent.Kind.values:
        deepest = rivals.filter(kind=kind, limit__gt=0).order_by(F("price") / F("limit"), "-id")
        by_item: dict[int, PriceEvent] = {}
        for found in deepest.select_related("item", "product__provider", "variant")[: 20 * MOST_HIGHLIGHTS]:
            by_item.setdefault(found.item_id, found)
        events += [rival_event(found) for found in by_item.values()][:MOST_HIGHLIGHTS]
    holds = Q(variant=None, price=F("product__price")) | Q(price=F("variant__price"))
    drops = _with_old_price(changes).filter(
        holds, price__lt=F("old_price"), product__status=Product.Status.ACTIVE
    )
    largest = drops.order_by(F("price") / F("old_price"), "variant").select_related(
        "product__provider", "variant"
    )
    told: dict[int, Payload] = {}
    for change in map(ProductChange, largest[: 20 * MOST_HIGHLIGHTS]):
        event = bare_event([Event.PRICE_DROP], change.row.at, change.row.product.provider, None)
        fields = offer_fields(change.offer, change.old_price, change.price, change.currency)
        told.setdefault(change.row.product_id, event | fields)
    return events + list(told.values())[:MOST_HIGHLIGHTS]


def unread_shops() -> list[Payload]:
    now = timezone.now()
    sources = ParsingSource.objects.filter(status__in=ParsingSource.SCHEDULED)
    totals = dict(sources.values_list("provider").annotate(Count("id")).order_by())
    late = Q(external=False, next_sync_at__lt=now - OVERDUE)
    stuck = Q(external=False, runs__state="queued", runs__queued_at__lt=now - OVERDUE)
    reasons: dict[int, Counter[str]] = defaultdict(Counter)
    failing = sources.filter(~Q(last_reason="") | late | Q(pk__in=sources.filter(stuck).values("pk")))
    for provider_id, reason in failing.values_list("provider", "last_reason"):
        reasons[provider_id][reason or "overdue"] += 1
    read = set(
        sources.exclude(last_run_at=None, last_ingest_at=None).values_list("provider", flat=True).distinct()
    )
    shops = []
    for shop in Provider.objects.filter(pk__in=totals).select_related("state"):
        if shop.paused:
            problem = "paused"
        elif failed := reasons[shop.pk]:
            reason = failed.most_common(1)[0][0].replace("_", " ")
            whole = failed.total() == totals[shop.pk]
            problem = reason if whole else f"{reason}, {failed.total():,} of {totals[shop.pk]:,} sources"
        elif shop.state.cooling_down:
            problem = shop.state.cooldown_reason.replace("_", " ")
        elif shop.pk not in read:
            problem = "not read yet"
        else:
            continue
        shops.append({"provider": shop.key, "problem": problem})
    return shops


def _with_old_price(changes: QuerySet[Change]) -> QuerySet[Change]:
    text = Func(
        "old", template="CASE kind WHEN 'price' THEN %(expressions)s #>> '{}' END", output_field=TextField()
    )
    return changes.annotate(old_price=Cast(text, DecimalField(max_digits=30, decimal_places=10)))
