"""Importing a page's module registers it."""

from crawling.admin import providers, runs, snapshots, sources

__all__ = ["providers", "runs", "snapshots", "sources"]
