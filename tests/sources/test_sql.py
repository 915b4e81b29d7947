import tracemalloc

import pytest

from sources import sql

pytestmark = pytest.mark.django_db


def test_a_prepared_statement_is_planned_once():
    assert [sql.run_prepared("SELECT %(n)s::int + 41", n=n) for n in (1, 2)] == [[(42,)], [(43,)]]
    kept = "SELECT count(*) FROM pg_prepared_statements WHERE statement = 'SELECT $1::int + 41'"
    assert sql.run(kept) == [(1,)]


def test_a_connection_does_not_keep_the_values_of_past_statements():
    sql.run_prepared("SELECT 1")
    tracemalloc.start()
    try:
        for number in range(20):
            sql.run("SELECT length(%(text)s)", text=f"{number:1000000}")
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 5_000_000
