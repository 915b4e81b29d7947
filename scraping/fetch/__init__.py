"""From a URL to a response or a typed failure. Every call is synchronous and may come from any thread."""
