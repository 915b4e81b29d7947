from celery import shared_task

from alerts import digests, matching, retention, sending


@shared_task
def send_alerts() -> None:
    matching.match_news()
    digests.pack_digests()
    sending.start_senders()


@shared_task
def prune() -> None:
    retention.prune()
