"""Row counts whose cost does not grow with the table."""

import json
from typing import Any

from django.db.models import QuerySet

EXACT_UP_TO = 10_000


def estimated_count(rows: QuerySet[Any]) -> int:
    """Exact up to `EXACT_UP_TO`, and the query planner's estimate above it."""
    keys = rows.order_by().values("pk")
    counted = keys[: EXACT_UP_TO + 1].count()
    if counted <= EXACT_UP_TO:
        return counted
    (explained,) = json.loads(keys.explain(format="json"))
    return max(counted, int(explained["Plan"]["Plan Rows"]))
