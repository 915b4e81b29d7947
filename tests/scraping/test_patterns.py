import re
from pathlib import Path

import scraping

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, Debian 12's included, matches (?:x)*+ wrongly. (?>(?:x)*) means the same."""
    files = Path(scraping.__file__).parent.rglob("*.py")
    assert [path.name for path in files if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []
