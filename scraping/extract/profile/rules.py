"""How a shop's cards are to be read.

Cards that look alike in one aspect share a pattern: the same places for their amounts, say, or the same
signs of stock. A rule says what product pages proved about one pattern.
"""

from collections.abc import Iterable
from typing import Literal, get_args

import msgspec

from scraping import urls
from scraping.extract.profile.evidence import BUY_BUTTON
from scraping.extract.profile.samples import SampleCard, SampleFacts
from scraping.item import Availability
from scraping.lazy import cached_property
from scraping.prices import valid_old_price

# The last two have no rules: they only make sure that each kind of address and of card is sampled.
Aspect = Literal["title", "price", "availability", "address", "shape"]
# proved: read as without a profile. learned: read as the rule says. unreliable: only the page can tell.
# unchecked: the pages could not be read, or say nothing of it.
Verdict = Literal["proved", "learned", "unreliable", "unchecked"]


class Pattern(msgspec.Struct, frozen=True, array_like=True):
    aspect: Aspect
    # "recipe", "store adapter", or "" for Gifty's own reading.
    reader: str
    places: tuple[str, ...]


class Rule(msgspec.Struct, frozen=True, omit_defaults=True):
    pattern: Pattern
    verdict: Verdict
    # Where the title or the price stands, and the old price.
    place: str = ""
    old_price_place: str = ""
    # What the pattern's stock signs mean.
    availability: Availability | None = None

    @property
    def overrules(self) -> bool:
        """An operator's recipe is never overruled, and a product needs some title until its page is read."""
        if self.pattern.reader == "recipe":
            return False
        return self.verdict == "learned" or (self.verdict == "unreliable" and self.pattern.aspect != "title")

    def apply(self, card: SampleCard, facts: SampleFacts) -> None:
        evidence = card.evidence
        if self.pattern.aspect == "availability":
            facts.availability = self.availability
        elif self.pattern.aspect == "title":
            facts.title = evidence.titles.get(self.place, facts.title)
        else:
            facts.price, old_price = map(evidence.amounts.get, (self.place, self.old_price_place))
            facts.old_price = valid_old_price(old_price, facts.price)


class CardRules:
    def __init__(self, rules: Iterable[Rule] = (), sold_out_marks: Iterable[str] = ()) -> None:
        self.by_pattern = {rule.pattern: rule for rule in rules}
        # Words or class names that Gifty does not know, and that mean "sold out" in this shop.
        self.sold_out_marks = frozenset(sold_out_marks)

    @cached_property
    def overruled(self) -> set[Pattern]:
        """Patterns whose cards give no usable price."""
        rules = (rule for rule in self.by_pattern.values() if rule.overrules and rule.verdict == "unreliable")
        return {rule.pattern for rule in rules if rule.pattern.aspect == "price"}

    def patterns(self, card: SampleCard) -> list[Pattern]:
        return [
            Pattern(aspect, card.readers.get(aspect, ""), self._places(card, aspect))
            for aspect in get_args(Aspect)
        ]

    def read(self, card: SampleCard, patterns: list[Pattern] | None = None) -> SampleFacts:
        facts = msgspec.structs.replace(card.facts)
        for pattern in patterns or self.patterns(card):
            if (rule := self.by_pattern.get(pattern)) and rule.overrules:
                rule.apply(card, facts)
        return facts

    @property
    def show_stock(self) -> bool:
        """Whether a card would tell of its product selling out. A buy button on every card does not."""
        rules = [rule for pattern, rule in self.by_pattern.items() if pattern.aspect == "availability"]
        if any(rule.verdict == "unreliable" for rule in rules):
            return False
        return any(rule.availability == "out_of_stock" or _states_stock(rule) for rule in rules)

    def _places(self, card: SampleCard, aspect: Aspect) -> tuple[str, ...]:
        evidence, facts = card.evidence, card.facts
        if aspect == "title":
            return tuple(
                sorted(place for place, title in evidence.titles.items() if title == facts.title)[:1]
            )
        if aspect == "price":
            return (
                *sorted(evidence.amounts),
                *(f"has {name}" for name in ("price", "old_price") if getattr(facts, name)),
            )
        if aspect == "shape":
            return tuple(sorted(evidence.titles))
        if aspect == "address":
            path = urls.split_query(card.url)[0].removesuffix("/")
            return (urls.site_host(path), f"depth {path.count('/') - 2}", *sorted(urls.parameters(card.url)))
        marks = sorted(self.sold_out_marks.intersection(evidence.marks))
        return (*evidence.stock_signs, *marks, f"reads {facts.availability}")


def _states_stock(rule: Rule) -> bool:
    """Whether the cards say so in words, in a class name or in markup."""
    signs = rule.pattern.places[:-1]
    is_stated = not signs or not all(sign.endswith(BUY_BUTTON) for sign in signs)
    return rule.verdict == "proved" and is_stated
