"""JSON as shops really write it, and the JavaScript literals that look like it."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

MAX_DEPTH = 100

_STRICT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_OPENING = re.compile(r"\{|(?<!<!)(?<!CDATA)\[")
# A quote ends a string only where JSON can go on, so the inch mark in "a 24" screen" stays in it.
_AFTER_COMMA = r"""["'{\[}\],]|/[/*]|[\w$]{1,60}+\s?:|-?[\d.]{1,30}+\s*+[,\]]|(?:true|false|null)\b|\Z"""
_NEXT_KEY = r"""\s{1,400}+"[^"\n]{1,60}+"\s?:"""
_STRING_END = rf"(?=\s{{0,400}}+(?:[:}}\])+;]|,\s{{0,400}}+(?:{_AFTER_COMMA})|/[/*]|\Z)|{_NEXT_KEY})"
_TOKEN = re.compile(
    rf"""(?P<mark>[{{}}\[\]:,])
    |"(?P<double>(?>(?:[^"\\]++|\\.|"(?!{_STRING_END}))*))"?
    |'(?P<single>(?>(?:[^'\\]++|\\.|'(?!{_STRING_END}))*))'?
    |//[^\n]*+|/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)
    |(?P<word>[^\s{{}}\[\]:,"']++)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "", "f": ""}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(\.[0-9]{1,30})?")
_DECIMAL_COMMA = re.compile(r",[0-9]{1,2}(?=\s{0,400}+[,}])")
_CONSTANTS = {"true": True, "false": False, "!0": True, "!1": False}


def read_documents(text: str) -> Iterator[Any]:
    """Every object and array in a script, whatever wraps or separates them."""
    if '"' not in text and ("&quot;" in text or "&#" in text):
        text = html.unescape(text)
    elif re.match(r"""[\s"'\[]*+\{(?>(?:\s|\\n)*)\\"[@\w]""", text):
        text = unescape(text)
    position, sound = 0, True
    while opening := _OPENING.search(text, position):
        # A failed strict reading costs as much as all the text before it, so it is risked only once.
        document = read_strict(text, opening.start()) if sound else None
        sound = document is not None
        value, position = document or _LooseReader().read(text, opening.start())
        yield value


def read_literal(text: str) -> tuple[Any, int]:
    """The object or array that `text` starts with, and its length."""
    return read_strict(text, 0) or _LooseReader().read(text, 0)


def unescape(literal: str) -> str:
    """The text that the inside of a JavaScript string stands for."""
    if "\\" not in literal:
        return literal
    text = _ESCAPE.sub(_unescaped, literal)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])


def read_strict(text: str, start: int) -> tuple[Any, int] | None:
    """The sound JSON value at `start`, and where it ends."""
    try:
        return _STRICT.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None


class _LooseReader:
    """Builds a value token by token, so that a fault costs one field and not the document."""

    def __init__(self) -> None:
        self.open: list[Any] = []
        self.key: str | None = None
        self.after_colon = False

    def read(self, text: str, start: int) -> tuple[Any, int]:
        root: Any = {} if text[start] == "{" else []
        self.open.append(root)
        for token in _TOKEN.finditer(text, start + 1):
            if mark := token["mark"]:
                self._mark(mark)
            elif token.end() < len(text):
                # The last token of a truncated text may be half a price.
                self._scalar(token)
            if not self.open:
                return root, token.end()
            if len(self.open) > MAX_DEPTH:
                break
        return root, len(text)

    def _mark(self, mark: str) -> None:
        if mark == ":":
            self.after_colon = True
            return
        if mark in "{[":
            container: Any = {} if mark == "{" else []
            self._store(container)
            self.open.append(container)
        elif mark in "}]":
            self.open.pop()
        self.key, self.after_colon = None, False

    def _scalar(self, token: re.Match[str]) -> None:
        quoted = token["double"] if token["double"] is not None else token["single"]
        if quoted is None and token["word"] is None:
            return
        if isinstance(self.open[-1], dict) and not self.after_colon:
            self.key = token["word"] or unescape(quoted)
        else:
            self._store(_bare_value(token) if quoted is None else unescape(quoted))

    def _store(self, value: Any) -> None:
        if isinstance(self.open[-1], list):
            self.open[-1].append(value)
        elif self.key is not None:
            self.open[-1][self.key] = value
        self.key, self.after_colon = None, False


def _bare_value(token: re.Match[str]) -> Any:
    word = token["word"]
    number = _NUMBER.fullmatch(word)
    if not number:
        # A barcode with its leading zero is worth keeping; a variable's name is not.
        return word if word.isdigit() else _CONSTANTS.get(word.lower())
    after_key = token.string[max(0, token.start() - 3) : token.start()].rstrip().endswith(":")
    if after_key and (cents := _DECIMAL_COMMA.match(token.string, token.end())):
        return word + cents[0]
    return float(word) if number[1] else int(word)
