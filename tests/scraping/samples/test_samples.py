"""Small pages in the manner of real shops, each with its right answer. They are model-labelled.

A sample's `html` follows the `<html>` tag. Addresses are relative to the shop, and "" stands for no value.
"""

import tomllib
from pathlib import Path

import pytest

from scraping.extract import extract
from scraping.response import Response

SHOP = "https://shop.example"
SAMPLES = {
    f"{path.stem}: {name}": sample
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, sample in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def read(sample, type):
    text = sample.get("body") or f'<!doctype html><html lang="{sample.get("lang", "")}">{sample["html"]}'
    url = SHOP + sample.get("path", "/page")
    return extract(Response(url, text.encode(), sample.get("status", 200), sample.get("headers", {})), type)


def shown(value):
    if hasattr(value, "normalize"):
        return f"{value.normalize():f}"
    return str(value or "").removeprefix(SHOP)


def answer(result, field):
    match field:
        case "products":
            return [f"{shown(item.url)} | {item.title} | {shown(item.price)}" for item in result.products]
        case "stock":
            return [shown(item.availability) for item in result.products]
        case "ids":
            return [shown(item.external_id) for item in result.products]
        case "links":
            return [shown(link.url) for link in result.links]
        case "blocked":
            return result.blocked is not None
        case "type" | "next_url":
            return shown(getattr(result, field))
    return shown(getattr(result.products[0], field)) if result.products else ""


@pytest.mark.parametrize("type_is_given", [True, False], ids=["typed", "auto"])
@pytest.mark.parametrize("name", SAMPLES)
def test_sample_is_read_as_a_shopper_reads_it(name, type_is_given):
    sample = SAMPLES[name]
    expected = sample["expect"]
    result = read(sample, expected.get("type", "product") if type_is_given else "auto")
    assert result.error is None
    assert {field: answer(result, field) for field in expected} == expected
