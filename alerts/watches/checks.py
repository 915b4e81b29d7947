"""What a watch tells without any change: a target that is already met, and a page that stays unread."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from alerts.events import Event, WatchEvent
from alerts.models import Cursor, PendingEvent, Watch
from alerts.payloads import bare_event, money, offer_fields
from alerts.watches.status import WatchStatus, add_statuses, all_watches, was_read
from alerts.wording import Payload
from ingestion.models import Change
from sources.models import ParsingSource

UNREAD_LIMIT = timedelta(days=1)
# A watch is looked at after each run of its page, and this often besides.
RECHECK = timedelta(minutes=10)
MOST_AT_ONCE = 200


def check_watches() -> None:
    checked = Q(checked_at__gt=timezone.now() - RECHECK, checked_runs=F("source__run_count"))
    due = all_watches().filter(enabled=True).exclude(checked).order_by(F("checked_at").asc(nulls_first=True))
    if not due.exists():
        return
    with transaction.atomic():
        if not (cursor := Cursor.take()):
            return
        watches = add_statuses(
            due.select_for_update(of=["self"], no_key=True, skip_locked=True)[:MOST_AT_ONCE]
        )
        # Products with unmatched changes wait, so that a drop is told as a drop and not as a met target.
        products = [watch.status.product for watch in watches if watch.status.product]
        unseen = Change.objects.filter(pk__gt=cursor.change_id, product__in=products)
        changing = set(unseen.values_list("product", flat=True))
        for watch in watches:
            if not (watch.status.product and watch.status.product.pk in changing):
                _check(watch)


def _check(watch: Watch) -> None:
    status, source = watch.status, watch.page
    if status.offer and was_read(source):
        watch.last_read_at = source.last_run_at
        watch.name = watch.name or str(status.offer.product)[:100]
    for event in [*_unread_events(status, source), *_target_events(status, source)]:
        PendingEvent.objects.create(rule=watch, event=event)
    watch.checked_at, watch.checked_runs = timezone.now(), source.run_count
    notes = (
        "name",
        "last_read_at",
        "unread_told",
        "target_told",
        "target_currency",
        "checked_at",
        "checked_runs",
    )
    Watch.objects.filter(pk=watch.pk).update(**{name: getattr(watch, name) for name in notes})


def _unread_events(status: WatchStatus, source: ParsingSource) -> Iterator[Payload]:
    watch, now = status.watch, timezone.now()
    since = max(watch.last_read_at or watch.listening_since, watch.listening_since)
    overdue = now - since >= UNREAD_LIMIT
    if not watch.unread_told and overdue and status.problem:
        event: str = WatchEvent.WATCH_UNREAD
        detail = f"Not read since {timezone.localtime(since):%Y-%m-%d %H:%M %Z}. {status.problem}"[:1000]
    elif watch.unread_told and not overdue and not status.problem and was_read(source):
        event, detail = Event.RECOVERED, ""
    else:
        return
    watch.unread_told = not watch.unread_told
    trouble = {"id": None, "kind": WatchEvent.WATCH_UNREAD, "detail": detail}
    yield bare_event([event], now, source.provider, source) | {"incident": trouble}


def _target_events(status: WatchStatus, source: ParsingSource) -> Iterator[Payload]:
    watch, offer, now = status.watch, status.offer, timezone.now()
    # A stale or hidden price changes nothing, so the target is not told twice when the price returns.
    if not offer or offer.price is None or not watch.last_read_at or now - watch.last_read_at > UNREAD_LIMIT:
        return
    if watch.target_price is not None:
        watch.target_currency = watch.target_currency or offer.product.currency or ""
    was_told, watch.target_told = watch.target_told, status.target_met
    if status.target_met and not was_told:
        yield {
            **bare_event([WatchEvent.TARGET_MET], now, source.provider, source),
            **offer_fields(offer, None, offer.price, offer.product.currency),
            "change_id": None,
            "variants": [],
            "target_price": money(watch.target_price),
        }
