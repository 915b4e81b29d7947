"""Whether a product or an incident is a rule's business."""

from collections.abc import Set
from decimal import Decimal

from alerts.models import AlertRule
from ingestion.models import Product
from ingestion.text import fold
from scraping.lazy import cached_property
from sources.models import Incident


class Scope:
    def __init__(self, rule: AlertRule) -> None:
        self.rule = rule
        self._phrases = [words for phrase in fold(rule.words).split(",") if (words := phrase.split())]

    def holds_product(self, product: Product, price: Decimal | None, source_ids: Set[int]) -> bool:
        """`source_ids` are those that list the product: any of them may be the one to see a change."""
        ceiling = self.rule.max_price
        return (
            self._holds_provider(product.provider_id)
            and (ceiling is None or (price is not None and price <= ceiling))
            and (self.rule.source is None or not self._family.isdisjoint(source_ids))
            and self._has_words(product.search_text)
        )

    def holds_incident(self, incident: Incident) -> bool:
        any_source = self.rule.source is None or incident.source_id is None
        return self._holds_provider(incident.provider_id) and (
            any_source or incident.source_id in self._family
        )

    def _holds_provider(self, provider_id: int) -> bool:
        wanted = self.rule.source.provider_id if self.rule.source else self.rule.provider_id
        return wanted in (None, provider_id)

    def _has_words(self, text: str) -> bool:
        return not self._phrases or any(all(word in text for word in words) for words in self._phrases)

    @cached_property
    def _family(self) -> set[int]:
        return set(self.rule.source.family_ids()) if self.rule.source else set()
