"""Find where a formula ends, and copy it without what a reader does not see."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from symlink_cli.latex.commands import INVISIBLE, INVISIBLE_ENVIRONMENTS, MATH_WRAPPERS, TEXT_IN_MATH
from symlink_cli.latex.cutting.arguments import Arguments, Span
from symlink_cli.latex.cutting.drafts import Part

_STOP = re.compile(r"\\end\{([^{}]*)\}|\\(?:short)?intertext(?=\s*\{)|\\[\\{}$\])]|[{}$\f]")
_COMMAND = re.compile(r"\\([a-zA-Z@]+|.)", re.DOTALL)
_AWAITS_ARGUMENT = re.compile(r"(?:[_^]|\\([a-zA-Z]+))\s*$")
_WORDS = re.compile(r"(?<![\\\w])[A-Za-z]{2,}[\s~]")
_SPECIAL = frozenset({*INVISIBLE, *TEXT_IN_MATH, "label", "tag", "ensuremath", "begin"})
_DISPLAY_CLOSERS = (r"\]", r"\end{equation*}", r"\end{equation}", r"\end{displaymath}")
# How far past a blank line the end of a display is still looked for.
_MAX_OVERRUN = 3000


class Ending(NamedTuple):
    """The body stops at `start`, and `start:end` is what stopped it."""

    start: int
    end: int
    kind: Literal["closed", "unclosed", "intertext"]


def find_ending(arguments: Arguments, position: int, closer: str) -> Ending:
    """Unclosed mathematics ends with its paragraph or its group."""
    text = arguments.text
    closers = _DISPLAY_CLOSERS if closer in _DISPLAY_CLOSERS else (closer,)
    group_end = -1
    for match in _STOP.finditer(text, position):
        token, (start, position) = match[0], match.span()
        if token == "{":
            group_end = max(group_end, arguments.closing.get(start, start))
        elif start <= group_end and token != "\f":
            continue
        elif token in closers:
            return Ending(start, position, "closed")
        elif closer == "$$" and text.startswith("$$", start):
            return Ending(start, start + 2, "closed")
        elif token.endswith("intertext") and arguments.group(position):
            return Ending(start, position, "intertext")
        elif token == "}" or (token == "\f" and not _ends_soon(text, position, closer)):
            return Ending(start, start, "unclosed")
    return Ending(len(text), len(text), "unclosed")


def _ends_soon(text: str, position: int, closer: str) -> bool:
    if not closer.startswith((r"\end", r"\]")):
        return False
    end = text.find(closer, position, position + _MAX_OVERRUN)
    return end >= 0 and text.find(closer.replace("end", "begin", 1).replace("]", "["), position, end) < 0


def environment_end(text: str, name: str, position: int, limit: int) -> int | None:
    """Just past the `\\end` that matches a `\\begin` before `position`."""
    depth = 1
    for match in _sides(name).finditer(text, position, limit):
        depth += 1 if match[1] == "begin" else -1
        if depth == 0:
            return match.end()
    return None


@lru_cache(maxsize=64)
def _sides(name: str) -> re.Pattern[str]:
    return re.compile(rf"\\(begin|end)\{{{re.escape(name)}\}}")


def copy_body(arguments: Arguments, start: int, end: int) -> tuple[list[Part], tuple[str, ...]]:
    """The visible parts of a formula's body, and its labels."""
    text = arguments.text
    if _SPECIAL.isdisjoint(_COMMAND.findall(text, start, end)):
        return [Part(start, end)] if start < end else [], ()
    cuts: list[Part] = []
    labels = []
    in_text = Span(0, 0)
    skip_to = start
    for match in _COMMAND.finditer(text, start, end):
        name = match[1]
        if name not in _SPECIAL or match.start() < skip_to:
            continue
        left, right = match.span()
        if name in TEXT_IN_MATH:
            in_text = arguments.group(right) or in_text
        elif name == "begin":
            environment = arguments.inside(arguments.group(right))
            if environment in INVISIBLE_ENVIRONMENTS:
                skip_to = environment_end(text, environment, right, end) or end
                cuts.append(Part(left, skip_to))
        elif name == "label":
            skip_to, label = arguments.skip("ok", right)
            labels.append(arguments.inside(label).strip())
            cuts.append(Part(left, skip_to))
        elif name == "tag":
            after, tag = arguments.skip("sk", right)
            # A number or a star is no part of the mathematics, but a reason such as "by induction" is text.
            if tag and _WORDS.search(text, tag.start, min(tag.end, tag.start + 200)):
                in_text = tag
                cuts += [Part(left, tag.start, r" \text{("), Part(tag.end, after, ")}")]
            else:
                skip_to = after
                cuts.append(Part(left, after))
        else:
            after, kept = arguments.skip(INVISIBLE.get(name, "k"), right)
            if kept is None:
                skip_to = after
                cuts.append(Part(left, after))
            elif name == "ensuremath" and _is_text(text, in_text, left):
                in_text = Span(after, in_text.end)
                cuts += [Part(left, kept.start, "$"), Part(kept.end, after, "$")]
            else:
                braces = int(_is_argument(text, left))
                skip_to = kept.start
                cuts += [Part(left, kept.start - braces), Part(kept.end + braces, after)]
    return _remaining(sorted(cuts, key=lambda cut: cut.start), start, end), tuple(labels)


def _is_text(text: str, group: Span, position: int) -> bool:
    """Whether `position` is in a group of text, and not in mathematics within that."""
    inside = group.start <= position < min(group.end, group.start + _MAX_OVERRUN)
    return inside and text.count("$", group.start, position) % 2 == 0


def _is_argument(text: str, position: int) -> bool:
    before = _AWAITS_ARGUMENT.search(text, max(position - 16, 0), position)
    return before is not None and (before[1] is None or before[1] in MATH_WRAPPERS)


def _remaining(cuts: list[Part], start: int, end: int) -> list[Part]:
    parts = []
    for cut in cuts:
        if start < min(cut.start, end):
            parts.append(Part(start, min(cut.start, end)))
        if cut.replacement and start <= cut.start < end:
            parts.append(cut)
        start = max(start, cut.end)
    return [*parts, Part(start, end)] if start < end else parts
