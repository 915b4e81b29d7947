"""Gifty's CPU time for a list page against Scrapy's, on one loopback shop."""
