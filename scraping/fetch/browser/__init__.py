"""Fetching with Chromium. `pool` is the way in. `executable` finds Chromium without loading Playwright."""
