"""A Scrapy item pipeline that sends a spider's products to Gifty as one run. It needs no Django.

ITEM_PIPELINES = {"gifty.scrapy.GiftyPipeline": 800}
GIFTY_URL, GIFTY_TOKEN, GIFTY_SOURCE_ID = "http://127.0.0.1:8000", "gifty_...", 7
"""

import json
import logging
import os
import time
from typing import Any, Self

import httpx
from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import DeferredLock
from twisted.internet.threads import deferToThread

from gifty.client import GiftyError

logger = logging.getLogger(__name__)

MAX_ITEMS = 1000
# Leaves room for the envelope under the gate's 8 MiB.
MAX_BYTES = 7 << 20
MAX_PAUSE_SECONDS = 60
_REFUSED_STATUS = "httperror/response_ignored_status_count/"
_TROUBLE = ("log_count/ERROR", "log_count/CRITICAL", "retry/max_reached", "spider_exceptions/")


class Gate:
    """Blocking calls to the ingest routes. All are safe to repeat, so a passing fault is retried."""

    def __init__(self, url: str, token: str, retries: int, pause: float) -> None:
        self._client = httpx.Client(base_url=url, headers={"Authorization": f"Token {token}"}, timeout=300)
        self.retries, self._pause = retries, pause

    def post(self, path: str, body: str) -> dict[str, Any]:
        for attempt in range(self.retries + 1):
            if attempt:
                time.sleep(min(self._pause * 2 ** (attempt - 1), MAX_PAUSE_SECONDS))
            try:
                reply = self._client.post(path, content=body, headers={"Content-Type": "application/json"})
            except httpx.TransportError as error:
                failure = GiftyError("unreachable", f"Cannot reach Gifty at {self._client.base_url}: {error}")
                continue
            if reply.is_success:
                return reply.json()
            detail = f"Gifty answered {reply.status_code} to {path}: {reply.text[:300]}"
            failure = GiftyError("refused", detail)
            if not reply.is_server_error and reply.status_code not in (408, 429):
                break
        raise failure

    def close(self) -> None:
        self._client.close()


class GiftyPipeline:
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._source_id = int(self._required("GIFTY_SOURCE_ID"))
        self._batch_size = min(settings.getint("GIFTY_BATCH_SIZE", 500), MAX_ITEMS)
        self._gate = Gate(
            self._required("GIFTY_URL"),
            self._required("GIFTY_TOKEN"),
            settings.getint("GIFTY_RETRIES", 7),
            settings.getfloat("GIFTY_RETRY_SECONDS", 1),
        )
        self._turn = DeferredLock()
        self._run_id: int | None = None
        self._batch: list[str] = []
        self._bytes = 0
        self._failure = ""
        self._ignored: set[str] = set()
        # Only this signal says why the spider stopped.
        crawler.signals.connect(self._end_run, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def open_spider(self) -> None:
        opened = await self._post("/internal/runs", json.dumps({"source_id": self._source_id}))
        self._run_id = opened["id"]

    async def process_item(self, item: Any) -> Any:
        text = json.dumps(ItemAdapter(item).asdict(), default=_as_json)
        if len(text) > MAX_BYTES:
            raise GiftyError("too_large", f"An item is larger than {MAX_BYTES >> 20} MiB.")
        # Taken before the wait, because other items arrive during it.
        full = self._take_batch() if self._bytes + len(text) > MAX_BYTES else []
        self._batch.append(text)
        self._bytes += len(text)
        if not full and len(self._batch) >= self._batch_size:
            full = self._take_batch()
        await self._send(full)
        return item

    def _take_batch(self) -> list[str]:
        batch, self._batch, self._bytes = self._batch, [], 0
        return batch

    async def _send(self, batch: list[str]) -> None:
        if not batch:
            return
        body = f'{{"source_id": {self._source_id}, "run_id": {self._run_id}, "items": [{",".join(batch)}]}}'
        try:
            result = await self._post("/internal/ingest", body)
        except GiftyError as error:
            self._give_up(len(batch), error)
            return
        for rejection in result["rejected"]:
            logger.warning("Gifty rejected %.200s: %s", batch[rejection["index"]], rejection["reason"])
        if ignored := set(result.get("ignored_fields", ())) - self._ignored:
            logger.warning("Gifty ignores these fields: %s.", ", ".join(sorted(ignored)))
            self._ignored |= ignored
        for name in ("created", "updated", "unchanged"):
            self._count(name, result[name])
        self._count("rejected", len(result["rejected"]))

    def _give_up(self, unsent: int, error: GiftyError) -> None:
        """Reading on would cost the shop requests for items that have nowhere to go."""
        logger.error("%d items were not delivered. %s", unsent, error.detail)
        self._count("undelivered", unsent)
        self._gate.retries = 0
        if not self._failure and (engine := self._crawler.engine):
            deferred_from_coro(engine.close_spider_async(reason="gifty_unavailable"))
        self._failure = error.detail

    async def _end_run(self, reason: str) -> None:
        try:
            if self._run_id is not None:
                await self._send(self._take_batch())
                doubt = self._failure or self._doubt(reason)
                ending = f"/internal/runs/{self._run_id}/{'abort' if doubt else 'complete'}"
                run = await self._post(ending, json.dumps({"detail": doubt}))
                logger.info("Gifty run %s is %s. %s", run["id"], run["state"], run["detail"] or "")
        except GiftyError as error:
            logger.error("Gifty run %s stays open. %s", self._run_id, error.detail)
        finally:
            self._gate.close()

    def _doubt(self, reason: str) -> str:
        """Why the spider may not have seen every product; nothing if it finished cleanly."""
        if reason != "finished":
            return f"The spider stopped early: {reason}."
        for name, count in self._crawler.stats.get_stats().items():
            refused = name.startswith(_REFUSED_STATUS) and not name.endswith(("/404", "/410"))
            if count and (refused or name.startswith(_TROUBLE)):
                return f"The spider met errors: {name} is {count}."
        return ""

    async def _post(self, path: str, body: str) -> dict[str, Any]:
        """Off the reactor's thread, and one at a time, in order."""
        return await maybe_deferred_to_future(self._turn.run(deferToThread, self._gate.post, path, body))

    def _count(self, name: str, count: int) -> None:
        self._crawler.stats.inc_value(f"gifty/{name}", count)

    def _required(self, name: str) -> str:
        if value := str(self._crawler.settings.get(name) or os.environ.get(name, "")).strip():
            return value
        raise GiftyError("not_configured", f"Set {name} in the Scrapy settings or the environment.")


def _as_json(value: object) -> object:
    return list(value) if isinstance(value, set | frozenset) else str(value)
