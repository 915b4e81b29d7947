"""A card's stars and number of reviews, where they are written plainly."""

import re
from functools import lru_cache

from scraping.extract.grid import roles as role
from scraping.extract.grid.parts import Parts

_STARS = re.compile(
    r"(?<![\d.,])([0-5](?:[.,]\d\d?)?) ?(?:(?:out of|/|von|sur|de|su|van|из|z) ?5(?![\d,])|stars?|★)"
    r"|^[★☆ ]*([0-5][.,]\d\d?)(?: ?\(|$)",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"\((\d{1,6}(?:[,. ]\d{3})?)\)"
    r"|(?<![\d.,])(\d{1,6}(?:[,.]\d{3})?) (?:review|rating|avis|bewertung|opini|reseñ|recens|отзыв)",
    re.IGNORECASE,
)


def rating_texts(parts: Parts) -> tuple[str, ...]:
    if not parts.rated:
        return ()
    texts = [text.value for text in parts.texts if text.roles & role.RATING and not text.roles & role.TITLE]
    for attributes in parts.rated:
        if label := attributes.get("aria-label") or attributes.get("title"):
            texts.append(label)
        if stars := attributes.get("data-rating"):
            texts.append(f"{stars}/5")
    return tuple(text for text in texts if re.search(r"\d", text))


@lru_cache(maxsize=4096)
def parse_rating(texts: tuple[str, ...]) -> tuple[float | None, int | None]:
    rating = next((match for text in texts if (match := _STARS.search(text))), None)
    count = next((match for text in texts if (match := _COUNT.search(text))), None)
    return (
        (float((rating[1] or rating[2]).replace(",", ".")) or None) if rating else None,
        int(re.sub(r"\D", "", count[1] or count[2])) if count else None,
    )
