"""A look at all offers, for what no change announces: new own prices, new rates, and the passing of time."""

import time
from datetime import timedelta

from django.utils import timezone

from comparison import price_index
from comparison.models import Match, PriceEvent
from comparison.updating import cursors
from comparison.updating.events import record_events

KEEP_EVENTS = timedelta(days=90)
LEAST_PAUSE_SECONDS = 10
# The pause is this many times as long as the survey took, which caps its share of a worker.
PAUSE_FACTOR = 50


def survey_if_due() -> bool:
    return time.time() >= (cursors.read("survey") or 0) and survey()


def survey() -> bool:
    started = time.monotonic()
    record_events(Match.objects.filter(item__matched_at__isnull=False))
    price_index.record_today()
    PriceEvent.objects.filter(at__lt=timezone.now() - KEEP_EVENTS).delete()
    pause = max(LEAST_PAUSE_SECONDS, PAUSE_FACTOR * (time.monotonic() - started))
    cursors.write("survey", round(time.time() + pause))
    return False
