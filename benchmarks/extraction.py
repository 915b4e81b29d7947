"""CPU time to read one real product page, from its bytes to its product.

    python -m benchmarks.extraction CORPUS

CORPUS holds `products/expected.json`, which lists saved pages with their `file`, `url` and `headers`.
Exits 1 when the median is over the limit.
"""

import argparse
import gzip
import json
import statistics
import sys
import time
from pathlib import Path

from scraping.extract import extract
from scraping.response import Response

LIMIT_MS = 30
ROUNDS = 3


def load_pages(folder: Path) -> list[Response]:
    pages = []
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        body = (folder / case["file"]).read_bytes()
        headers = {name.lower(): value for name, value in case["headers"].items()}
        pages.append(
            Response(
                case["url"], gzip.decompress(body) if case["file"].endswith(".gz") else body, 200, headers
            )
        )
    return pages


def cpu_ms(page: Response, page_type: str) -> float:
    started = time.process_time()
    result = extract(page, page_type)
    elapsed = time.process_time() - started
    if result.error:
        sys.exit(f"{page.url} could not be read: {result.error}")
    return 1000 * elapsed


def measure(pages: list[Response], page_type: str) -> list[float]:
    """Each page's median over the rounds. A round reads every page once, as a crawl of many shops would."""
    rounds = [[cpu_ms(page, page_type) for page in pages] for _ in range(ROUNDS)]
    return sorted(statistics.median(times) for times in zip(*rounds, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    folder = parser.parse_args().corpus / "products"
    if not (folder / "expected.json").is_file():
        parser.error(f"{folder / 'expected.json'} does not exist. Name the folder that holds products/.")
    pages = load_pages(folder)
    print(f"{len(pages)} pages, median {statistics.median(len(page.body) for page in pages) / 1000:.0f} KB")
    medians = {}
    for page_type in ("product", "auto"):
        times = measure(pages, page_type)
        medians[page_type] = statistics.median(times)
        print(
            f"type {page_type}: median {medians[page_type]:.1f} ms, "
            f"90th percentile {times[len(times) * 9 // 10]:.1f} ms, slowest {times[-1]:.1f} ms"
        )
    if medians["product"] >= LIMIT_MS:
        sys.exit(f"The median for type product is over the limit of {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
