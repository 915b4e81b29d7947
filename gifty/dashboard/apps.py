from django.apps import AppConfig
from django.db.models.signals import post_migrate


class DashboardConfig(AppConfig):
    name = "gifty.dashboard"

    def ready(self) -> None:
        from gifty.dashboard.groups import create_groups

        post_migrate.connect(create_groups, sender=self)
