"""A saved page beside its recipe: step two of adding a shop, and the way to repair one."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from crawling.admin.preview import AddressForm
from crawling.models import Snapshot
from crawling.monitoring.masking import mask_text
from crawling.shops.workbench import Recipe, Workbench
from scraping.extract.result import Extraction
from sources import validators
from sources.admin.base import admin_page
from sources.admin.display import admin_url
from sources.admin.fields import RecipeField

SHOWN = 24
_MAIN_FIELDS = ("title", "price", "currency", "availability", "image_url", "url")


class RecipeForm(forms.Form):
    recipe = RecipeField(required=False, validators=[validators.recipe])
    whole_shop = forms.BooleanField(required=False)


class Origin(NamedTuple):
    field: str
    example: object
    found: int
    origin: str
    # Extraction falls back on its own reading, which would hide a selector that matches nothing.
    selector_unused: bool


def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    bench = _open(request, get_object_or_404(Snapshot.objects.select_related("run__source__provider"), pk=pk))
    start = bench.derived if "afresh" in request.GET else bench.stored or bench.derived
    # A shop's categories share one layout, and a new shop's first recipe is the shop's.
    shared = bench.source.parent_id or bench.source.whole_shop if bench.source else not bench.provider.pk
    may_change_shop = request.user.has_perm("sources.change_provider")
    whole_shop = may_change_shop and bool(shared or "whole_shop" in request.GET)
    posted = request.POST if request.method == "POST" else None
    form = RecipeForm(posted, initial={"recipe": start, "whole_shop": whole_shop})
    if form.is_valid() and "save" in request.POST:
        return _save(request, bench, **form.cleaned_data)
    context = {"bench": bench, "form": form, "may_save": _may_save(request, bench)}
    if not form.is_bound:
        context |= _shown(bench, bench.in_force(start, whole_shop))
    elif form.is_valid():
        context |= _shown(bench, bench.in_force(form.cleaned_data["recipe"], form.cleaned_data["whole_shop"]))
    return admin_page(
        request, "crawling/workbench.html", "Recipe" if bench.source else "Add a shop", **context
    )


def _open(request: HttpRequest, snapshot: Snapshot) -> Workbench:
    if snapshot.run:
        return Workbench(snapshot, snapshot.run.source.url, snapshot.run.source.type, snapshot.run.source)
    asked = AddressForm(request.GET)
    if not asked.is_valid():
        return Workbench(snapshot, snapshot.url, "auto")
    return Workbench(snapshot, *(asked.cleaned_data[name] for name in ("url", "type", "source")))


def _may_save(request: HttpRequest, bench: Workbench) -> bool:
    return request.user.has_perm(f"sources.{'change' if bench.source else 'add'}_parsingsource")


def _save(request: HttpRequest, bench: Workbench, recipe: Recipe, whole_shop: bool) -> HttpResponse:
    if not _may_save(request, bench) or (whole_shop and not request.user.has_perm("sources.change_provider")):
        raise PermissionDenied
    is_new = bench.source is None
    source = bench.save(recipe, whole_shop=whole_shop)
    start = "It starts when you resume the shop." if source.provider.paused else "Its first run starts now."
    messages.success(request, f"Added. {start}" if is_new else "Saved the recipe. The next run uses it.")
    return redirect(admin_url(source.provider if is_new or whole_shop else source))


def _shown(bench: Workbench, recipe: Recipe) -> dict[str, Any]:
    result = bench.read(recipe)
    return {
        "result": result,
        "evidence": mask_text(result.blocked.evidence) if result.blocked else "",
        "products": result.products[:SHOWN],
        "links": result.links[:SHOWN],
        "origins": _origins(result, recipe) if result.products else [],
    }


def _origins(result: Extraction, recipe: Recipe) -> list[Origin]:
    """The main fields and the recipe's, so that a missing one shows; the others where they were found."""
    rows = []
    for field in dict.fromkeys([*_MAIN_FIELDS, *result.products[0].__struct_fields__]):
        values = [
            value for item in result.products if (value := getattr(item, field)) not in (None, "", [], {})
        ]
        if values or field in _MAIN_FIELDS or field in recipe:
            example = values[0] if values else None
            shown = f"{len(example)} found" if isinstance(example, list | dict) else example
            origin = result.origins.get(field, "")
            rows.append(Origin(field, shown, len(values), origin, field in recipe and "recipe" not in origin))
    return rows
