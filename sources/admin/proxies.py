"""A provider's proxies. Their passwords go in, and never come out."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from unfold.admin import TabularInline
from unfold.widgets import UnfoldAdminTextInputWidget

from sources.admin.display import badge, moment, two_lines
from sources.models import Provider, Proxy
from sources.wording import NOTHING

HIDDEN_PASSWORD = ":***@"


class ProxyInput(UnfoldAdminTextInputWidget):
    def format_value(self, value: Any) -> str | None:
        return str(Proxy(url=value)) if value else None


class ProxyForm(forms.ModelForm):
    url = forms.CharField(
        label="Address",
        max_length=500,
        widget=ProxyInput({"placeholder": "http://user:password@host:port", "autocomplete": "off"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["url"] = str(self.instance)

    def clean_url(self) -> str:
        typed = self.cleaned_data["url"]
        if typed == str(self.instance):
            return self.instance.url
        # Otherwise whoever may edit a proxy could have its password sent to a host of their own.
        if HIDDEN_PASSWORD in typed:
            raise forms.ValidationError("Type the password again in place of ***.")
        return typed


class ProxyInline(TabularInline):
    model = Proxy
    form = ProxyForm
    extra = 0
    hide_title = True
    readonly_fields = ["address", "health"]

    def get_fields(self, request: HttpRequest, obj: Provider | None = None) -> list[str]:
        # Django prints a field's stored value to anyone who may only view it.
        editable = self.has_change_permission(request, obj) and request.user.has_perm(
            "sources.change_provider"
        )
        return ["url" if editable or obj is None else "address", "health"]

    def address(self, proxy: Proxy) -> str:
        return str(proxy)

    @admin.display(description="Health")
    def health(self, proxy: Proxy) -> str:
        if proxy.pk is None:
            return NOTHING
        if proxy.quarantined_until and proxy.quarantined_until > timezone.now():
            return two_lines(badge("quarantined"), moment(proxy.quarantined_until))
        return f"{proxy.success_rate:.0%} success, {proxy.latency:.1f} s"
