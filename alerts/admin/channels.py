from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponseRedirect

from alerts.admin.channel_form import FIELDS_OF, ChannelForm
from alerts.admin.senders import SenderAdmin
from alerts.models import Channel
from sources.admin import display
from sources.wording import NOTHING, counted


@admin.register(Channel)
class ChannelAdmin(SenderAdmin):
    form = ChannelForm
    delivery_field = "channel"
    list_display = ["shown", "used_by", "last_delivery"]
    search_fields = ["name"]
    actions = ["send_test"]
    conditional_fields = {
        **{name: f"kind == '{kind}'" for kind, names in FIELDS_OF.items() for name in names},
        "secret": "kind == 'address' || kind == 'keep'",
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Channel]:
        users = {"rule_count": "rules", "watch_count": "rules__watch", "report_count": "reports"}
        return (
            super()
            .get_queryset(request)
            .annotate(**{n: Count(path, distinct=True) for n, path in users.items()})
        )

    def save_model(self, request: HttpRequest, channel: Channel, form: ChannelForm, change: bool) -> None:
        super().save_model(request, channel, form, change)
        if form.found_chat:
            self.message_user(request, f"It sends to {form.found_chat}, the one chat that wrote to the bot.")

    def get_fields(self, request: HttpRequest, obj: Channel | None = None) -> Any:
        # Django prints a field's stored value to anyone who may only view it.
        if obj and not self.has_change_permission(request, obj):
            return ["name"]
        signs = obj is None or obj.transport.automated
        return [
            "name",
            "kind",
            *(name for names in FIELDS_OF.values() for name in names),
            *["secret"] * signs,
        ]

    def get_form(
        self, request: HttpRequest, obj: Channel | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return super().get_form(request, obj, change, **kwargs | {"fields": ["name", "secret"]})

    def response_post_save_add(self, request: HttpRequest, channel: Channel) -> HttpResponseRedirect:
        """A new channel opens on its own page, which has the test button."""
        return HttpResponseRedirect(display.admin_url(channel))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        users = [user for channel in objs for user in (*channel.rules.all()[:20], *channel.reports.all())]
        return *super().get_deleted_objects(objs, request)[:3], [str(user) or "A watch" for user in users]

    @admin.display(description="Channel", ordering="name")
    def shown(self, channel: Channel) -> str:
        return display.two_lines(channel, channel.transport.description)

    def used_by(self, channel: Any) -> str:
        uses = [
            (channel.rule_count - channel.watch_count, "rule", "rules"),
            (channel.watch_count, "watch", "watches"),
            (channel.report_count, "report", "reports"),
        ]
        return ", ".join(counted(count, noun, plural) for count, noun, plural in uses if count) or NOTHING
