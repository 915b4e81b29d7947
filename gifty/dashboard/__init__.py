"""The admin site as a whole, and the other ways to ask after Gifty: /health, /metrics, status, doctor."""
