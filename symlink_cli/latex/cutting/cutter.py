"""One pass over expanded text that sorts what a reader sees into drafts, and drops the rest."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from symlink_cli.latex import commands
from symlink_cli.latex.cutting.arguments import Arguments, Span
from symlink_cli.latex.cutting.drafts import Part
from symlink_cli.latex.cutting.flows import Flow, Flows
from symlink_cli.latex.expansion.output import ExpandedText

_STOP = re.compile(r"\\([a-zA-Z@]+|.)|[{}$&#\]\f]", re.DOTALL)
_UNSEEN = commands.LAYOUT | commands.INVISIBLE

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
        self.at_closer: dict[int, Callable[[], int]] = {}
        self._kept_braces: set[int] = set()
        # What to do at `$` and `&`, and at each command.
        self.signs: dict[str, Action] = {}
        self.actions: dict[str, Action] = {
            **dict.fromkeys(_UNSEEN, self.drop),
            **dict.fromkeys(commands.SPACES, self._space),
            **dict.fromkeys((*commands.CAPTIONS, *commands.FOOTNOTES), self._aside),
            **dict.fromkeys(commands.HEADING_LEVELS, self._heading),
            **dict.fromkeys(commands.ALGORITHM_WORDS, self._step),
            **dict.fromkeys(commands.PARAGRAPH_ENDS, self._end_paragraph),
            "label": self._label,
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

        self.at_closer[inside.end] = leave
        return inside.start

    def _character_action(self, character: str, position: int) -> Action | None:
        if character == "$":
            return self.signs["$"]
        if position in self.at_closer:
            return lambda start, end: self.at_closer.pop(start)()
        if character in "\f#":  # easylist marks its items with #
            return self._end_paragraph
        if character == "&":
            return self.signs["&"] if self.flows.current.kind == "table" else None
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

    def drop(self, start: int, end: int) -> int:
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


def _skip(start: int, end: int) -> int:
    return end
