"""The Celery application. Redis only wakes workers: leases, not the broker, redeliver lost work."""

from celery import Celery, signals
from django.conf import settings

app = Celery("gifty", broker=settings.REDIS_URL.replace("unix://", "redis+socket://"))
app.conf.update(
    include=["crawling.tasks", "ingestion.tasks", "alerts.tasks"],
    task_default_queue="control",
    task_ignore_result=True,
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_send_task_events=True,
    # A sender must learn at once that Redis is away; a worker waits for it for ever.
    task_publish_retry=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_prefetch_count_reduction=False,
    broker_transport_options={
        # With ack emulation, a worker exits when Redis restarts under a task that it has not acknowledged.
        "ack_emulation": False,
        "priority_steps": [0],
        "queue_order_strategy": "round_robin",
        "socket_connect_timeout": 2,
        "max_retries": 0,
    },
    timezone=settings.TIME_ZONE,
)
app.set_default()
# With a receiver here, Celery leaves logging as Django set it up.
signals.setup_logging.connect(lambda **_: None, weak=False)
