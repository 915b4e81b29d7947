"""The forms in which products' texts and queries meet."""

import re

_SEPARATORS = re.compile(r"[\W_]+")
# A decimal mark stays, or 1.5 l would be 15 l.
_CODE_SEPARATORS = re.compile(r"[\W_](?!(?<=\d[.,])\d)")
_DIGIT = re.compile(r"\d")

# PostgreSQL's stemmers, of version 15 on.
_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "nb": "norwegian", "ne": "nepali", "nl": "dutch", "nn": "norwegian", "no": "norwegian",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil",
    "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
# It stems Latin words as English and Cyrillic ones as Russian.
_STEMMER_WITHOUT_A_LANGUAGE = "russian"


def stemmer_for(language: str) -> str:
    return _STEMMERS.get(language.lower().partition("-")[0], _STEMMER_WITHOUT_A_LANGUAGE)


def spaced(text: str) -> str:
    """Without punctuation, or PostgreSQL would take "mug/cup" for the path of a file."""
    return _SEPARATORS.sub(" ", text)


def as_code(folded: str) -> str:
    """ "wh-1000 xm5" as "WH1000XM5"; empty without a digit.

    Stored in capitals, so that no ordinary word is found across its joints: "steel amp 2" holds no "lamp".
    """
    return _CODE_SEPARATORS.sub("", folded).replace(",", ".").upper() if _DIGIT.search(folded) else ""
