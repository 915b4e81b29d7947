"""Importing a page's module registers it."""

from gifty.dashboard.admin import accounts, beat, tokens

__all__ = ["accounts", "beat", "tokens"]
