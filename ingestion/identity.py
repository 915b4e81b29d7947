"""Which product a reading means: by the shop's id, then by address."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from ingestion import facts, precedence, sql
from ingestion.readings import Reading
from sources.models import ParsingSource

# The provider is checked last, out of the planner's sight: it would read a new shop whole for each batch.
_CANDIDATES = """
SELECT p.id, p.url_key, p.external_id, p.status, p.basis <@ %(own)s::bigint[], p.alias,
       l.kind, l.digest, l.stale_since IS NULL
FROM (
    SELECT id, provider_id, url_key, external_id, status, basis, NULL::bigint AS alias
    FROM ingestion_product
    WHERE url_key = ANY((SELECT %(url_keys)s::bigint[])::bigint[])
       OR id_key = ANY((SELECT %(id_keys)s::bigint[])::bigint[])
    UNION ALL
    SELECT p.id, provider_id, p.url_key, external_id, status, basis, a.url_key
    FROM ingestion_alias a, LATERAL (SELECT * FROM ingestion_product WHERE id = a.product_id OFFSET 0) p
    WHERE a.url_key = ANY((SELECT %(url_keys)s::bigint[])::bigint[])
    OFFSET 0
) p
LEFT JOIN LATERAL (
    SELECT kind, digest, stale_since FROM ingestion_listing
    WHERE product_id = p.id AND source_id = %(source)s OFFSET 0
) l ON true
WHERE p.provider_id = %(provider)s
ORDER BY p.id
"""


class Match(msgspec.Struct, eq=False, gc=False):
    """As much of a product as tells whether a reading is news."""

    # 0 until it is stored.
    id: int
    url_key: int
    external_id: str | None
    status: str = "active"
    # Its fields were taken from this source's listings and no others'.
    own: bool = True
    # Of this source's fresh listings, by kind.
    digests: dict[str, int] = {}
    new_aliases: tuple[int, ...] = ()


def id_key(provider_id: int, external_id: str) -> int:
    return facts.digest(f"{provider_id}:{external_id}".encode())


def match(source: ParsingSource, readings: Sequence[Reading]) -> list[Match | None]:
    """The product of each reading, new if need be; None for a rejected item of an unknown product."""
    known = _Known()
    known.load(source, readings)
    # Ids go first, so that an item without one finds a product at any address the batch reveals.
    matches = [known.find(reading) if reading.external_id else None for reading in readings]
    return [
        found if reading.external_id else known.find(reading)
        for reading, found in zip(readings, matches, strict=True)
    ]


class _Known:
    def __init__(self) -> None:
        self.by_id: dict[str | None, Match] = {}
        self.by_address: defaultdict[int, list[Match]] = defaultdict(list)

    def load(self, source: ParsingSource, readings: Sequence[Reading]) -> None:
        provider = source.provider_id
        rows = sql.run(
            _CANDIDATES,
            provider=provider,
            source=source.pk,
            own=sql.array(precedence.by_kind(source).values()),
            url_keys=sql.array([key for r in readings for key in (r.url_key, *r.other_keys)]),
            id_keys=sql.array([id_key(provider, r.external_id) for r in readings if r.external_id]),
        )
        found = None
        for pk, url_key, external_id, status, own, alias, kind, digest, fresh in rows:
            if found is None or found.id != pk:
                found = self._add(Match(pk, url_key, external_id, status, own))
            if alias is not None:
                self.by_address[alias].append(found)
            if fresh and kind:
                found.digests[kind] = digest

    def find(self, reading: Reading) -> Match | None:
        if reading.other_keys and not self.by_address[reading.url_key]:
            self._follow_move(reading)
        found = self._with_id(reading) if reading.external_id else self._without_id(reading)
        for key in reading.other_keys:
            if found and not self.by_address[key]:
                self._alias(found, key)
        return found

    def _follow_move(self, reading: Reading) -> None:
        """An unknown address belongs to the product that was known at one which leads to it."""
        if reading.external_id and reading.external_id in self.by_id:
            return
        for key in reading.other_keys:
            for found in self.by_address[key]:
                if not (reading.external_id and found.external_id):
                    self._alias(found, reading.url_key)
                    return

    def _alias(self, found: Match, key: int) -> None:
        self.by_address[key].append(found)
        found.new_aliases += (key,)

    def _with_id(self, reading: Reading) -> Match | None:
        found = self.by_id.get(reading.external_id)
        if found and found.url_key == reading.url_key:
            return found
        here = self.by_address[reading.url_key]
        if found:
            if found not in here:
                self._alias(found, reading.url_key)
            return found
        for found in here:
            if found.external_id is None:
                if reading.facts:
                    found.external_id = reading.external_id
                    self.by_id[reading.external_id] = found
                return found
        return self._new(reading)

    def _without_id(self, reading: Reading) -> Match | None:
        here = self.by_address[reading.url_key]
        if len(here) > 1:
            return min(here, key=lambda found: (found.external_id is not None, found.status != "active"))
        return here[0] if here else self._new(reading)

    def _new(self, reading: Reading) -> Match | None:
        return self._add(Match(0, reading.url_key, reading.external_id)) if reading.facts else None

    def _add(self, found: Match) -> Match:
        self.by_address[found.url_key].append(found)
        self.by_id[found.external_id] = found
        return found
