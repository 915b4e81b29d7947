"""Which changes a watch sends an alert for."""

from decimal import Decimal

from alerts.events import Event, WatchEvent
from alerts.models import Watch
from alerts.product_change import ProductChange


def meets_target(watch: Watch, price: Decimal | None, currency: str | None) -> bool:
    comparable = not (currency and watch.target_currency) or currency == watch.target_currency
    return comparable and price is not None and watch.target_price is not None and price <= watch.target_price


def events_for_watch(watch: Watch, change: ProductChange) -> list[str]:
    """Also sets `target_told`, or `checks` would announce the same price again as a met target."""
    met = meets_target(watch, change.price, change.currency)
    wants_everything = watch.target_price is None and not watch.back_in_stock
    if change.dropped and (met or wants_everything):
        events = [Event.PRICE_DROP]
    elif change.came_back and (met or wants_everything or watch.back_in_stock):
        events = [Event.BACK_IN_STOCK]
    else:
        return [Event.GONE] if change.row.kind == change.row.Kind.GONE else []
    if met:
        Watch.objects.filter(pk=watch.pk).update(target_told=True)
    return [*events, WatchEvent.TARGET_MET] if met else [*events]
