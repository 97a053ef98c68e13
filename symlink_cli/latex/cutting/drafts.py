"""A paragraph in the making: stretches of expanded text, then one text with its formulas and source map."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from symlink_cli.document import Formula, ParagraphKind
from symlink_cli.latex.expansion.output import ExpandedText
from symlink_cli.latex.expansion.stream import Call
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
        self._call: Call | None = None
        for part in parts:
            if isinstance(part, Part):
                self._add(part)
            else:
                self._add_formula(part)
        self.text = "".join(self._chunks)

    def _add_formula(self, formula: Mathematics) -> None:
        start = self._length + (self._space and self._length > 0)
        self._add(formula.opener)
        body_start = self._length
        for part in formula.body:
            self._add(part)
        body_end = self._length + self._space
        self._add(formula.closer)
        self.formulas.append(
            Formula(start, self._length, body_start, body_end, formula.display, formula.labels)
        )

    def _add(self, part: Part) -> None:
        expanded = self._expanded
        start, end, replacement = part
        if replacement is not None:
            if words := replacement.strip():
                self._space |= replacement[0] == " "
                self._write_made(words, expanded.call_at(start, end))
            self._space |= replacement[-1] == " "
            return
        index = expanded.piece_at(start)
        while start < end:
            stop = min(end, expanded.starts[index + 1])
            origin, offset = expanded.origins[index]
            for match in _WORDS.finditer(expanded.text, start, stop):
                words, left = match[0], match.start()
                self._space |= left > start
                start = match.end()
                if isinstance(origin, Call):
                    self._write_made(HIDDEN.get(words, words), origin)
                elif words in HIDDEN:
                    self._write_made(HIDDEN[words], expanded.call_at(left, start))
                else:
                    self._write_copy(words, origin, offset + left - expanded.starts[index])
            self._space |= start < stop
            start = stop
            index += 1

    def _write(self, words: str) -> int:
        if self._chunks and (self._space or would_fuse(self._chunks[-1], words)):
            self._chunks.append(" ")
            self._length += 1
        self._space = False
        self._chunks.append(words)
        self._length += len(words)
        return self._length - len(words)

    def _write_made(self, words: str, call: Call) -> None:
        offset = self._write(words)
        if call is not self._call:
            self._call = call
            file, start, end = call.file, call.start, call.end
            typed = " ".join(file.uncommented(start, end).split()) if end - start <= MAX_TYPED else ""
            self.runs.append(Run(offset, file.name, file.line(start), start, end, typed))

    def _write_copy(self, words: str, file: SourceFile, start: int) -> None:
        run = Run(self._write(words), file.name, file.line(start), start, start + len(words))
        if self._call is None and self.runs:
            last = self.runs[-1]
            in_step = last.start - last.offset == start - run.offset
            if in_step and last[1:3] == run[1:3] and file.text[last.end : start] in ("", " "):
                run = Run(*self.runs.pop()[:4], run.end)
        self._call = None
        self.runs.append(run)
