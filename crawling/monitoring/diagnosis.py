"""A reason in plain words: which layer failed, and the next step."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Diagnosis:
    reason: str
    layer: str
    title: str
    meaning: str
    advice: str
    # Where the fix is made: "source", "provider" or "recipe". Empty when it is outside the admin.
    edit: str = ""


_TEXTS = tomllib.loads((files(__package__) / "diagnosis.toml").read_text(encoding="utf-8"))
DIAGNOSES = {reason: Diagnosis(reason, **texts) for reason, texts in _TEXTS.items()}


def explain(reason: str) -> Diagnosis:
    if reason in DIAGNOSES:
        return DIAGNOSES[reason]
    # An outside scraper may close its run with a reason of its own.
    meaning = "It kept what it saw and marked nothing missing."
    return Diagnosis(
        reason, "Run", "The run did not complete", meaning, "Read the detail, then run it again."
    )
