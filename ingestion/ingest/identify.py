"""Step two: which product each reading means. The shop's id decides, then the address, then the evidence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ingestion.ingest import likeness, sightings
from ingestion.ingest.address_book import AddressBook, known_of
from ingestion.ingest.facts import Facts
from ingestion.ingest.readings import PageAddresses, Reading
from ingestion.ingest.stored import StoredProduct
from ingestion.models import Alias, IdentityReason
from scraping.urls import MAX_URL_LENGTH, AddressRule
from sources.models import CrawlRun, ParsingSource


class Identities(NamedTuple):
    """What the readings showed. Nothing has been written yet."""

    # Leaves out a rejected item of an unknown product, and a page that stands in for a withdrawn product.
    products: list[tuple[Reading, StoredProduct]]
    # Pairs that are one product, with the reason.
    duplicates: list[tuple[StoredProduct, StoredProduct, str]]
    # Products whose page now redirects to a different product.
    replaced: list[StoredProduct]
    # Stored aliases that were only claims and have been borne out, and those that turned out wrong.
    confirmed: list[Alias]
    disproved: list[Alias]


def identify(
    source: ParsingSource,
    run: CrawlRun | None,
    rule: AddressRule,
    readings: Sequence[Reading],
) -> Identities:
    return _Identifier(source, run, rule, readings).identify()


class _Identifier:
    def __init__(
        self, source: ParsingSource, run: CrawlRun | None, rule: AddressRule, readings: Sequence[Reading]
    ) -> None:
        self.source, self.run, self.rule, self.readings = source, run, rule, readings
        claimed = [rule.key(url) for reading in readings if reading.page for url, _ in _claims(reading.page)]
        self.book = AddressBook(source, run, readings, claimed)
        self.result = Identities([], [], [], [], [])
        # Only a source that has been crawled before can show a known product at a new address.
        self.is_recrawl = run is not None and not run.external and source.run_count > 0
        # The products that the run has shown, with the kind of page. These have not moved.
        self.met: set[tuple[StoredProduct, str]] = set()

    def identify(self) -> Identities:
        # Ids go first, so that an item without one finds a product at any address that the batch reveals.
        ordered = sorted(enumerate(self.readings), key=lambda pair: pair[1].facts.external_id is None)
        found = {place: self._known(reading) for place, reading in ordered}
        self._load_evidence([(reading, found[place]) for place, reading in ordered])
        for place, reading in ordered:
            if reading.page or self.book.aliases or not found[place]:
                found[place] = self._by_evidence(reading, found[place] or self._known(reading))
        self.result.products.extend(
            (reading, product) for place, reading in enumerate(self.readings) if (product := found[place])
        )
        return self.result

    def _load_evidence(self, found: list[tuple[Reading, StoredProduct | None]]) -> None:
        unknown = [reading for reading, product in found if self.is_recrawl and reading.data and not product]
        self.book.load_namesakes([*unknown, *(reading for reading in self.readings if reading.page)])
        if unknown:
            seen = sightings.among(self.source.pk, self.run, self.book.namesake_ids())
            self.met.update((self.book.products[pk], kind) for pk, kind, *_ in seen)
            self.met.update((product, reading.kind) for reading, product in found if product)

    def _by_evidence(self, reading: Reading, product: StoredProduct | None) -> StoredProduct | None:
        """`product` is the one at the reading's address. With no evidence of another, the product is new."""
        if not reading.data:
            return product
        if page := reading.page:
            if self._stands_in(reading, page, product):
                return None
            product = self._by_claims(reading, page, product)
        if product is None:
            product = (self.is_recrawl and self._lookalike(reading)) or self.book.add(reading)
            self.met.add((product, reading.kind))
        if page:
            self._note_claims(reading, page, product)
        alias = self.book.aliases.get((product, reading.url_key))
        if alias and alias.reason == IdentityReason.TRANSLATION:
            reading.amend(_without_words(reading.facts, self.book.loaded(product).facts.url))
        return product

    def _known(self, reading: Reading) -> StoredProduct | None:
        """The product with the reading's id, or else at its address."""
        book, external_id = self.book, reading.facts.external_id
        here = book.at(reading.url_key)
        if (book.aliases or reading.page) and reading.data:
            here = [product for product in here if self._lives_here(reading, product)]
        opened = book.products.get(reading.page.product_id or 0) if reading.page else None
        # A feed and a page may give one product different ids.
        if opened and opened.external_id and opened in here:
            return opened
        if external_id is None:
            if len(here) > 1:
                return min(here, key=lambda each: (each.external_id is not None, each.status != "active"))
            return here[0] if here else None
        product = book.by_id.get(external_id)
        if product and here == [product]:
            return product
        # Version 0.1.0 stored a feed's group under its bare id.
        unnamed = next(
            (p for p in here if p.external_id is None or f"group:{p.external_id}" == external_id), None
        )
        if product is None:
            return book.name(unnamed, reading) if unnamed and reading.data else unnamed
        if product not in here:
            book.add_alias(product, reading.facts.url, reading.url_key, IdentityReason.SHOP_ID)
        if unnamed and reading.data and self._agrees(reading, None, unnamed, IdentityReason.SHOP_ID):
            self.result.duplicates.append((product, unnamed, IdentityReason.SHOP_ID))
        return product

    def _lives_here(self, reading: Reading, product: StoredProduct) -> bool:
        """Puts the aliases that connect a reading to its product to the test."""
        alias = self.book.aliases.get((product, reading.url_key))
        if product.external_id and product.external_id == reading.facts.external_id:
            return True
        if alias and alias.claimed:
            reason = IdentityReason.REDIRECT if alias.reason == IdentityReason.CANONICAL else alias.reason
            if not self._agrees(
                reading, None, product, reason, exact=alias.reason == IdentityReason.CANONICAL
            ):
                return self._disprove(product, alias)
            alias.claimed = False
            self.result.confirmed.append(alias)
        if reading.page and product.id:
            # Two pages with different SKUs are two products, whatever joined them.
            for listing in self.book.loaded(product).listings:
                key = self.rule.key(listing.facts.url)
                if (
                    listing.kind == "product"
                    and key != reading.url_key
                    and likeness.contradict(listing.facts, reading.facts)
                ):
                    if alias:
                        return self._disprove(product, alias)
                    self.result.disproved.extend(
                        Alias.objects.filter(product=product.id, url_key=key, claimed=False)
                    )
        return True

    def _disprove(self, product: StoredProduct, alias: Alias) -> bool:
        self.book.drop_alias(product, alias)
        if alias.pk:
            self.result.disproved.append(alias)
        return False

    def _stands_in(self, reading: Reading, page: PageAddresses, product: StoredProduct | None) -> bool:
        """Whether a known product's address has redirected to a different product."""
        asked = (
            self.book.at(self.rule.key(page.asked)) if self.rule.key(page.asked) != reading.url_key else []
        )
        if (
            not asked
            or product in asked
            or any(self._agrees(reading, product, p, IdentityReason.REDIRECT) for p in asked)
        ):
            return False
        self.result.replaced.extend(asked)
        return True

    def _by_claims(
        self, reading: Reading, page: PageAddresses, product: StoredProduct | None
    ) -> StoredProduct | None:
        """Follows the page's claims as far as the products that they point to bear them out."""
        claims = [(p, reason) for url, reason in _claims(page) for p in self.book.at(self.rule.key(url))]
        # Without a code to go by, two that one source lists are two products, however alike.
        sources = {self.source.pk, *(_sources(self.book.loaded(product)) if product else ())}
        for other in self.book.namesakes(reading):
            claims.append((other, IdentityReason.SAME_SKU))
            if other.id and sources.isdisjoint(_sources(other)):
                claims.append((other, IdentityReason.LOOKALIKE))
        for other, reason in claims:
            if other is product or not self._agrees(reading, product, other, reason):
                continue
            if product:
                self.result.duplicates.append((product, other, reason))
            else:
                product = self.book.name(other, reading)
                self.book.add_alias(product, reading.facts.url, reading.url_key, reason)
        return product

    def _note_claims(self, reading: Reading, page: PageAddresses, product: StoredProduct) -> None:
        """Remembers the claimed addresses that are no other product's, and takes a credible canonical one."""
        for url, reason in _claims(page):
            url, key = self.rule.clean(url, self.source.provider.ignored_parameters), self.rule.key(url)
            if reason != IdentityReason.TRANSLATION and not self.book.at(key):
                self.book.add_alias(product, url, key, reason, claimed=True)
            if reason == IdentityReason.CANONICAL and product in self.book.at(key):
                alias = self.book.aliases.get((product, key))
                if not (alias and alias.claimed) or likeness.spells_title(url, reading.facts.title):
                    reading.amend(replace(reading.facts, url=url))
        self.book.note_page(product, reading)

    def _lookalike(self, reading: Reading) -> StoredProduct | None:
        """A known product that has moved to this address, as after new paths or a changing link parameter."""
        new, candidates = reading.facts, []
        for product in self.book.namesakes(reading):
            if (product, reading.kind) in self.met or likeness.contradict(new, known_of(product)[0]):
                continue
            for listing in product.listings:
                old, own = listing.facts, listing.source_id == self.source.pk
                alike = old.title == new.title and likeness.picture(old) == likeness.picture(new)
                same_price = old.price == new.price
                # A title alone is too little: it takes two of the source, the price and a picture.
                if alike and listing.kind == reading.kind and own + same_price + bool(new.image_url) >= 2:
                    candidates.append((not own, not same_price, product.id, product))
        if not candidates:
            return None
        product = self.book.name(min(candidates, key=lambda candidate: candidate[:3])[3], reading)
        self.book.add_alias(product, new.url, reading.url_key, IdentityReason.LOOKALIKE)
        return product

    def _agrees(
        self,
        reading: Reading,
        product: StoredProduct | None,
        other: StoredProduct,
        reason: str,
        exact: bool = False,
    ) -> bool:
        ours = [reading.facts, *(known_of(self.book.loaded(product)) if product else ())]
        theirs = known_of(self.book.loaded(other))
        if product and product.external_id and other.external_id:
            return False
        if exact and not any(each.title == reading.facts.title for each in theirs):
            return False
        return likeness.agree(ours, theirs, reason)


def _without_words(said: Facts, url: str) -> Facts:
    """A copy in another language speaks for price and stock, so that the languages do not take turns."""
    variants = [replace(variant, title=None, options={}, url=None) for variant in said.variants]
    return replace(
        said, url=url, title=None, description=None, category=None, specs={}, tags=[], variants=variants
    )


def _sources(product: StoredProduct) -> set[int]:
    return {listing.source_id for listing in product.listings}


def _claims(page: PageAddresses) -> Iterator[tuple[str, str]]:
    claims = [(page.asked, IdentityReason.REDIRECT), (page.canonical, IdentityReason.CANONICAL)]
    for url, reason in [*claims, *((url, IdentityReason.TRANSLATION) for url in page.alternates[:50])]:
        if url and len(url) <= MAX_URL_LENGTH:
            yield url, reason
