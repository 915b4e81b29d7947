"""Importing a page's module registers it."""

from ingestion.admin import changes, products, rates

__all__ = ["changes", "products", "rates"]
