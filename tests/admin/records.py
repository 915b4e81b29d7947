"""Rows for the admin to show, made through the product's own services."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from crawling.models import Page, Process, Snapshot
from ingestion.lifecycle import close_run
from ingestion.service import Observation, ingest
from scraping.response import Response
from sources.registry import add_source
from sources.runs import start_run


def source(url="https://shop.example/mugs", **fields):
    return add_source(url, **{"type": "list", **fields})[0]


def mug(name="blue", host="shop.example", **fields):
    facts = {"title": f"{name} mug", "price": "8.00", "currency": "EUR", "availability": "in_stock"}
    return {"url": f"https://{host}/p/{name}", **facts, **fields}


@transaction.atomic
def crawl(source, items=(), reason="", detail=""):
    run = start_run(source)
    run.started_at = timezone.now() - timedelta(seconds=42)
    run.save()
    if items:
        ingest(source, [Observation(list(items), "list", timezone.now())], run)
    close_run(run, reason, detail)
    run.refresh_from_db()
    source.refresh_from_db()
    return run


def page(run, url, **fields):
    return Page.objects.create(run=run, key=run.pages.count(), url=url, type="list", via="next", **fields)


def snapshot(run, body, reason="blocked", headers=None, url="https://shop.example/mugs"):
    response = Response(url, body.encode(), 200, headers or {"content-type": "text/html"})
    saved = Snapshot.of(response, "list", run and run.pk, reason if run else "")
    saved.save()
    return saved


def heartbeat(role, name=None, seconds_ago=0, **fields):
    # Ahead of the clock, so that a slow test does not find it silent.
    seen_at = timezone.now() + timedelta(seconds=-seconds_ago or 600)
    return Process.objects.create(name=name or f"{role}@host", role=role, seen_at=seen_at, **fields)


def shelf(prices=("8.00", "9.50", "12.00", "14.00")):
    """A list whose cards show a member's price and, less prominently, a trade price."""
    cards = "".join(
        f'<li class="card"><a href="/p/{number}"><img src="/{number}.png"><h2>Mug number {number}</h2></a>'
        f'<span class="price">€{price}</span><i class="trade" data-amount="{number + 1}.25"></i></li>'
        for number, price in enumerate(prices)
    )
    return (
        f'<html lang="en"><title>Mugs</title><body><main><h1>Mugs</h1><ul>{cards}</ul></main></body></html>'
    )
