"""Reaching a shop within its limits: turns, robots.txt, tier, proxies and cooldowns."""
