import zlib

from django.db import models

from scraping.response import Response
from sources.models import CrawlRun


class Snapshot(models.Model):
    """The page behind one kind of failure in a run, or, with no run, behind a preview."""

    MAX_FAILURE_BYTES = 1024 * 1024
    MAX_PREVIEW_BYTES = 8 * 1024 * 1024

    run = models.ForeignKey(CrawlRun, models.CASCADE, null=True, related_name="snapshots", db_index=False)
    reason = models.CharField(max_length=30, blank=True)
    url = models.TextField()
    type = models.CharField(max_length=10)
    status = models.PositiveSmallIntegerField()
    headers = models.JSONField(default=dict)
    packed_body = models.BinaryField()
    truncated = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "reason"], name="one_snapshot_a_reason")]

    def __str__(self) -> str:
        return self.url

    @classmethod
    def of(cls, response: Response, type: str, run_id: int | None = None, reason: str = "") -> "Snapshot":
        limit = cls.MAX_FAILURE_BYTES if run_id else cls.MAX_PREVIEW_BYTES
        body = response.open().read(limit + 1)
        headers = {
            name: value.encode(errors="replace").decode().replace("\0", "")[:1000]
            for name, value in response.headers.items()
            if name != "set-cookie" and name.isprintable()
        }
        return cls(
            run_id=run_id,
            reason=reason,
            url=response.url,
            type=type,
            status=response.status,
            headers=headers,
            packed_body=zlib.compress(body[:limit]),
            truncated=len(body) > limit,
        )

    def response(self) -> Response:
        return Response(self.url, zlib.decompress(self.packed_body), self.status, self.headers)
