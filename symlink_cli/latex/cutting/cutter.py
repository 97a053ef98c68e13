"""One pass over expanded text that sorts what a reader sees into drafts, and drops the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from symlink_cli.latex import commands
from symlink_cli.latex.cutting.arguments import Arguments, Span
from symlink_cli.latex.cutting.drafts import Mathematics, Part
from symlink_cli.latex.cutting.flows import Flow, Flows
from symlink_cli.latex.cutting.mathematics import copy_body, find_ending
from symlink_cli.latex.expansion.output import ExpandedText

_STOP = re.compile(r"\\([a-zA-Z@]+|.)|[{}$&#\]\f]", re.DOTALL)
_DOLLAR = re.compile(r"\\[\\$]|(\$)")
_VERTICAL_SPACE = re.compile(r"\s*(?:\\(?:hline|toprule|midrule|bottomrule|endhead|endfirsthead)\b\s*)*")
_CELL_STOP = re.compile(r"\\(?:\\|end\b|tabularnewline|multicolumn)|\\.|[{&$]", re.DOTALL)
# Two words in a row before any group, which could be `\text{...}`.
_PROSE = re.compile(r"[^{]*?(?<![\\\w])[a-z]{2,20}\s+[a-z]{2,20}\b")
_SPAN = re.compile("[2-9]|[1-9][0-9]")
_UNSEEN = commands.LAYOUT | commands.INVISIBLE
_CLOSERS = {"(": r"\)", "[": r"\]"}

# Takes the span of a command and returns the position at which to read on.
Action = Callable[[int, int], int]


class Cutter:
    def __init__(self, expanded: ExpandedText, warnings: list[str]) -> None:
        self.text = expanded.text
        self.arguments = Arguments(self.text)
        self.flows = Flows(self.text)
        self._expanded = expanded
        self._warnings = warnings
        # What to do at the `}` or `]` that ends an argument whose text is being read.
        self._at_closer: dict[int, Callable[[], int]] = {}
        self._kept_braces: set[int] = set()
        self._dollars_counted_to = 0
        self.actions: dict[str, Action] = {
            **dict.fromkeys(_UNSEEN, self._drop),
            **dict.fromkeys(commands.SPACES, self._space),
            **dict.fromkeys((*commands.CAPTIONS, *commands.FOOTNOTES), self._aside),
            **dict.fromkeys(commands.HEADING_LEVELS, self._heading),
            **dict.fromkeys(commands.ALGORITHM_WORDS, self._step),
            **dict.fromkeys(commands.PARAGRAPH_ENDS, self._end_paragraph),
            **dict.fromkeys(commands.ROW_ENDS, self._end_row),
            **dict.fromkeys(_CLOSERS, self._bracketed_math),
            "ensuremath": self._ensure_math,
            "label": self._label,
            "multicolumn": self._multicolumn,
            "item": self._item,
        }

    def cut(self) -> None:
        text, flows = self.text, self.flows
        copied = position = 0
        while match := _STOP.search(text, position):
            start, position = match.span()
            name = match[1]
            if name is None:
                action = self._character_action(match[0], start)
            else:
                action = self.actions.get(name) or self._unknown_command(name, position)
            if action is None:
                continue
            if copied < start:
                flows.copy(copied, start)
            copied = position = action(start, position)
        if copied < len(text):
            flows.copy(copied, len(text))

    def warn(self, position: int, message: str) -> None:
        call = self._expanded.call_at(position, position + 1)
        self._warnings.append(f"{call.file.place(call.start)}: {message}")

    def read_inside(self, inside: Span, resume: int, then: Callable[[], object] | None = None) -> int:
        """Read an argument as text, and at its end call `then` and go on from `resume`."""

        def leave() -> int:
            if then:
                then()
            return resume

        self._at_closer[inside.end] = leave
        return inside.start

    def read_math(self, opener: Part, closer: str, body_start: int, *, display: bool) -> int:
        ending = find_ending(self.arguments, body_start, closer)
        if ending.kind == "unclosed":
            self.warn(opener.start, f"mathematics is not closed: no {closer} before the end of the paragraph")
        end = (
            Part(ending.start, ending.end)
            if ending.kind == "closed"
            else Part(opener.start, opener.end, closer)
        )
        self._add_math(opener, Span(body_start, ending.start), end, display=display)
        if ending.kind == "intertext" and (inside := self.arguments.group(ending.end)):
            again = Part(
                inside.end, inside.end + 1, opener.replacement or self.text[opener.start : opener.end]
            )
            self.flows.space()

            def resume() -> int:
                self.flows.space()
                return self.read_math(again, closer, again.end, display=display)

            self._at_closer[inside.end] = resume
            return inside.start
        return ending.end

    def begin_cell(self, position: int) -> int:
        """Read a cell as a formula if its column is one of mathematics."""
        flow = self.flows.current
        if flow.column not in flow.math_columns or not (rules := _VERTICAL_SPACE.match(self.text, position)):
            return position
        start = end = rules.end()
        while (
            (stop := _CELL_STOP.search(self.text, end)) and stop[0] not in ("&", "\\\\") and len(stop[0]) < 3
        ):
            if stop[0] == "$":
                return position
            end = self.arguments.closing.get(stop.start(), stop.end() - 1) + 1
        end = start + len(self.text[start : stop.start() if stop else None].rstrip())
        self.flows.space()
        self._add_math(Part(start, start, "$"), Span(start, end), Part(end - 1, end - 1, "$"), display=False)
        return end

    def _character_action(self, character: str, position: int) -> Action | None:
        if character == "$":
            return self._dollar
        if position in self._at_closer:
            return lambda start, end: self._at_closer.pop(start)()
        if character in "\f#":  # easylist marks its items with #
            return self._end_paragraph
        if character == "&":
            return self._end_cell if self.flows.current.kind == "table" else None
        return None if character == "]" or position in self._kept_braces else _skip

    def _name(self, start: int, end: int) -> str:
        return self.text[start + 1 : end]

    def _unknown_command(self, name: str, end: int) -> Action | None:
        """Internal commands and undefined switches print nothing. Any other command stays."""
        if "@" in name or (name.startswith("if") and name != "iff" and end not in self.arguments.closing):
            return _skip
        self._keep_arguments(end)
        return None

    def _keep_arguments(self, position: int) -> None:
        """An author who puts a space before a command's first argument puts one before the others too."""
        arguments = self.arguments
        spaced = self.text[position - 1].isalpha() and arguments.after_space(position) > position
        position += self.text.startswith("*", position)
        while spaced or self.text.startswith(("{", "["), position):
            inside = arguments.group(position) or arguments.optional(position)
            if inside is None:
                break
            self._kept_braces.update((inside.start - 1, inside.end))
            position = inside.end + 1

    def _drop(self, start: int, end: int) -> int:
        signature = _UNSEEN[self._name(start, end)]
        if not signature:
            return end
        end, kept = self.arguments.skip(signature, end)
        if kept is None:
            return end
        self.flows.current.group_end = max(self.flows.current.group_end, kept.end)
        return self.read_inside(kept, end)

    def _space(self, start: int, end: int) -> int:
        if self.flows.current.kind == "algorithm" and self.text[start:end] == r"\;":
            self.flows.end_paragraph(for_good=True)
        self.flows.space()
        return self.arguments.skip(commands.SPACES[self._name(start, end)], end)[0]

    def _end_paragraph(self, start: int, end: int) -> int:
        self.flows.end_paragraph()
        return end

    def _aside(self, start: int, end: int) -> int:
        name = self._name(start, end)
        end, kept = self.arguments.skip(commands.CAPTIONS.get(name) or commands.FOOTNOTES[name], end)
        if kept is None:
            return end
        flow = self.flows.open(Flow("caption" if name in commands.CAPTIONS else "footnote", unbroken=True))
        return self.read_inside(kept, end, partial(self.flows.close, flow))

    def _heading(self, start: int, end: int) -> int:
        level = commands.HEADING_LEVELS[self._name(start, end)]
        end, kept = self.arguments.skip("sok", end)
        if kept is None:
            return end
        return self.read_inside(kept, end, partial(self.flows.close, self.flows.open_heading(level, start)))

    def _label(self, start: int, end: int) -> int:
        end, label = self.arguments.skip("ok", end)
        self.flows.label(self.arguments.inside(label).strip())
        return end

    def _item(self, start: int, end: int) -> int:
        self.flows.end_paragraph()
        mark = self.arguments.optional(end)
        return self.read_inside(mark, mark.end + 1, self.flows.space) if mark else end

    def _step(self, start: int, end: int) -> int:
        if self.flows.current.kind != "algorithm":
            self.flows.copy(start, end)
            self._keep_arguments(end)
            return end
        name = self._name(start, end)
        if name in commands.WITHIN_STEP:
            self.flows.space()
        else:
            self.flows.end_paragraph(for_good=True)
        if word := commands.ALGORITHM_WORDS[name]:
            self.flows.add(Part(start, end, f" {word} "))
        end = self.arguments.skip("s", end)[0]
        first = self.arguments.group(end)
        return self.read_inside(first, first.end + 1, self.flows.space) if first else end

    def _multicolumn(self, start: int, end: int) -> int:
        """Empty cells follow, so that later cells stay under their headings."""
        flow = self.flows.current
        count = self.arguments.inside(self.arguments.group(end)).strip()
        after, kept = self.arguments.skip("mmk", end)
        if kept is None or flow.kind != "table" or flow.inner_tables or not _SPAN.fullmatch(count):
            return self._drop(start, end)
        flow.column += int(count) - 1
        flow.group_end = kept.end
        return self.read_inside(
            kept, after, partial(self.flows.add, Part(start, end, " & " + "& " * (int(count) - 2)))
        )

    def _end_cell(self, start: int, end: int) -> int:
        flow = self.flows.current
        self.flows.space()
        if flow.inner_tables:
            return end
        self.flows.copy(start, end)
        self.flows.space()
        flow.column += 1
        return self.begin_cell(end)

    def _end_row(self, start: int, end: int) -> int:
        flow = self.flows.current
        after = self.arguments.after_row_end(end)
        self.flows.space()
        if flow.kind == "algorithm":
            self.flows.end_paragraph(for_good=True)
        if flow.kind != "table" or flow.inner_tables or flow.group_end > start:
            return after
        if flow.draft is not None:
            flow.row_end = Part(start, end) if self.text[start:end] == "\\\\" else Part(start, end, "\\\\")
        flow.column = 0
        return self.begin_cell(after)

    def _add_math(self, opener: Part, body: Span, closer: Part, *, display: bool) -> None:
        parts, labels = copy_body(self.arguments, *body)
        if any(not self.text[part.start : part.end].isspace() for part in parts):
            if display:
                self.flows.space()
            self.flows.add(Mathematics(opener, parts, closer, display, labels))
        if display:
            self.flows.space()

    def _bracketed_math(self, start: int, end: int) -> int:
        bracket = self.text[end - 1]
        return self.read_math(Part(start, end), _CLOSERS[bracket], end, display=bracket == "[")

    def _ensure_math(self, start: int, end: int) -> int:
        inside = self.arguments.group(end)
        if inside is None:
            after = self.arguments.skip("m", end)[0]
            body, closer = Span(self.arguments.after_space(end), after), Part(start, end, "$")
        else:
            after = inside.end + 1
            body, closer = inside, Part(inside.end, after, "$")
        self._add_math(Part(start, body.start, "$"), body, closer, display=False)
        return after

    def _dollar(self, start: int, end: int) -> int:
        if self.text.startswith("$", end):
            return self.read_math(Part(start, end + 1), "$$", end + 1, display=True)
        ending = find_ending(self.arguments, end, "$")
        if _PROSE.match(self.text, end, ending.start) and self._is_stray(start):
            self.warn(start, "this $ is not closed, so it is read as a dollar sign")
            self.flows.add(Part(start, end, r"\$"))
            return end
        if ending.kind != "closed":
            return self.read_math(Part(start, end), "$", end, display=False)
        self._add_math(Part(start, end), Span(end, ending.start), Part(*ending[:2]), display=False)
        return ending.end

    def _is_stray(self, position: int) -> bool:
        """True once in a paragraph that has an odd number of dollar signs left."""
        if position < self._dollars_counted_to:
            return False
        end = self.text.find("\f", position)
        self._dollars_counted_to = end = len(self.text) if end < 0 else end
        return _DOLLAR.findall(self.text, position, end).count("$") % 2 == 1


def _skip(start: int, end: int) -> int:
    return end
