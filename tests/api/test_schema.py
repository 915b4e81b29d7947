"""Refresh the committed copy with: gifty spectacular --file docs/openapi.yaml"""

import copy
import re
from pathlib import Path

import pytest
import yaml
from django.contrib.staticfiles import finders
from django.core.management import call_command

from tests.api.compatibility import breaking_changes

COMMITTED = yaml.safe_load((Path(__file__).parents[2] / "docs" / "openapi.yaml").read_text())


def test_api_breaks_no_promise_of_the_committed_schema(api):
    assert list(breaking_changes(COMMITTED, api.get("/api/v1/schema/").json())) == []


def test_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    paths = yaml.safe_load((tmp_path / "schema.yaml").read_text())["paths"]
    assert {"/api/v1/scrape", "/api/v1/alert-rules/", "/internal/ingest"} < set(paths)


def test_docs_page_loads_only_files_that_gifty_serves(api):
    page = api.get("/api/v1/docs/").content.decode()
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(files) >= 3 and "://" not in page
    assert all(finders.find(file.removeprefix("/static/")) for file in files)


def changed(place, value):
    """The committed schema with one value replaced, or removed if it is None."""
    schema = part = copy.deepcopy(COMMITTED)
    *parents, last = place.split()
    for key in parents:
        part = part[key]
    if value is None:
        del part[last]
    else:
        part[last] = value
    return schema


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("paths /api/v1/changes/", None, "GET /api/v1/changes/: removed"),
        ("paths /api/v1/changes/ get parameters", [], "parameters.after: removed"),
        ("paths /api/v1/sources/ post responses 201", None, "201: removed"),
        ("components schemas Product properties gtin", None, "results[].gtin: removed"),
        ("components schemas Product properties price type", "number", "price: type changed"),
        ("components schemas Product properties url nullable", True, "url: now nullable"),
        ("components schemas Product required", [], "url: no longer promised"),
        ("components schemas SourceRequest required", ["cron"], "cron: now required"),
        ("components schemas SourceRequest properties type enum", ["auto"], "fewer values"),
        ("components schemas SourceRequest properties priority maximum", 10, "maximum tightened"),
    ],
)
def test_breaking_change_is_caught(place, value, words):
    assert any(words in found for found in breaking_changes(COMMITTED, changed(place, value)))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("components schemas Product properties colour", {"type": "string"}),
        ("components schemas Product properties title nullable", None),
        ("components schemas SourceRequest properties priority maximum", 1000),
    ],
)
def test_addition_is_no_breaking_change(place, value):
    assert list(breaking_changes(COMMITTED, changed(place, value))) == []
