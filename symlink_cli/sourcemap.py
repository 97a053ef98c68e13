"""The way back from a paragraph's text to the files that it came from."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple


class Source(NamedTuple):
    """A span of a source file, and the line on which it starts."""

    file: str
    line: int
    start: int
    end: int


class Run(NamedTuple):
    """Text from `offset` up to the next run, which came from `start:end` of one file.

    With `typed` None the text is a copy from one line, character for character. Otherwise all of it
    stands for the whole of `start:end`, which the author typed as `typed` (a macro call, say).
    """

    offset: int
    file: str
    line: int
    start: int
    end: int
    typed: str | None = None


@dataclass(frozen=True, slots=True)
class SourceMap:
    """Runs in order of offset. Empty for text that came from no file."""

    runs: tuple[Run, ...] = ()

    def locate(self, start: int, end: int) -> Source | None:
        if not self.runs:
            return None
        first, last = (
            self.runs[bisect_right(self.runs, at, key=lambda run: run.offset) - 1] for at in (start, end - 1)
        )
        left = first.start + (start - first.offset if first.typed is None else 0)
        right = last.start + end - last.offset if last.typed is None else last.end
        return Source(first.file, first.line, left, max(left, right))

    def spelling(self, text: str, start: int, end: int) -> str:
        return text[start:end]
