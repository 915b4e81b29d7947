from celery import shared_task

from ingestion import rate_refresh


@shared_task
def refresh_rates() -> None:
    rate_refresh.refresh()
