"""Whether a rule covers a product, a variant or an incident."""

from collections import defaultdict
from collections.abc import Iterable, Set
from decimal import Decimal

from alerts.models import AlertRule, Watch
from alerts.offers import variant_meant
from ingestion.models import Listing, Product, Variant
from ingestion.text import fold
from scraping.lazy import cached_property
from sources.models import Incident, ParsingSource


class Scope:
    def __init__(self, rule: AlertRule) -> None:
        self.rule = rule
        self.watch: Watch | None = getattr(rule, "watch", None)
        self._phrases = [words for phrase in fold(rule.words).split(",") if (words := phrase.split())]
        self._is_one_page = rule.source is not None and rule.source.type == ParsingSource.Type.PRODUCT

    def holds_product(self, product: Product, source_ids: Set[int]) -> bool:
        """`source_ids` are those that list the product: any of them may be the one to see a change."""
        return (
            (self.rule.source is None or not self._family.isdisjoint(source_ids))
            and self._holds_provider(product.provider_id)
            and (not self._phrases or self._has_words(product))
        )

    def holds_price(self, price: Decimal | None) -> bool:
        return self.rule.max_price is None or (price is not None and price <= self.rule.max_price)

    def followed_variant(self, product: Product) -> Variant | None:
        """The variant that the watch or the source's address names. Raises NoSuchVariant."""
        if not (self.rule.source and self._is_one_page):
            return None
        key = self.watch.variant if self.watch else ""
        return variant_meant(list(product.variants.all()), product.url, self.rule.source.url, key)

    def holds_incident(self, incident: Incident) -> bool:
        any_source = self.rule.source is None or incident.source_id is None
        return self._holds_provider(incident.provider_id) and (
            any_source or incident.source_id in self._family
        )

    def _holds_provider(self, provider_id: int) -> bool:
        wanted = self.rule.source.provider_id if self.rule.source else self.rule.provider_id
        return wanted in (None, provider_id)

    def _has_words(self, product: Product) -> bool:
        text = fold(" ".join(filter(None, [product.title, product.brand, product.sku])))
        return any(all(word in text for word in words) for words in self._phrases)

    @cached_property
    def _family(self) -> set[int | None]:
        source = self.rule.source
        return set(source.family_ids()) if source and not self._is_one_page else {self.rule.source_id}


def listing_sources(product_ids: Iterable[int]) -> dict[int, set[int]]:
    found = defaultdict(set)
    listings = Listing.objects.filter(product__in=product_ids)
    for product_id, source_id in listings.values_list("product", "source"):
        found[product_id].add(source_id)
    return found
