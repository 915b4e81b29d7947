"""Keeping matches, events and the price index up with the catalogue, one short transaction at a time."""

from collections.abc import Callable

from django.db import IntegrityError, connection, transaction

from comparison.models import Item, PendingProduct
from comparison.updating.changes import follow_changes
from comparison.updating.items import match_items
from comparison.updating.own_shops import mirror_new_shop
from comparison.updating.products import match_products
from comparison.updating.survey import survey, survey_if_due
from comparison.updating.terms import index_products

LOCK = 0x636F6D70
# The most urgent first. Each does one batch, and says whether there was any to do.
ITEM_STEPS = (follow_changes, mirror_new_shop, index_products, match_items)
STEPS = (*ITEM_STEPS, survey_if_due, match_products)


def update() -> None:
    while update_once(wait=True):
        pass


def update_once(*, wait: bool) -> bool:
    """Does the most urgent batch, if there is any. Without `wait`, it yields to another updater."""
    return _step(lambda: any(step() for step in STEPS), wait=wait)


def update_items(progress: Callable[[int], None] = lambda waiting: None) -> None:
    """Brings every item's matches up to date, and leaves matching between shops to the workers."""

    def step() -> bool:
        return any(step() for step in ITEM_STEPS) or match_products(for_items_only=True)

    while _step(step, wait=True):
        progress(backlog())
    _step(survey, wait=True)


def backlog() -> int:
    """How many items wait to be matched, and how many products to be indexed."""
    return (
        Item.objects.filter(needs_matching=True).count()
        + PendingProduct.objects.filter(indexed_at=None).count()
    )


def _step(work: Callable[[], bool], *, wait: bool) -> bool:
    for attempts_left in (2, 1, 0):
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_xact_lock({LOCK})")
                return (wait or cursor.fetchone()[0]) and work()
        except IntegrityError:
            # A product or an item was deleted while it was being matched.
            if not attempts_left:
                raise
    return False
