from alerts.admin import deliveries, rules

__all__ = ["deliveries", "rules"]
