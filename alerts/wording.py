"""A delivery's payload in words, for channels that people read and for the admin."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from alerts.events import Event, WatchEvent
from sources.wording import counted

Payload = dict[str, Any]

MOST_LISTED = 50
MOST_VARIANTS_NAMED = 10
TEST_TITLE = "Test message from Gifty"
_LABELS = dict(Event.choices + WatchEvent.choices)
_RECOVERIES = {
    Event.PROVIDER_BLOCKED: "the shop is no longer blocked",
    Event.SOURCE_BROKEN: "the source works again",
    WatchEvent.WATCH_UNREAD: "the watched page can be read again",
}


class Paragraph(NamedTuple):
    """One event as plain text. Each channel escapes it in its own way."""

    heading: str
    subject: str
    link: str
    lines: list[str]


def title(payload: Payload) -> str:
    if payload["test"]:
        return TEST_TITLE
    name = payload["rule"]["name"]
    if report := payload.get("report"):
        return f"{name}: {_date(report['until'])}"
    if payload["count"] == 1:
        return f"{name}: {_heading(payload['events'][0])}"
    return f"{name}: {payload['count']:,} alerts"


def paragraphs(payload: Payload) -> list[Paragraph]:
    if report := payload.get("report"):
        return list(_report_paragraphs(report))
    return [_paragraph(event) for event in payload["events"][:MOST_LISTED]]


def closing(payload: Payload, listed: int = MOST_LISTED) -> str:
    """What follows the first `listed` paragraphs."""
    if payload["test"]:
        return f"“{payload['rule']['name']}” can reach you here."
    whole = len(paragraphs(payload)) if "report" in payload else payload["count"]
    return f"… and {whole - listed:,} more." if whole > listed else ""


def shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def variant_name(variant_title: str, product_title: str | None) -> str:
    """Of "Linen Shirt - 41", the part that the product's title does not say."""
    return re.sub(rf"\A{re.escape(product_title or '')}[\s,:|/–—-]+(?=\S)", "", variant_title)


def _paragraph(event: Payload) -> Paragraph:
    origin = f"Shop: {event['provider']}"
    product, variant = event.get("product"), event.get("variant")
    if (source := event["source"]) and not (product and "target_price" in event):
        origin += f" · Source: {shortened(source['url'], 120)}"
    if not product:
        detail = "" if event["event"] == Event.RECOVERED else shortened(event["incident"]["detail"], 300)
        return Paragraph(_heading(event), "", "", [*filter(None, [detail, origin])])
    name = shortened(product["title"] or product["url"], 150)
    if variant:
        name += f" ({shortened(variant_name(variant['title'], product['title']), 40)})"
    lines = [_prices(event), _other_variants(event), _limit(event), origin]
    return Paragraph(_heading(event), name, (variant or product)["url"], [*filter(None, lines)])


def _heading(event: Payload) -> str:
    if event["event"] == Event.RECOVERED:
        return f"Recovered: {_RECOVERIES.get(event['incident']['kind'], 'the result is sound again')}"
    return ", ".join(_LABELS[name] for name in [event["event"], *event["also"]]).capitalize()


def _prices(event: Payload) -> str:
    old, new = event["old_price"], event["new_price"]
    if new is None:
        return ""
    text = _amount(new, event)
    if old is not None:
        text = f"{old} → {text}" + (f" ({Decimal(new) / Decimal(old) - 1:+.1%})" if Decimal(old) else "")
    said_already = event["event"] in (Event.OUT_OF_STOCK, Event.GONE)
    return f"{text}, sold out" if event.get("sold_out") and not said_already else text


def _other_variants(event: Payload) -> str:
    if not (others := event.get("variants", [])[1:]):
        return ""
    names = []
    for other in others[:MOST_VARIANTS_NAMED]:
        price = f" at {other['new_price']}" if other["new_price"] not in (None, event["new_price"]) else ""
        stock = " (sold out)" if other["sold_out"] and event["event"] != Event.OUT_OF_STOCK else ""
        names.append(
            f"{shortened(variant_name(other['title'], event['product']['title']), 20)}{price}{stock}"
        )
    rest = len(others) - len(names)
    return f"Also: {', '.join(names)}" + (f" and {rest:,} more" if rest else "")


def _limit(event: Payload) -> str:
    if item := event.get("item"):
        limit = "your price" if event["event"] == Event.UNDERCUT else "the minimum"
        gap = 1 - Decimal(event["new_price"]) / Decimal(event["limit"])
        return f"{gap:.1%} below {limit} for {shortened(item['sku'], 40)}, {_amount(event['limit'], event)}"
    return f"Your target: {_amount(event['target_price'], event)}" if event.get("target_price") else ""


def _amount(amount: str, event: Payload) -> str:
    return f"{amount} {event['currency'] or ''}".strip()


def _report_paragraphs(report: Payload) -> Iterator[Paragraph]:
    """Trouble first, so that a channel with little room still tells it."""
    if shops := report["unread_shops"]:
        lines = [shortened(f"{shop['provider']}: {shop['problem']}", 100) for shop in shops[:15]]
        rest = [f"… and {len(shops) - 15:,} more."] if shops[15:] else []
        yield Paragraph(f"{counted(len(shops), 'shop')} could not be read", "", "", lines + rest)
    counts = [f"{_LABELS[event]}: {count:,}" for event, count in _in_order(report["changes"], Event.values)]
    lines = [" · ".join(counts) or "Nothing changed.", *([] if shops else ["Every shop was read."])]
    since = datetime.fromisoformat(report["since"])
    yield Paragraph(f"Since {_date(report['since'])}, {since:%H:%M}", "", "", lines)
    if report["positions"]:
        names = {"undercut": "undercut", "cheapest": "cheapest", "level": "level", "unmatched": "unmatched"}
        names["map_breach"] = "offered below the minimum advertised price"
        counts = [f"{count:,} {names[name]}" for name, count in _in_order(report["positions"], list(names))]
        yield Paragraph("Your items", "", "", [" · ".join(counts), *filter(None, [report["file_problem"]])])
    yield from map(_paragraph, report["highlights"])


def _in_order(counts: dict[str, int], names: list[str]) -> list[tuple[str, int]]:
    """The counts above zero, in the order of `names`. Stored JSON does not keep the order of its keys."""
    return [(name, counts[name]) for name in names if counts.get(name)]


def _date(moment: str) -> str:
    day = datetime.fromisoformat(moment)
    return f"{day.day} {day:%b %Y}"
