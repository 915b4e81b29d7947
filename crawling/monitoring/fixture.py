"""A saved page as files that `gifty extract` reads."""

import io
import json
import zipfile

from crawling.models import Snapshot
from crawling.monitoring.masking import mask_response

# These describe the bytes as they were sent, not as they were saved.
_TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")


def page_name(snapshot: Snapshot) -> str:
    content_type = snapshot.headers.get("content-type", "html")
    suffix = next((kind for kind in ("html", "json", "xml", "csv") if kind in content_type), "txt")
    return f"snapshot-{snapshot.pk}.{suffix}"


def as_fixture(snapshot: Snapshot) -> bytes:
    """A zip of the masked page and `case.jsonl`, the line that `gifty extract --batch` needs for it."""
    response = mask_response(snapshot.response())
    case = {
        "file": page_name(snapshot),
        "url": response.url,
        "type": snapshot.type or "auto",
        "status": response.status,
        "headers": {
            name: value for name, value in response.headers.items() if name not in _TRANSPORT_HEADERS
        },
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(page_name(snapshot), response.body)
        archive.writestr("case.jsonl", json.dumps(case) + "\n")
    return packed.getvalue()
