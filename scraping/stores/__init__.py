"""Store adapters: every public module here, and every entry point in the group `gifty.stores`."""

import logging
import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from scraping.stores._store import Store

__all__ = ["Store", "all_stores", "find_store"]

ENTRY_POINT_GROUP = "gifty.stores"

logger = logging.getLogger(__name__)


@cache
def all_stores() -> tuple[Store, ...]:
    """Other packages' adapters come first, and replace a built-in one with the same key."""
    by_key: dict[str, Store] = {}
    for store in (*_installed(), *_built_in()):
        by_key.setdefault(store.key, store)
    return tuple(by_key.values())


def find_store(key: str | None, url: str) -> Store | None:
    """The adapter with this key, else the one that serves the address's host."""
    stores = all_stores()
    named = next((store for store in stores if store.key == key), None)
    return named or next((store for store in stores if store.serves(url)), None)


def _built_in() -> Iterator[Store]:
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            for value in vars(import_module(f"{__name__}.{found.name}")).values():
                if isinstance(value, type) and issubclass(value, Store) and value is not Store:
                    yield value()


def _installed() -> Iterator[Store]:
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            store = entry.load()()
            if not isinstance(store, Store) or not store.key:
                raise TypeError("it is not a subclass of scraping.stores.Store with a key")
        except Exception as error:  # Someone else's broken package must not stop every shop.
            logger.warning("The store adapter %s was not loaded: %s", entry.value, error)
        else:
            yield store
