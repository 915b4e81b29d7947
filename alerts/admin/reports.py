from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from unfold.widgets import UnfoldAdminSelectWidget

from alerts.admin.senders import SenderAdmin, SenderForm
from alerts.models import Report
from alerts.reports.sending import send_now
from sources.admin import display
from sources.validators import time_zones
from sources.wording import counted


class ReportForm(SenderForm):
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name) for name in sorted(time_zones())],
        initial=timezone.get_default_timezone_name,
        widget=UnfoldAdminSelectWidget,
    )


@admin.register(Report)
class ReportAdmin(SenderAdmin):
    form = ReportForm
    delivery_field = "report"
    list_display = ["report", "sends_to", "standing", "next_report", "last_delivery"]
    list_select_related = ["channel"]
    actions = ["send_now"]

    def get_fieldsets(self, request: HttpRequest, obj: Report | None = None) -> Any:
        fields = ["name", "cron", "time_zone", *self.channel_fields(request, obj), "enabled"]
        purpose = (
            "A report says what changed since the last one, and which shops could not be read. "
            "By e-mail and Telegram it brings the comparison's workbook."
        )
        return [(None, {"description": purpose, "fields": fields})]

    @admin.display(description="Report", ordering="name")
    def report(self, report: Report) -> str:
        return display.two_lines(report, report.schedule)

    @admin.display(description="Next", ordering="next_at")
    def next_report(self, report: Report) -> str:
        return display.moment(report.next_at)

    @admin.action(description="Send now", permissions=["change"])
    def send_now(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        count = send_now(Report.objects.filter(pk__in=reports.values("pk")))
        self.message_user(request, f"Queued {counted(count, 'report')}. A worker sends it within seconds.")
