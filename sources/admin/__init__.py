"""The forms for sources and providers, and the parts that every app's admin pages are built from.

The pages for sources, providers and runs also show leases and pages, so `crawling.admin` registers them.
"""
