import json
import logging

from crawling.logs import ContextFilter
from gifty.logs import JsonFormatter
from tests.shop import Reply


def test_a_json_log_line_names_its_provider_source_and_run(crawler, shop, caplog):
    caplog.handler.addFilter(ContextFilter())
    shop.replies["/c/mugs"] = Reply("", 500)
    run = crawler.crawl(crawler.add(f"{shop.url}/c/mugs"))
    warning = next(record for record in caplog.records if record.levelno == logging.WARNING)
    line = json.loads(JsonFormatter().format(warning))
    assert (line["provider"], line["source"], line["run"]) == (run.provider.key, run.source_id, run.pk)
    assert "500" in line["message"]
