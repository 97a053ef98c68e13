"""The way back from a paragraph's text to the files that it came from."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

# Every run of a call repeats what was typed, so only a cap keeps the map linear in the paper's size.
MAX_TYPED = 160

_DELIMITERS = " ${}"
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@"
_offset = attrgetter("offset")
_file_and_start = attrgetter("file", "start")


class Source(NamedTuple):
    """A span of a source file, and the line on which it starts."""

    file: str
    line: int
    start: int
    end: int


class Run(NamedTuple):
    """Text from `offset` up to the next run, which came from `start:end` of one file.

    With `typed` None the text is a copy from one line, character for character, and perhaps a space.
    Otherwise a macro call at `start:end` made it, which the author typed as `typed` (empty for a call of
    more than `MAX_TYPED` characters). The call's arguments are runs of their own, inside that span.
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
        """The least span of source that holds `start:end`, in the file where that text begins."""
        if not self.runs:
            return None
        places = [_place(run, start, end) for run in self._touching(start, end)]
        places = [place for place in places if place.file == places[0].file]
        return min(places)._replace(end=max(place.end for place in places))

    def spelling(self, text: str, start: int, end: int) -> str:
        """`text[start:end]` with each macro call that lies wholly inside it put back as it was typed."""
        runs = self._touching(start, end)
        calls = self._whole_calls(runs, text, start, end)
        if not calls:
            return text[start:end]
        edges = [start, *(run.offset for run in runs[1:]), end]
        parts: list[str] = []
        previous = None
        for run, left, right in zip(runs, edges, edges[1:], strict=False):
            part = text[left:right]
            nearest = calls[bisect_right(calls, (run.file, run.start), key=_file_and_start) - 1]
            call = nearest if _holds(nearest, _place(run, left, right)) else None
            if call is not None:
                if call is previous:
                    parts.pop()
                part = f"{call.typed}{' ' if part.endswith(' ') else ''}"
            parts.append(part)
            previous = call
        return join_latex(parts)

    def _touching(self, start: int, end: int) -> tuple[Run, ...]:
        first = max(bisect_right(self.runs, start, key=_offset) - 1, 0)
        return self.runs[first : max(bisect_right(self.runs, end - 1, key=_offset), first + 1)]

    def _whole_calls(self, runs: tuple[Run, ...], text: str, start: int, end: int) -> list[Run]:
        """The outermost calls that made nothing but delimiters outside `start:end`, in source order."""
        before, after = start - 1, end
        while before >= 0 and text[before] in _DELIMITERS:
            before -= 1
        while after < len(text) and text[after] in _DELIMITERS:
            after += 1
        neighbours = [self.locate(at, at + 1) for at in (before, after) if 0 <= at < len(text)]
        calls: list[Run] = []
        for run in sorted((run for run in runs if run.typed), key=_file_and_start):
            inner = calls and _holds(calls[-1], _place(run, start, end))
            if not inner and not any(place and _holds(run, place) for place in neighbours):
                calls.append(run)
        return calls


def join_latex(parts: Iterable[str]) -> str:
    """Join pieces of LaTeX, with a space where a letter would otherwise lengthen a command's name."""
    joined: list[str] = []
    for part in parts:
        if part:
            joined.append(" " + part if joined and would_fuse(joined[-1], part) else part)
    return "".join(joined)


def would_fuse(left: str, right: str) -> bool:
    """Whether `left` ends in a command that the first character of `right` would lengthen."""
    if right[0] not in _LETTERS or left[-1] not in _LETTERS:
        return False
    stem = left.rstrip(_LETTERS)
    return (len(stem) - len(stem.rstrip("\\"))) % 2 == 1


def _place(run: Run, start: int, end: int) -> Source:
    if run.typed is not None:
        return Source(run.file, run.line, run.start, run.end)
    left = min(run.start + max(start - run.offset, 0), run.end)
    return Source(run.file, run.line, left, max(left, min(run.start + end - run.offset, run.end)))


def _holds(call: Run, place: Source) -> bool:
    return call.file == place.file and call.start <= place.start < call.end and place.end <= call.end
