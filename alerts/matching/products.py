"""Matching a stretch of Changes against the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Exists, Max, Min, OuterRef

from alerts.events import Event
from alerts.matching.scope import Scope, listing_sources
from alerts.models import AlertRule, PendingEvent
from alerts.offers import NoSuchVariant, Offer
from alerts.payloads import bare_event, money, offer_fields
from alerts.product_change import ProductChange
from alerts.watches.wishes import events_for_watch
from alerts.wording import Payload
from ingestion.models import Change
from sources.models import CrawlRun, ParsingSource

Kind = Change.Kind

_KINDS: dict[str, set[str]] = {
    Event.NEW_PRODUCT: {Kind.NEW},
    Event.PRICE_DROP: {Kind.PRICE},
    Event.PRICE_RISE: {Kind.PRICE},
    Event.LOWEST_EVER: {Kind.PRICE},
    Event.BACK_IN_STOCK: {Kind.AVAILABILITY, Kind.RETURNED},
    Event.OUT_OF_STOCK: {Kind.AVAILABILITY},
    Event.GONE: {Kind.GONE},
}
_BULKY = [f"product__{name}" for name in ("description", "specs", "reviews")]


def kinds_for(rule: AlertRule) -> set[str]:
    """The kinds of Change that can fire the rule."""
    return {kind for event in rule.events for kind in _KINDS.get(event, ())}


def end_of_step(after_id: int, size: int, settled: int) -> int:
    """The last id of the next `size` changes, or a later one to keep a product's variants together."""
    following = Change.objects.filter(pk__gt=after_id).aggregate(first=Min("id"))["first"]
    last = min(settled, (following or settled) + size - 1)
    while last < settled:
        begun = Change.objects.filter(
            pk__range=(after_id + 1, last), product=OuterRef("product"), at=OuterRef("at")
        )
        rest = Change.objects.filter(Exists(begun), pk__range=(last + 1, min(settled, last + size)))
        if not (further := rest.aggregate(last=Max("id"))["last"]):
            break
        last = further
    return last


def matches(scopes: list[Scope], after_id: int, last_id: int) -> Iterator[PendingEvent]:
    kinds = {kind for scope in scopes for kind in kinds_for(scope.rule)}
    news = Change.objects.filter(pk__range=(after_id + 1, last_id), kind__in=kinds, quiet=False, struck=False)
    rows = list(news.select_related("product__provider", "variant").defer(*_BULKY).order_by("id"))
    listed_by = listing_sources({row.product_id for row in rows})
    source_ids = {row.source_id for row in rows}.union(*listed_by.values())
    sources = ParsingSource.objects.only("url").in_bulk(source_ids)
    runs = CrawlRun.objects.only("id").in_bulk({row.run_id for row in rows})
    for changes in _by_reading(rows):
        first = changes[0].row
        known = [pk for pk in (first.source_id, *listed_by[first.product_id]) if pk and pk in sources]
        for scope in scopes if known else ():
            if first.at >= scope.rule.listening_since and scope.holds_product(first.product, set(known)):
                for event in _events(scope, changes, sources[known[0]]):
                    yield PendingEvent(rule=scope.rule, event=event, run=runs.get(first.run_id))


def _by_reading(rows: list[Change]) -> list[list[ProductChange]]:
    """Groups the changes that one reading of one product found."""
    readings, repeats = defaultdict(list), Counter[object]()
    for row in rows:
        reading = row.product_id, row.at, row.run_id
        # An outside scraper may give two readings the same time.
        repeats[reading, row.variant_id, row.kind] += 1
        readings[reading, repeats[reading, row.variant_id, row.kind]].append(ProductChange(row))
    return list(readings.values())


def _events(scope: Scope, changes: list[ProductChange], source: ParsingSource) -> Iterator[Payload]:
    """One alert for each event, however many variants had it. It names the cheapest in stock first."""
    alike = defaultdict(list)
    for change in _followed(scope, changes):
        events = events_for_watch(scope.watch, change) if scope.watch else change.events_for(scope.rule)
        if events and scope.holds_price(change.price):
            alike[events[0]].append((change, events))
    for group in alike.values():
        group.sort(key=lambda pair: (pair[0].offer.sold_out, pair[0].price is None, pair[0].price or 0))
        offers = [offer_fields(c.offer, c.old_price, c.price, c.currency) for c, _ in group]
        lead, events = group[0]
        yield {
            **bare_event(events, lead.row.at, lead.row.product.provider, source),
            **offers[0],
            **({"target_price": money(scope.watch.target_price)} if scope.watch else {}),
            "change_id": lead.row.pk,
            "variants": [
                offer["variant"] | {name: offer[name] for name in ("old_price", "new_price", "sold_out")}
                for offer in offers
                if offer["variant"]
            ],
        }


def _followed(scope: Scope, changes: list[ProductChange]) -> list[ProductChange]:
    try:
        variant = scope.followed_variant(changes[0].row.product)
    except NoSuchVariant:
        return [change for change in changes if change.row.kind == Kind.GONE]
    if not variant:
        # A product's own change is left out when its variants have changes of the same kind.
        told = {change.row.kind for change in changes if change.row.variant}
        return [change for change in changes if change.row.variant or change.row.kind not in told]
    own = [change for change in changes if change.row.variant == variant]
    whole = [change.row for change in changes if change.row.kind in (Kind.NEW, Kind.GONE, Kind.RETURNED)]
    return own + [ProductChange(row, Offer(row.product, variant)) for row in whole]
