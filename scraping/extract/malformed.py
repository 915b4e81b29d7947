"""The error of documents that are read as a stream."""


class Malformed(ValueError):
    """A sitemap or feed is broken or cut short, so what was read of it is not the whole."""
