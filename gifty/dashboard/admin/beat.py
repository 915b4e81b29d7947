"""django-celery-beat's pages under Unfold, without which their action button does nothing."""

from typing import Any

from django.contrib import admin
from django_celery_beat import admin as beat
from django_celery_beat import models
from unfold.admin import ModelAdmin, TabularInline
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget


class TaskSelect(UnfoldAdminSelectWidget, beat.TaskSelectWidget):
    pass


class PeriodicTaskForm(beat.PeriodicTaskForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["task"].widget = UnfoldAdminTextInputWidget()
        self.fields["regtask"].widget = TaskSelect()


class PeriodicTaskAdmin(beat.PeriodicTaskAdmin, ModelAdmin):
    form = PeriodicTaskForm
    list_display = ["name", "enabled", "scheduler", "last_run_at"]
    date_hierarchy = None


class PeriodicTaskInline(beat.PeriodicTaskInline, TabularInline):
    pass


for model in (models.ClockedSchedule, models.CrontabSchedule, models.IntervalSchedule, models.SolarSchedule):
    plain = type(admin.site.get_model_admin(model))
    admin.site.unregister(model)
    admin.site.register(model, type(plain.__name__, (plain, ModelAdmin), {"inlines": [PeriodicTaskInline]}))

admin.site.unregister(models.PeriodicTask)
admin.site.register(models.PeriodicTask, PeriodicTaskAdmin)
