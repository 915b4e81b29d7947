"""The layouts by which a slice reads lists fast. Losing one costs only time, so no lock guards them."""

import msgspec

from crawling.checks.lists import CheckedList
from crawling.checks.profile import ShopProfile
from crawling.models import Profile
from crawling.run.page_cache import CachedPage
from scraping.extract import VERSION
from scraping.extract.profile.template_learning import learn_layout, with_layout
from scraping.extract.profile.templates import ListLayout
from scraping.extract.result import Extraction

# After so many pages in a row that no layout can describe, a slice stops trying.
MOST_FAILURES = 3


class ShopLayouts:
    def __init__(self, provider_id: int) -> None:
        self._row = Profile.objects.filter(pk=provider_id)
        self._basis: list[int] | None = None
        self._layouts: list[ListLayout] = []
        self._is_saved, self._failures = True, 0

    def for_page(self, profile: ShopProfile, cached: CachedPage | None) -> list[ListLayout]:
        """None while a card is in dispute, nor for a page whose last reading may need correcting."""
        if profile.disputed or (cached and (cached.cards or cached.profile_version != profile.version)):
            return []
        return self._under(profile)

    def learn(self, profile: ShopProfile, found: Extraction, checked: CheckedList) -> None:
        if not (found.page and checked.is_proved) or self._failures >= MOST_FAILURES:
            return
        layout = learn_layout(found.page, found.cards, checked.items, profile.sold_out_marks)
        self._failures = 0 if layout else self._failures + 1
        if layout:
            self._layouts, self._is_saved = with_layout(self._under(profile), layout), False

    def save(self) -> None:
        if not self._is_saved:
            self._row.update(layouts={"basis": self._basis, "layouts": msgspec.to_builtins(self._layouts)})
            self._is_saved = True

    def _under(self, profile: ShopProfile) -> list[ListLayout]:
        """A layout holds only under the extractor and the rules that it was learned with."""
        if self._basis != (basis := [VERSION, profile.version]):
            stored = self._row.filter(layouts__basis=basis).values_list("layouts__layouts", flat=True).first()
            self._basis, self._layouts = basis, msgspec.convert(stored or [], list[ListLayout], str_keys=True)
        return self._layouts
