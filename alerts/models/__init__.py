from alerts.models.cursor import Cursor
from alerts.models.lane import Lane
from alerts.models.outbox import Attempt, Delivery, Match
from alerts.models.rule import AlertRule

__all__ = ["AlertRule", "Attempt", "Cursor", "Delivery", "Lane", "Match"]
