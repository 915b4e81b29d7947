"""Sending, in a thread for each destination, so that a dead channel holds up nothing else."""

import logging
import threading
import time
import traceback
from collections import Counter

from django.db import Error as DatabaseError
from django.db import transaction
from django.utils import timezone

from alerts.models import AlertRule, Channel, Delivery, Destination
from alerts.outbox import claims
from alerts.outbox.digests import new_delivery
from alerts.transports.base import Attachment, SendFailure
from sources.sql import release_connection

log = logging.getLogger(__name__)


def start_senders() -> list[threading.Thread]:
    """Starts a thread for each free destination with something due, while there are places."""
    due = Delivery.objects.due().filter(channel__destination__free_at__lte=timezone.now())
    if not (channel_ids := set(due.values_list("channel", flat=True))):
        return []
    held = Destination.objects.filter(holder__isnull=False, free_at__gt=timezone.now())
    busy = Counter(held.values_list("kind", flat=True))
    channels = Channel.objects.filter(pk__in=channel_ids).select_related("destination")
    by_destination = {one.destination_id: one for one in channels.order_by("destination__free_at")}
    threads = []
    for channel in by_destination.values():
        destination, places = channel.destination, channel.transport.places
        # Half the places are kept for channels that answer.
        has_place = busy[destination.kind] < (places // 2 if destination.failure_streak else places)
        if has_place and (claim := claims.claim(channel__destination=destination)):
            busy[destination.kind] += 1
            # If the process ends first, the lease runs out and another worker sends it.
            threads.append(threading.Thread(target=_drain, args=(claim,), name="alerts", daemon=True))
            threads[-1].start()
    return threads


def queue_test(sender: AlertRule | Channel) -> Delivery:
    return new_delivery(sender, test=True)


def send_test(sender: AlertRule | Channel) -> Delivery:
    """Sends from this thread. While the channel must not be called, the test waits in the outbox instead."""
    with transaction.atomic():
        delivery = queue_test(sender)
        claim = claims.claim(pk=delivery.pk)
    if claim:
        _send(claim)
    delivery.refresh_from_db()
    return delivery


def _drain(claim: claims.ClaimedDelivery | None) -> None:
    try:
        while claim and _send(claim):
            release_connection()
            time.sleep(claim.transport.pause)
            claim = claims.claim(channel__destination=claim.delivery.channel.destination)
    except DatabaseError as error:
        log.warning("An alert's outcome was not recorded, so it may be sent again: %s", error)
    finally:
        release_connection()


def _send(claim: claims.ClaimedDelivery) -> bool:
    """Sends the delivery's next message and records the outcome."""
    release_connection()
    channel = claim.delivery.channel
    try:
        claims.record_success(claim, parts=_transmit(claim))
    except SendFailure as failure:
        log.warning("Alert %s to channel %d was not sent: %s", claim.delivery.uid, channel.pk, failure)
        claims.record_failure(claim, failure)
        return False
    finally:
        if claim.transport.address != channel.address:
            channel.follow_move(claim.transport.address)
    return True


def _transmit(claim: claims.ClaimedDelivery) -> int:
    """Returns how many messages the delivery has."""
    payload, content = claim.delivery.payload, claim.delivery.attachment
    try:
        attachment = Attachment(payload["report"]["file"], bytes(content)) if content else None
        messages = claim.transport.messages(payload, attachment)
        claim.transport.send(messages[claim.attempt.part - 1], str(claim.delivery.uid))
    except SendFailure:
        raise
    except Exception as error:
        # Without the error's own words, which may quote the address.
        log.error("Sending failed at\n%s", "".join(traceback.format_tb(error.__traceback__)))
        raise SendFailure(f"Gifty failed with {type(error).__name__}. Its log has the place.") from None
    return len(messages)
