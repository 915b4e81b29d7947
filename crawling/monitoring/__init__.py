"""What is happening and why, as the admin, /health, /metrics and `gifty status` all tell it."""
