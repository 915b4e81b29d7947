"""What a rule can listen for."""

from django.db import models


class Event(models.TextChoices):
    NEW_PRODUCT = "new_product", "New product"
    PRICE_DROP = "price_drop", "Price drop"
    PRICE_RISE = "price_rise", "Price rise"
    LOWEST_EVER = "lowest_ever", "Lowest price ever"
    BACK_IN_STOCK = "back_in_stock", "Back in stock"
    GONE = "gone", "Product gone"
    PROVIDER_BLOCKED = "provider_blocked", "Provider blocked"
    SOURCE_BROKEN = "source_broken", "Source broken"
    SUSPICIOUS_RESULT = "suspicious_result", "Suspicious result"
    RECOVERED = "recovered", "Recovered"
