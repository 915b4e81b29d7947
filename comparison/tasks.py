from celery import shared_task

from comparison.updating import pacing


@shared_task
def update() -> None:
    pacing.update_for_a_while()
