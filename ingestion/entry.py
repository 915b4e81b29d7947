"""A product and its listings in memory: what a reading does to a listing, and listings to their product."""

from collections.abc import Collection
from datetime import datetime
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from ingestion import facts
from ingestion.facts import Facts, differing, empty
from ingestion.readings import Reading

# A page that stops showing one of these means it, once its run has confirmed that.
# Any other field keeps its last value, so thin data never erases rich data.
PERISHABLE = ("price", "old_price", "availability", "variants")
_MONEY = ("price", "old_price", "currency")


class Held(msgspec.Struct, gc=False):
    """A Listing."""

    # 0 until it is stored.
    id: int
    source_id: int
    kind: str
    # None when its source has no say.
    precedence: int | None
    facts: Facts
    data: bytes
    digest: int
    observed_at: datetime
    stale_since: datetime | None = None
    misses: int = 0
    lacks: tuple[str, ...] = ()
    dirty: bool = False

    def take(self, reading: Reading, new: Facts, *, in_run: bool) -> None:
        """Accept the first reading of a run or batch."""
        old = self.facts
        kept = {name: getattr(old, name) for name in _gaps(new, old)}
        if new.price is not None and (new.price != old.price or not in_run):
            kept.pop("old_price", None)
        if kept:
            lacks = tuple(name for name in PERISHABLE if name in kept and (in_run or name in self.lacks))
            self._hold(replace(new, **kept), lacks, reading.digest)
        else:
            self._hold(new, (), reading.digest)
        self.observed_at = reading.at

    def fill(self, new: Facts) -> None:
        """Accept from a repeated reading only what the first did not say, so the two cannot take turns."""
        wanted = {*_gaps(self.facts, new), *(n for n in self.lacks if not empty(getattr(new, n)))}
        if "price" in wanted:
            wanted.update(_MONEY if new.currency else ("old_price",))
        elif new.price != self.facts.price:
            wanted.discard("old_price")
        if wanted:
            filled = replace(self.facts, **{name: getattr(new, name) for name in wanted})
            self._hold(filled, tuple(name for name in self.lacks if name not in wanted), 0)

    def withdraw(self, names: Collection[str]) -> None:
        blank = Facts(url="")
        if gone := {name: getattr(blank, name) for name in self.lacks if name in names}:
            lacks = tuple(name for name in self.lacks if name not in gone)
            self._hold(replace(self.facts, **gone), lacks, self.digest)

    def revive(self) -> None:
        if self.stale_since or self.misses:
            self.stale_since, self.misses, self.dirty = None, 0, True

    def _hold(self, held: Facts, lacks: tuple[str, ...], digest: int) -> None:
        self.facts, self.data, self.lacks, self.digest = held, facts.encode(held), lacks, digest
        self.dirty = True


class Entry(msgspec.Struct, gc=False):
    """A Product. `before` and `was` are its facts and status as stored; a new one has none."""

    id: int
    url_key: int
    facts: Facts
    listings: list[Held]
    status: str = "active"
    basis: list[int] = []
    before: Facts | None = None
    was: str = "active"
    rebased: bool = False
    # The listings' facts as stored, to tell what they have since given up.
    said: list[Facts] = []

    @property
    def changed(self) -> bool:
        return self.status != self.was or self.facts != self.before

    def listing(self, source_id: int, kind: str) -> Held | None:
        for held in self.listings:
            if held.source_id == source_id and held.kind == kind:
                return held
        return None

    def merge(self, external_id: str | None = None) -> None:
        """Take each field from the best fresh listing that has it. What none has stays as it is."""
        fresh = [held for held in self.listings if held.precedence and not held.stale_since]
        if len(fresh) > 1:
            fresh.sort(key=attrgetter("precedence"))
        if fresh:
            basis = [held.precedence or 0 for held in fresh]
            self.basis, self.rebased = basis, basis != self.basis
            # The usual case: the product is no more than its only listing.
            if len(self.listings) == 1 and (self.before is None or self.said == [self.before]):
                self.facts = fresh[0].facts
            else:
                self.facts = _merged([held.facts for held in fresh], self._remainder())
        if external_id and self.facts.external_id != external_id:
            self.facts = replace(self.facts, external_id=external_id)

    def _remainder(self) -> Facts:
        """The product's facts, less those that a listing has just given up."""
        given_up = {
            name: getattr(held.facts, name)
            for said, held in zip(self.said, self.listings, strict=False)
            if held.dirty
            for name in PERISHABLE
            if empty(getattr(held.facts, name)) and not empty(getattr(said, name))
        }
        return replace(self.facts, **given_up) if given_up else self.facts


def _gaps(thin: Facts, rich: Facts) -> list[str]:
    return [name for name in differing(thin, rich) if empty(getattr(thin, name))]


def _merged(ranked: list[Facts], fallback: Facts) -> Facts:
    voices = [*ranked, fallback]
    merged = replace(voices[0])
    for voice in voices[1:]:
        for name in _gaps(merged, voice):
            # An old price means something only beside the price it was shown with.
            if name != "old_price" or voice.price == merged.price:
                setattr(merged, name, getattr(voice, name))
                if name == "price" and voice.currency:
                    merged.currency = voice.currency
    return merged
