"""What the pages of channels, rules, watches and reports share."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from unfold.widgets import UnfoldAdminTextInputWidget

from alerts.models import Channel, Delivery
from alerts.outbox import sending
from alerts.transports import address_meant
from sources.admin import display
from sources.admin.base import PanelAdmin, admin_page
from sources.wording import counted

LATEST_DELIVERIES = 5


class SecretInput(UnfoldAdminTextInputWidget):
    """Readable while it is typed, and never sent back to the browser."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__({"autocomplete": "off", "spellcheck": "false", "placeholder": placeholder})

    def format_value(self, value: Any) -> None:
        return None


class SenderForm(forms.ModelForm):
    """Takes a saved channel, or an address to save as one."""

    address = forms.CharField(
        label="Or a new channel's address",
        required=False,
        widget=SecretInput(),
        help_text="https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID or an Apprise URL.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if field := self.fields.get("channel"):
            field.required, field.empty_label = False, "Choose a channel"  # type: ignore[attr-defined]
            if not self.instance.pk and len(only := Channel.objects.values_list("pk", flat=True)[:2]) == 1:
                self.initial.setdefault("channel", only[0])

    def clean_address(self) -> str:
        return self.cleaned_data["address"] and address_meant(self.cleaned_data["address"])

    def clean(self) -> None:
        if self.cleaned_data.get("address"):
            self.cleaned_data.pop("channel", None)
        elif not (self.cleaned_data.get("channel") or self.has_error("address") or self.has_error("channel")):
            self.add_error(
                "channel" if Channel.objects.exists() else "address",
                "Choose a channel, or give a new address.",
            )

    def save(self, commit: bool = True) -> Any:
        if address := self.cleaned_data["address"]:
            self.instance.channel = Channel.at(address)
        return super().save(commit)


class SenderAdmin(PanelAdmin):
    """A record with deliveries: its page shows the latest, and its list the last."""

    # The field of Delivery that leads to this record.
    delivery_field: str
    change_form_outer_before_template = "alerts/sender_panel.html"
    ordering = ["name", "id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        last = Delivery.objects.filter(**{self.delivery_field: OuterRef("pk")}).order_by("-id")[:1]
        records = super().get_queryset(request)
        return records.annotate(
            last_state=Subquery(last.values("state")), last_at=Subquery(last.values("created_at"))
        )

    def panel(self, request: HttpRequest, sender: Any) -> dict[str, Any]:
        return {
            "sender": sender,
            "channel": _channel_of(sender),
            "deliveries": list(sender.deliveries.outlines()[:LATEST_DELIVERIES]),
            "deliveries_query": f"{self.delivery_field}__id__exact={sender.pk}",
        }

    def channel_fields(self, request: HttpRequest, obj: Any, *more: str) -> list[str]:
        # Django prints a field's stored value to anyone who may only view it.
        editable = obj is None or self.has_change_permission(request, obj)
        return ["channel", "address", *more] if editable else ["channel"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            # Workers write the fields that no form edits, so those are read afresh under a lock.
            notes = [field.name for field in obj._meta.fields if not field.editable and not field.is_relation]
            obj.refresh_from_db(fields=notes, from_queryset=type(obj).objects.select_for_update(no_key=True))
        self.save_sender(obj)

    def save_sender(self, sender: Any) -> None:
        sender.save()

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        return secret_page(request, obj) or super().response_add(request, obj, *args, **kwargs)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return secret_page(request, obj) or super().response_change(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Django's own would load every delivery, and refuse because nobody may delete one."""
        names = [f"{sender}, with its deliveries, sent or not" for sender in objs]
        return names, {self.opts.verbose_name_plural: len(names)}, set(), []

    @admin.display(description="Channel")
    def sends_to(self, sender: Any) -> str:
        return display.two_lines(sender.channel, sender.channel.transport.description)

    @admin.display(description="Status", ordering="enabled")
    def standing(self, sender: Any) -> str:
        return display.badge("active" if sender.enabled else "disabled")

    def last_delivery(self, sender: Any) -> str:
        when = display.moment(sender.last_at) if sender.last_at else ""
        return display.two_lines(display.badge(sender.last_state), when)

    def test(self, request: HttpRequest, sender: Any) -> None:
        test = sending.send_test(sender)
        if test.state == Delivery.State.DELIVERED:
            messages.success(request, "The test message was delivered.")
        elif test.state == Delivery.State.FAILED:
            messages.error(request, f"The test message was not delivered. {test.last_error}")
        else:
            messages.warning(
                request, f"The channel is busy or pausing, so the test is queued. {test.last_error}"
            )

    @admin.action(description="Send a test", permissions=["change"])
    def send_test(self, request: HttpRequest, senders: QuerySet[Any]) -> None:
        if len(senders) == 1:
            self.test(request, senders[0])
        else:
            queued = [sending.queue_test(sender) for sender in senders]
            messages.info(request, f"Queued {counted(len(queued), 'test')}. Deliveries shows how they go.")


def secret_page(request: HttpRequest, sender: Any) -> HttpResponse | None:
    """A new secret goes straight into this one response: a message would leave it in a cookie."""
    channel = _channel_of(sender)
    if not channel.generated_secret:
        return None
    return admin_page(request, "alerts/new_secret.html", "Signing secret", sender=sender, channel=channel)


def _channel_of(sender: Any) -> Channel:
    return sender if isinstance(sender, Channel) else sender.channel
