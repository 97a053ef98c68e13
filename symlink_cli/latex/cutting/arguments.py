"""Find a command's arguments in expanded text."""

from __future__ import annotations

import re
from typing import NamedTuple

_BRACE = re.compile(r"\\[\\{}]|[{}]")
_SPACE = re.compile(r"[ \t\n]*")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|[^{}\f$]")
_BRACKET_STOP = re.compile(r"\\.|[{}\])\f]", re.DOTALL)
_REGISTER = r"\\[a-zA-Z@]*(?:width|height|skip|sep|indent|amount|size|length|margin|@)(?![a-zA-Z@])"
_UNIT = r"(?:true\s*)?(?:pt|em|ex|cm|mm|in|bp|pc|sp|mu|fil+)"
_LENGTH = rf"[-+]?\s*(?:[\d.]+(?:\s*(?:{_UNIT}|{_REGISTER}))?|{_REGISTER})"
_DIMENSION = re.compile(
    rf"(?:=?\s*{_LENGTH})?(?:\s*(?:to|spread|plus|minus|width|height|depth)\s*{_LENGTH})*"
)
_ROW_SPACING = re.compile(rf"\*?(?:\s*\[\s*[-+]?\s*(?:[\d.]+\s*(?:{_UNIT}|\\\w+)|{_REGISTER})\s*\])?")
_MAX_OPTIONAL = 2000


class Span(NamedTuple):
    start: int
    end: int


class Arguments:
    """Reads by the signatures of `latex.commands`. `closing` gives the `}` of each `{` that has one."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.closing: dict[int, int] = {}
        opened = []
        for match in _BRACE.finditer(text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                self.closing[opened.pop()] = match.start()

    def skip(self, signature: str, position: int) -> tuple[int, Span | None]:
        """Where the arguments end, and the inside of the one that is kept."""
        kept = None
        for kind in signature:
            start = self.after_space(position)
            if kind == "d":
                position = max(position, _end(_DIMENSION, self.text, start))
            elif kind == "s":
                position = start + 1 if self.text.startswith("*", start) else position
            elif kind in "op":
                inside = self.optional(start, "[]" if kind == "o" else "()")
                position = inside.end + 1 if inside else position
            elif inside := self.group(start):
                position = inside.end + 1
                kept = inside if kind == "k" else kept
            elif kind == "k":
                break
            elif kind == "m":
                position = _end(_TOKEN, self.text, start)
        return position, kept

    def group(self, position: int) -> Span | None:
        start = self.after_space(position)
        return Span(start + 1, self.closing[start]) if start in self.closing else None

    def optional(self, position: int, brackets: str = "[]") -> Span | None:
        start = position = self.after_space(position)
        if not self.text.startswith(brackets[0], start):
            return None
        if self.text.find(brackets[1], start, start + _MAX_OPTIONAL) < 0:
            return None
        while match := _BRACKET_STOP.search(self.text, position, start + _MAX_OPTIONAL):
            if match[0] == brackets[1]:
                return Span(start + 1, match.start())
            if match[0] in "}\f":
                break
            position = self.closing.get(match.start(), match.end() - 1) + 1
        return None

    def after_space(self, position: int) -> int:
        return _end(_SPACE, self.text, position) if self.text[position : position + 1] <= " " else position

    def after_row_end(self, position: int) -> int:
        """Past the star and the `[2pt]` of a `\\\\`."""
        return _end(_ROW_SPACING, self.text, position)

    def inside(self, span: Span | None) -> str:
        return self.text[span.start : span.end] if span else ""


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
