"""One call's readings applied to the catalogue. The caller holds the provider's lock."""

from collections.abc import Sequence
from datetime import datetime

from ingestion import catalogue, identity, precedence, sightings, sql
from ingestion.entry import Entry, Held
from ingestion.facts import Facts, json_text
from ingestion.identity import Match
from ingestion.models import Alias
from ingestion.readings import Reading
from sources.models import CrawlRun, ParsingSource

_CONFIRM = """
UPDATE ingestion_listing l SET observed_at = (given ->> 2)::timestamptz
FROM jsonb_array_elements(%(rows)s::jsonb) AS given
WHERE product_id = (given ->> 0)::bigint AND source_id + 0 = %(source)s AND kind = given ->> 1
  AND observed_at < (given ->> 2)::timestamptz
"""


class Batch:
    def __init__(self, source: ParsingSource, run: CrawlRun | None, readings: Sequence[Reading]) -> None:
        self.source, self.run = source, run
        matches = identity.match(source, readings)
        self.pairs = [(reading, found) for reading, found in zip(readings, matches, strict=True) if found]
        # Only products with news are loaded.
        self.entries: dict[Match, Entry] = {}
        self.newly_listed = 0
        self._ranks = precedence.by_kind(source)
        # When a listing was last seen, by this batch or its run; and by any run, for a batch outside one.
        self._met: dict[tuple[Match, str], datetime] = {}
        self._crawled: dict[tuple[Match, str], datetime] = {}

    def apply(self) -> None:
        news = {
            found for reading, found in self.pairs if reading.facts and not self._is_known(reading, found)
        }
        self._load([found for found in news if found.id])
        for reading, found in self.pairs:
            if reading.facts and found in news:
                self._apply(reading, reading.facts, found)
        for found, entry in self.entries.items():
            entry.merge(found.external_id)

    def save(self) -> None:
        catalogue.save(self.source, self.run, list(self.entries.values()))
        for found, entry in self.entries.items():
            found.id = entry.id
        aliased = {found for _, found in self.pairs if found.new_aliases}
        sql.copy(Alias, ("product_id", "url_key"), [(f.id, key) for f in aliased for key in f.new_aliases])
        if self.run and self.pairs:
            met = {(f.id, r.kind, sightings.READ if r.facts else sightings.SHIELDED) for r, f in self.pairs}
            sightings.record(self.run, max(reading.at for reading, _ in self.pairs), met)
        if self.run is None or self.run.external:
            self._confirm_unchanged()

    def _is_known(self, reading: Reading, found: Match) -> bool:
        # Outside a run nothing else would notice that another source's listing has stopped being fresh.
        settled = found.status == "active" and (found.own or self.run is not None)
        return settled and found.digests.get(reading.kind) == reading.digest

    def _load(self, matches: list[Match]) -> None:
        if not matches:
            return
        by_id = {found.id: found for found in matches}
        for pk, entry in catalogue.load(self.source, by_id).items():
            self.entries[by_id[pk]] = entry
        times = self._met if self.run else self._crawled
        for pk, kind, how, at in sightings.among(self.source.pk, self.run, by_id):
            key = by_id[pk], kind
            # A listing pieced together from two pages would never move again while one of them is skipped.
            if how == sightings.READ or key[0].digests.get(kind) != 0:
                times[key] = max(at, times.get(key, at))

    def _apply(self, reading: Reading, facts: Facts, found: Match) -> None:
        entry = self.entries.get(found)
        if entry is None:
            entry = self.entries[found] = Entry(0, found.url_key, facts, [])
        key = found, reading.kind
        held = entry.listing(self.source.id, reading.kind)
        if held is None:
            self._list(entry, reading, facts)
        elif reading.at >= max(held.observed_at, self._crawled.get(key, held.observed_at)):
            if key in self._met and not (reading.dated and reading.at > held.observed_at):
                held.fill(facts)
            elif held.digest != reading.digest or reading.dated or held.stale_since:
                held.take(reading, facts, in_run=self.run is not None)
        elif self.run is None:
            return
        self._met[key] = reading.at
        # A batch read before its product went missing is no sign of a return.
        if held is None or self.run or not held.stale_since or reading.at >= held.stale_since:
            entry.status = "active"
            if held:
                held.revive()

    def _list(self, entry: Entry, reading: Reading, facts: Facts) -> None:
        self.newly_listed += not entry.listings or all(
            held.source_id != self.source.id for held in entry.listings
        )
        rank = self._ranks[reading.kind]
        entry.listings.append(
            Held(0, self.source.id, reading.kind, rank, facts, reading.data, reading.digest, reading.at)
        )

    def _confirm_unchanged(self) -> None:
        """Outside batches come in any order, so even an item without news moves its listing's time."""
        latest: dict[tuple[int, str], datetime] = {}
        for reading, found in self.pairs:
            if reading.facts and found.digests.get(reading.kind) == reading.digest:
                key = found.id, reading.kind
                latest[key] = max(reading.at, latest.get(key, reading.at))
        if latest:
            rows = json_text([(*key, at) for key, at in latest.items()])
            sql.run(_CONFIRM, rows=rows, source=self.source.pk)
