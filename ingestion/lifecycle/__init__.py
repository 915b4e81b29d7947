"""What happens to products apart from being read: being missed, a run's end, the operator's actions."""

from ingestion.lifecycle.address_rules import address_rule, set_address_rule
from ingestion.lifecycle.misses import delete_products, retire_unlisted
from ingestion.lifecycle.renamed import follow_renamed
from ingestion.lifecycle.repairs import Refused, confirm_prices, strike_price, undo_merge
from ingestion.lifecycle.run_end import close_run, confirm
from ingestion.lifecycle.seen import mark_seen, page_gone, products_to_reread, shield, unlist, unseen_products

__all__ = [
    "Refused",
    "address_rule",
    "close_run",
    "confirm",
    "confirm_prices",
    "delete_products",
    "follow_renamed",
    "mark_seen",
    "page_gone",
    "products_to_reread",
    "retire_unlisted",
    "set_address_rule",
    "shield",
    "strike_price",
    "undo_merge",
    "unlist",
    "unseen_products",
]
