"""The pages that say what removing a shop or a source will stop."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from crawling.monitoring.shop import ShopReport
from crawling.shops.removal import remove_shop
from sources.admin.base import admin_page
from sources.estimates import estimated_count
from sources.models import CrawlRun, Provider
from sources.models.source import SourceQuerySet
from sources.wording import counted

# Apps whose records people make by hand, unlike runs, pages and listings.
_HAND_MADE = ("alerts", "comparison")


class RemovalForm(forms.Form):
    products = forms.ChoiceField(choices=[("keep", "keep"), ("delete", "delete")])


def remove(request: HttpRequest, page: admin.ModelAdmin, object_id: str) -> HttpResponse:
    if not request.user.has_perms(["sources.delete_provider", "sources.delete_parsingsource"]):
        raise PermissionDenied
    if (shop := page.get_object(request, object_id)) is None:
        raise Http404
    form = RemovalForm(request.POST or None)
    if form.is_valid():
        name, keep = shop.key, form.cleaned_data["products"] == "keep"
        page.log_deletions(request, Provider.objects.filter(pk=shop.pk))
        remove_shop(shop, keep_history=keep)
        messages.success(request, f"Removed {name}{'' if keep else ' and all that was stored of it'}.")
        return redirect("admin:sources_provider_changelist")
    return admin_page(
        request,
        "crawling/remove_shop.html",
        "Remove the shop",
        shop=shop,
        form=form,
        stops=what_stops(shop.sources.all()),
        also_deleted=_dependants(Provider.objects.filter(pk=shop.pk)),
        active=ShopReport(shop).product_count,
        stored=estimated_count(shop.products.all()),
    )


def what_stops(sources: SourceQuerySet) -> list[str]:
    lines = []
    if count := sources.count():
        lines.append(f"{counted(count, 'source')}, with schedules, runs and saved pages")
    if unfinished := CrawlRun.objects.unfinished().filter(source__in=sources).count():
        lines.append(f"{counted(unfinished, 'run')} under way")
    return lines + _dependants(sources)


def _dependants(records: QuerySet[Any]) -> list[str]:
    """Such as "2 alert rules"."""
    found: Counter[type[Model]] = Counter()
    for relation in records.model._meta.get_fields(include_hidden=True):
        model = relation.related_model
        if relation.auto_created and model and model._meta.app_label in _HAND_MADE:
            chosen = {f"{relation.field.name}__in": records}
            # A watch is also a rule, and is counted as a watch only.
            kinds = {kind: kind._base_manager.filter(**chosen).count() for kind in model.__subclasses__()}
            found.update({model: model._base_manager.filter(**chosen).count() - sum(kinds.values()), **kinds})
    return [
        counted(count, str(model._meta.verbose_name), str(model._meta.verbose_name_plural))
        for model, count in found.items()
        if count
    ]
