"""A source file made ready to scan: comments and verbatim text blanked, every offset unchanged."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from symlink_cli.document import Ignore
from symlink_cli.latex.commands import VERBATIM_ENVIRONMENTS
from symlink_cli.sourcemap import Source, join_latex

BLANK = "\0"
PARAGRAPH_BREAK = "\f"
# Special characters of inline code and addresses hide among the noncharacters until paragraphs are cut.
_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", **{c: "\\" + c for c in "$%&#_{}"}}
_HIDE = {ord(character): 0xFDD0 + index for index, character in enumerate(_ESCAPES)}
_SHOW = {hidden: plain for plain, hidden in _HIDE.items()}
HIDDEN = {chr(_HIDE[ord(character)]): escape for character, escape in _ESCAPES.items()}

_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]")
_BLANK_LINE = re.compile(r"\n(?=[ \t]*\n)")
_UNREAD = re.compile(
    r"%(?P<comment>[^\n]*+)(?:\n[ \t]*+(?!\n))?"
    r"|\\(?:[\\%]"
    rf"|begin\s*\{{(?P<environment>(?:{'|'.join(sorted(VERBATIM_ENVIRONMENTS))})\*?)\}}"
    r"|(?:[vV]erb\*?|lstinline(?:\[[^\]\n]{0,200}\])?|mintinline(?:\[[^\]\n]{0,200}\])?\{\w+\})"
    r"(?:\{(?P<braced>(?:[^{}\n]|\{[^{}\n]*+\}){0,500}+)\}"
    r"|(?P<fence>[^a-zA-Z@\s{}\\])(?P<code>[^\n]{0,500}?)(?P=fence))"
    r"|(?:url|href|path|nolinkurl|doi)\s*\{(?P<address>[^{}\s]*+)\})"
)
_IGNORE = re.compile(r"[%\s]*symlink:\s*ignore\b(.*)")


class SourceFile:
    """`typed` is the file as read. `text` has the same length, with `BLANK` for what TeX passes over."""

    def __init__(self, name: str, typed: str) -> None:
        self.name = name
        self.typed = typed
        self.ignores: list[Ignore] = []
        self.warnings: list[str] = []
        self._lines = _CONTROL.sub(" ", typed).replace("\r\n", " \n").replace("\r", "\n")

    @cached_property
    def text(self) -> str:
        lines = self._lines
        parts = []
        done = position = 0
        while match := _UNREAD.search(lines, position):
            start, position = match.span()
            if match.lastgroup is not None:
                replacement = self._replacement(match)
                parts += [lines[done:start], replacement]
                done = position = start + len(replacement)
        return _BLANK_LINE.sub(PARAGRAPH_BREAK, "".join([*parts, lines[done:]]))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self._lines))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def uncommented(self, start: int, end: int) -> str:
        """A span as typed, less its comments."""
        if BLANK not in self.text[start:end]:
            return self.typed[start:end]
        return join_latex(self.text[start:end].translate(_SHOW).split(BLANK))

    def source(self, start: int, end: int) -> Source:
        return Source(self.name, self.line(start), start, end)

    def place(self, offset: int) -> str:
        return f"{self.name}:{self.line(offset)}"

    def _replacement(self, match: re.Match[str]) -> str:
        start, end = match.span()
        kind = match.lastgroup or ""
        if kind == "comment":
            if ignore := _IGNORE.match(match[kind]):
                self.ignores.append(Ignore(self.name, self.line(start), tuple(ignore[1].split())))
            return BLANK * (end - start)
        if kind == "environment":
            return self._blank_environment(match[kind], start)
        if kind == "address":
            return match[0].replace("%", "%".translate(_HIDE)).replace("$", "$".translate(_HIDE))
        return BLANK * (match.start(kind) - start) + match[kind].translate(_HIDE) + BLANK

    def _blank_environment(self, name: str, start: int) -> str:
        closer = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(self._lines, start)
        if closer is None:
            self.warnings.append(f"{self.place(start)}: \\begin{{{name}}} is never ended")
        end = closer.end() if closer else len(self._lines)
        return (" " if name == "comment" else PARAGRAPH_BREAK).ljust(end - start, BLANK)
