"""Plain SQL for what runs for every page or product, where the ORM would cost more than the query.

Set-wise queries use `any_of` and `LATERAL (... OFFSET 0)` so that the planner probes an index
for each key. During a first crawl its statistics lag far behind, and it would choose to scan.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
import psycopg
from django.db import connection
from django.db.models import Model

Rows = Sequence[Sequence[Any]]


def run(statement: str, **parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


def run_prepared(statement: str, **parameters: Any) -> list[tuple[Any, ...]]:
    """For a statement of every page, whose planning would cost more than its work."""
    connection.ensure_connection()
    connection.connection.prepare_threshold = 0
    try:
        with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as cursor:
            return cursor.execute(statement, parameters).fetchall()
    finally:
        # Left on, psycopg would keep the last 100 statements, and Django's hold all their values.
        connection.connection.prepare_threshold = None


def release_connection() -> None:
    """Gives the thread's connection back to the pool. Called before any wait, so 200 threads need 8."""
    if not connection.in_atomic_block:
        connection.close()


def copy(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Insert rows. Arrays and JSON are given as their text."""
    if not rows:
        return
    statement = f"COPY {model._meta.db_table} ({', '.join(columns)}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as stream:
        for row in rows:
            stream.write_row(row)


def update(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Overwrite the rows named by the `id` column; values are given as for `copy`."""
    if not rows:
        return
    types = {field.column: field.db_type(connection) for field in model._meta.concrete_fields}
    value = {name: f"(given ->> {place})::{types[name]}" for place, name in enumerate(columns)}
    row_id = value.pop("id")
    assignments = ", ".join(f"{name} = {expression}" for name, expression in value.items())
    run(
        f"UPDATE {model._meta.db_table} SET {assignments} "
        f"FROM jsonb_array_elements(%(rows)s::jsonb) AS given WHERE id = {row_id}",
        rows=as_json(rows),
    )


def as_json(records: object) -> str:
    return msgspec.json.encode(records).decode()


def any_of(parameter: str) -> str:
    """SQL's ANY over a parameter made by `array`, whose length the planner cannot see."""
    return f"ANY((SELECT %({parameter})s::bigint[])::bigint[])"


def array(numbers: Iterable[int]) -> str:
    """An array literal; psycopg's own adapter for lists is many times slower."""
    return "{" + ",".join(map(str, numbers)) + "}"


def new_ids(model: type[Model], count: int) -> list[int]:
    statement = (
        f"SELECT array_agg(nextval('{model._meta.db_table}_id_seq')) FROM generate_series(1, %(count)s)"
    )
    return run(statement, count=count)[0][0] if count else []
