from ingestion.models.change import Change
from ingestion.models.held import HeldItem
from ingestion.models.identity import Alias, IdentityReason, Merge
from ingestion.models.listing import Listing, Sighting
from ingestion.models.product import PricePoint, Product
from ingestion.models.rate import ExchangeRate
from ingestion.models.search import SearchEntry, SearchWord
from ingestion.models.shop import Catalogue, LastSeen, last_seen
from ingestion.models.variant import Variant, variants_json

__all__ = [
    "Alias",
    "Catalogue",
    "Change",
    "ExchangeRate",
    "HeldItem",
    "IdentityReason",
    "LastSeen",
    "Listing",
    "Merge",
    "PricePoint",
    "Product",
    "SearchEntry",
    "SearchWord",
    "Sighting",
    "Variant",
    "last_seen",
    "variants_json",
]
