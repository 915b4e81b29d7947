from sources.models.counter import MinuteCount, TotalCount
from sources.models.incident import Incident
from sources.models.provider import Provider, Proxy, Tier
from sources.models.run import CrawlRun
from sources.models.source import ParsingSource

__all__ = ["CrawlRun", "Incident", "MinuteCount", "ParsingSource", "Provider", "Proxy", "Tier", "TotalCount"]
