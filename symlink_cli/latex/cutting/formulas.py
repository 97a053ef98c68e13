"""Read mathematics, in whatever way it is opened, into the paragraph that holds it."""

from __future__ import annotations

import re

from symlink_cli.latex.cutting.arguments import Span
from symlink_cli.latex.cutting.cutter import Cutter
from symlink_cli.latex.cutting.drafts import Mathematics, Part
from symlink_cli.latex.cutting.mathematics import copy_body, find_ending

_DOLLAR = re.compile(r"\\[\\$]|(\$)")
# Two words in a row before any group, which could be `\text{...}`.
_PROSE = re.compile(r"[^{]*?(?<![\\\w])[a-z]{2,20}\s+[a-z]{2,20}\b")
_CLOSERS = {"(": r"\)", "[": r"\]"}


class Formulas:
    """Gives a cutter its actions for `$`, `\\(`, `\\[` and `\\ensuremath`."""

    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._text = cutter.text
        self._arguments = cutter.arguments
        self._flows = cutter.flows
        self._dollars_counted_to = 0
        cutter.signs["$"] = self._dollar
        cutter.actions.update(dict.fromkeys(_CLOSERS, self._bracketed_math), ensuremath=self._ensure_math)

    def read(self, opener: Part, closer: str, body_start: int, *, display: bool) -> int:
        ending = find_ending(self._arguments, body_start, closer)
        if ending.kind == "unclosed":
            self._cutter.warn(
                opener.start, f"mathematics is not closed: no {closer} before the end of the paragraph"
            )
        end = (
            Part(ending.start, ending.end)
            if ending.kind == "closed"
            else Part(opener.start, opener.end, closer)
        )
        self.add(opener, Span(body_start, ending.start), end, display=display)
        if ending.kind == "intertext" and (inside := self._arguments.group(ending.end)):
            again = Part(
                inside.end, inside.end + 1, opener.replacement or self._text[opener.start : opener.end]
            )
            self._flows.space()

            def resume() -> int:
                self._flows.space()
                return self.read(again, closer, again.end, display=display)

            self._cutter.at_closer[inside.end] = resume
            return inside.start
        return ending.end

    def add(self, opener: Part, body: Span, closer: Part, *, display: bool) -> None:
        parts, labels = copy_body(self._arguments, *body)
        if any(not self._text[part.start : part.end].isspace() for part in parts):
            if display:
                self._flows.space()
            self._flows.add(Mathematics(opener, parts, closer, display, labels))
        if display:
            self._flows.space()

    def _bracketed_math(self, start: int, end: int) -> int:
        bracket = self._text[end - 1]
        return self.read(Part(start, end), _CLOSERS[bracket], end, display=bracket == "[")

    def _ensure_math(self, start: int, end: int) -> int:
        inside = self._arguments.group(end)
        if inside is None:
            after = self._arguments.skip("m", end)[0]
            body, closer = Span(self._arguments.after_space(end), after), Part(start, end, "$")
        else:
            after = inside.end + 1
            body, closer = inside, Part(inside.end, after, "$")
        self.add(Part(start, body.start, "$"), body, closer, display=False)
        return after

    def _dollar(self, start: int, end: int) -> int:
        if self._text.startswith("$", end):
            return self.read(Part(start, end + 1), "$$", end + 1, display=True)
        ending = find_ending(self._arguments, end, "$")
        if _PROSE.match(self._text, end, ending.start) and self._is_stray(start):
            self._cutter.warn(start, "this $ is not closed, so it is read as a dollar sign")
            self._flows.add(Part(start, end, r"\$"))
            return end
        if ending.kind != "closed":
            return self.read(Part(start, end), "$", end, display=False)
        self.add(Part(start, end), Span(end, ending.start), Part(*ending[:2]), display=False)
        return ending.end

    def _is_stray(self, position: int) -> bool:
        """True once in a paragraph that has an odd number of dollar signs left."""
        if position < self._dollars_counted_to:
            return False
        end = self._text.find("\f", position)
        self._dollars_counted_to = end = len(self._text) if end < 0 else end
        return _DOLLAR.findall(self._text, position, end).count("$") % 2 == 1
