"""Whether the database can be used."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

PATIENCE_SECONDS = 3
# Loading the migrations is slow, and a process whose migrations are all applied gets no new ones.
_migrated: set[str] = set()


def connect() -> None:
    """Raise a DatabaseError sooner than the pool would: whoever asks about health will not wait long."""
    pool = getattr(connection, "pool", None)
    if pool is not None and connection.connection is None:
        pool.open()
        with connection.wrap_database_errors:
            pool.putconn(pool.getconn(PATIENCE_SECONDS))


def migrations_pending() -> bool:
    name = connection.settings_dict["NAME"]
    if name not in _migrated:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return True
        _migrated.add(name)
    return False
