"""A paragraph in the making: stretches of expanded text, then one text with its formulas and source map."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from symlink_cli.document import Formula, ParagraphKind
from symlink_cli.latex.expansion.output import ExpandedText
from symlink_cli.latex.expansion.stream import Origin
from symlink_cli.latex.source_file import HIDDEN, SourceFile
from symlink_cli.sourcemap import MAX_TYPED, Run, would_fuse

_HIDDEN = "".join(HIDDEN)
_WORDS = re.compile(rf"[^\s{_HIDDEN}]++(?: [^\s{_HIDDEN}]++)*+|[{_HIDDEN}]")


class Part(NamedTuple):
    """`start:end` of the expanded text, or the `replacement` that stands for it."""

    start: int
    end: int
    replacement: str | None = None


SPACE = Part(0, 0, " ")


class Mathematics(NamedTuple):
    opener: Part
    body: list[Part]
    closer: Part
    display: bool
    labels: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Draft:
    """`follows` is the draft before, if nothing but a blank line or an `\\item` parts the two."""

    kind: ParagraphKind
    start: int
    headings: tuple[Draft, ...] = ()
    block: str = ""
    follows: Draft | None = None
    parts: list[Part | Mathematics] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


class Rendering:
    """The text of some parts, with white space collapsed."""

    def __init__(self, expanded: ExpandedText, parts: list[Part | Mathematics]) -> None:
        self.formulas: list[Formula] = []
        self.runs: list[Run] = []
        self._expanded = expanded
        self._chunks: list[str] = []
        self._length = 0
        self._space = False
        # The run being written: its origin and offset and, for a copy, its span in the file.
        self._origin: Origin | None = None
        self._offset = self._start = self._end = 0
        for part in parts:
            if isinstance(part, Part):
                self._add(*part)
            else:
                self._add_formula(part)
        self._begin_run(None, self._length)
        self.text = "".join(self._chunks)

    def _add_formula(self, formula: Mathematics) -> None:
        opener, body, closer, display, labels = formula
        start = self._length + (self._space and self._length > 0)
        is_inline_copy = opener.end - opener.start == 1 and not opener.replacement and not closer.replacement
        if is_inline_copy and body == [(opener.end, closer.start, None)]:
            self._add(opener.start, closer.end, None)
            body_start, body_end = start + 1, self._length - 1
        else:
            self._add(*opener)
            body_start = self._length
            for part in body:
                self._add(*part)
            body_end = self._length + self._space
            self._add(*closer)
        self.formulas.append(Formula(start, self._length, body_start, body_end, display, labels))

    def _add(self, start: int, end: int, replacement: str | None) -> None:
        expanded = self._expanded
        if replacement is not None:
            if words := replacement.strip():
                self._space |= replacement[0] == " "
                self._write(words, expanded.call_at(start, end), 0)
            self._space |= replacement[-1] == " "
            return
        text, starts = expanded.text, expanded.starts
        index = bisect_right(starts, start) - 1
        while start < end:
            origin, offset = expanded.origins[index]
            shift = offset - starts[index]
            index += 1
            stop = min(end, starts[index])
            while start < stop and (match := _WORDS.search(text, start, stop)):
                words, left = match[0], match.start()
                self._space |= left > start
                start = match.end()
                if words in HIDDEN:
                    self._write(HIDDEN[words], expanded.call_at(left, start), 0)
                else:
                    self._write(words, origin, left + shift)
            self._space |= start < stop
            start = stop

    def _write(self, words: str, origin: Origin, start: int) -> None:
        """`start` is where the words stand in their origin, if that is a file."""
        chunks, offset = self._chunks, self._length
        if offset and (self._space or would_fuse(chunks[-1], words)):
            chunks.append(" ")
            offset += 1
        continues = origin is self._origin
        if continues and isinstance(origin, SourceFile):
            gap = start - self._end
            continues = gap == offset - self._length and (not gap or origin.text[self._end] == " ")
        if not continues:
            self._begin_run(origin, offset)
            self._start = start
        chunks.append(words)
        self._space = False
        self._length = offset + len(words)
        self._end = start + len(words)

    def _begin_run(self, origin: Origin | None, offset: int) -> None:
        last = self._origin
        if isinstance(last, SourceFile):
            self.runs.append(Run(self._offset, last.name, last.line(self._start), self._start, self._end))
        elif last is not None:
            file, start, end = last.file, last.start, last.end
            typed = " ".join(file.uncommented(start, end).split()) if end - start <= MAX_TYPED else ""
            self.runs.append(Run(self._offset, file.name, file.line(start), start, end, typed))
        self._origin, self._offset = origin, offset
