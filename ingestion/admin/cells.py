"""How the catalogue's lists show a product and a change."""

from decimal import Decimal

from django.utils.html import format_html
from django.utils.text import Truncator

from ingestion.models import Change, Product
from ingestion.prices.staleness import is_stale
from sources.admin import display

_CODES = ("sku", "gtin", "mpn")


def product_cell(product: Product) -> str:
    about = " · ".join(filter(None, [product.provider.key, product.brand, product.category]))
    lines = display.two_lines(product, about)
    return format_html('<span class="g-pictured">{}{}</span>', display.thumbnail(product.image_url), lines)


def stock_badge(product: Product) -> str:
    """What a product's page last said of its stock holds only while the shop lists it."""
    return display.badge(product.availability if product.status == Product.Status.ACTIVE else None)


def stale_mark(product: Product) -> str:
    if product.price is None or not is_stale(product.last_seen_at):
        return ""
    mark = '<span class="g-tag g-warn" title="The shop last showed this price on {}">Stale</span>'
    return format_html(mark, f"{product.last_seen_at:%Y-%m-%d}")


def change_summary(change: Change) -> str:
    """Plain text."""
    return f"{change.variant}: {_what_changed(change)}" if change.variant_id else _what_changed(change)


def _what_changed(change: Change) -> str:
    old, new = change.old, change.new
    match change.kind:
        case Change.Kind.NEW:
            if new and new.get("price"):
                return f"First seen at {display.money(new['price'], new.get('currency'))}"
            return "First seen"
        case Change.Kind.PRICE:
            share = f" ({Decimal(new) / Decimal(old) - 1:+.0%})" if old and new and Decimal(old) else ""
            return f"{display.money(old)} → {display.money(new, change.currency)}{share}"
        case Change.Kind.AVAILABILITY:
            return " → ".join((value or "unknown").replace("_", " ") for value in (old, new))
        case Change.Kind.TITLE:
            return f"{_brief(old)} → {_brief(new)}"
        case Change.Kind.UPDATED | Change.Kind.CORRECTION:
            return _fields_summary(old or {}, new or {})
        case Change.Kind.MERGED:
            return f"Took in product {old['id']}, the same item at {display.short_address(old['url'])}"
        case Change.Kind.SPLIT:
            return "A product of its own again"
        case Change.Kind.RETURNED:
            return "Listed again"
    return "No longer listed"


def _fields_summary(old: dict[str, object], new: dict[str, object]) -> str:
    added, parts = [], []
    for field, value in new.items():
        name, before = field.upper() if field in _CODES else field.replace("_", " "), old.get(field)
        if before in (None, "", [], {}) and not field.endswith("price"):
            added.append(name)
        elif field == "description" or isinstance(before or value, list | dict):
            parts.append(f"{name} changed")
        else:
            parts.append(f"{name}: {_brief(before)} → {_brief(value)}")
    return "; ".join([*parts, f"added {', '.join(added)}"] if added else parts)


def _brief(value: object) -> str:
    return "none" if value is None else Truncator(str(value)).chars(60)
