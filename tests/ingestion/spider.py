"""A spider for `scrapy runspider`, which reads a test shop's pages of JSON."""

import scrapy


class MugSpider(scrapy.Spider):
    name = "mugs"
    custom_settings = {
        "ITEM_PIPELINES": {"gifty.scrapy.GiftyPipeline": 800},
        "TELNETCONSOLE_ENABLED": False,
        "RETRY_ENABLED": False,
    }

    async def start(self):
        for url in self.pages.split():
            yield scrapy.Request(url)

    def parse(self, response):
        yield from response.json()
