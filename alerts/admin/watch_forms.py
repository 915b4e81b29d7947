"""A watch's forms, and the look at the page that comes before them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.utils.module_loading import import_string
from unfold.widgets import UnfoldAdminSelectWidget

from alerts.admin.senders import SenderForm
from alerts.models import Watch
from alerts.models.watch import HOURLY
from alerts.offers import ANY_VARIANT, NoSuchVariant, variant_key, variant_meant, variant_title
from alerts.payloads import money
from alerts.watches.status import add_statuses
from alerts.wording import variant_name
from ingestion.models import Product, Variant
from ingestion.prices.offers import is_lone_variant
from scraping import item
from scraping.extract.result import Extraction
from scraping.failures import CapacityFailure, ScrapeFailure
from scraping.fetch.proxies import redact
from sources.admin import display
from sources.admin.fields import AddressField
from sources.wording import counted

Choices = list[tuple[str, str]]


class Preview(NamedTuple):
    """What the user sees before saving. It travels with the form, signed, so that the page is read once."""

    url: str
    product: dict[str, Any] | None = None
    variants: Choices = []
    variant: str = ""
    problem: str = ""


class WatchAddressForm(forms.Form):
    url = AddressField(error_messages={"required": "Paste the product's address."})


class WatchForm(SenderForm):
    variant = forms.ChoiceField(required=False, widget=UnfoldAdminSelectWidget)

    class Meta:
        model = Watch
        fields = ["variant", "target_price", "back_in_stock", "channel", "refresh_interval"]
        labels = {
            "refresh_interval": "Hours between checks",
            "back_in_stock": "Tell me when it is back in stock",
        }
        help_texts = {
            "target_price": "Tell me at this price or less. Empty: at every drop, unless you tick below.",
            "back_in_stock": "",
            "refresh_interval": "",
        }

    def offer_variants(self, choices: Choices, chosen: str) -> None:
        field: Any = self.fields["variant"]
        field.choices, self.initial["variant"] = choices, chosen
        if not choices:
            field.widget = forms.HiddenInput()


class NewWatchForm(WatchForm):
    def __init__(self, data: Any, preview: Preview) -> None:
        super().__init__(data, initial={"refresh_interval": f"{HOURLY:g}"})
        self.fields["variant"].widget = forms.Select()
        self.offer_variants(preview.variants, preview.variant)
        self.fields["address"].label = "Its address"
        currency = (preview.product or {}).get("currency")
        self.fields["target_price"].label = f"Target price, {currency}" if currency else "Target price"
        for field in self.fields.values():
            if not isinstance(field, forms.BooleanField):
                field.widget.attrs["class"] = "g-input"


class EditWatchForm(WatchForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        watch = add_statuses([self.instance])[0]
        if "name" in self.fields:
            self.fields["name"].required = False
        shown = Preview(watch.url)
        if product := watch.status.product:
            shown = preview_of(product, list(product.variants.all()), watch.url, watch.variant)
        if shown.variants:
            self.offer_variants(shown.variants, shown.variant)
        else:
            # With nothing to choose from, the choice that was made stays.
            self.offer_variants([(watch.variant, "")], watch.variant)
            self.fields["variant"].widget, self.fields["variant"].disabled = forms.HiddenInput(), True


def read_preview(url: str) -> Preview:
    try:
        page: Extraction = import_string(settings.WATCH_PAGE_READER)(url, "auto").extraction
    except (ScrapeFailure, CapacityFailure) as failure:
        return Preview(url, problem=redact(failure.detail))
    if page.type == "product" and page.products:
        return preview_of(page.products[0], page.products[0].variants, url)
    shown = f"a list of {counted(len(page.products), 'product')}" if page.products else "no product"
    return Preview(
        url, problem=f"This page shows {shown}. Open one product at the shop, and paste its address."
    )


def preview_of(product: item.Item | Product, variants: Sequence[Any], url: str, key: str = "") -> Preview:
    facts = {name: getattr(product, name) for name in ("title", "image_url", "currency", "availability")}
    lowest = min((each.price for each in variants if each.price is not None), default=product.price)
    facts["price"] = money(lowest)
    if not key:
        variants = [variant for variant in variants if not is_lone_variant(variant, len(variants))]
    choices = [(variant_key(variant), _variant_label(variant, product)) for variant in variants]
    try:
        variant = variant_meant(variants, product.url, url, key)
        chosen = variant_key(variant) if variant else ANY_VARIANT
    except NoSuchVariant:
        # A saved watch goes on waiting for its variant; a new one must not be made for a missing one.
        chosen = key or ANY_VARIANT
        choices += [(key, f"{key} · not offered now")] if key else []
    return Preview(
        url, facts, choices and [(ANY_VARIANT, "Any variant"), *choices], chosen if choices else ""
    )


def _variant_label(variant: item.Variant | Variant, product: item.Item | Product) -> str:
    name = variant_name(variant_title(variant), product.title)
    price = "" if variant.price is None else display.money(variant.price, product.currency)
    stock = "sold out" if variant.availability == Product.Availability.OUT_OF_STOCK else ""
    return " · ".join(filter(None, [name, price, stock]))
