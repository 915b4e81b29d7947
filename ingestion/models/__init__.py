from ingestion.models.change import Change
from ingestion.models.listing import Listing, Sighting
from ingestion.models.product import Alias, Product
from ingestion.models.rate import ExchangeRate

__all__ = ["Alias", "Change", "ExchangeRate", "Listing", "Product", "Sighting"]
