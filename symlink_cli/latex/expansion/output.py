"""The expander's output: one text, and the origin of every piece of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from symlink_cli.latex.commands import MATH_ENVIRONMENTS, MATH_WRAPPERS, TEXT_IN_MATH
from symlink_cli.latex.expansion.stream import Call, Origin
from symlink_cli.sourcemap import would_fuse

_MODE_CHANGE = re.compile(r"\\(begin|end)\s*\{(\w+)\*?\}|\\([a-zA-Z]+)\s*\{|\\.|\$\$?|[{}\f]", re.DOTALL)
_NUMERATOR = re.compile(r"frac\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|\d)$")
_TAIL = 40


class Output:
    """Pieces of text, each with its origin and, where that is a file, its offset there."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.origins: list[tuple[Origin, int]] = []
        self._modes = [""]
        self._n_parts_seen = 0

    def add(self, part: str, origin: Origin, offset: int = 0) -> None:
        if self.parts and would_fuse(self.parts[-1], part):
            self.parts.append(" ")
            self.origins.append((origin, offset))
        self.parts.append(part)
        self.origins.append((origin, offset))

    def truncate(self, n_parts: int) -> None:
        del self.parts[n_parts:], self.origins[n_parts:]
        self._n_parts_seen = min(self._n_parts_seen, n_parts)

    def awaits_argument(self) -> bool:
        """Whether the text ends in `^`, `_`, `\\hat`, `\\frac{a}` or the like."""
        tail = "".join([part[-_TAIL:] for part in self.parts[-4:]]).rstrip()
        if tail.endswith(("^", "_")):
            return not tail.endswith(("\\^", "\\_"))
        if tail[tail.rfind("\\") + 1 :] in MATH_WRAPPERS and "\\" in tail:
            return True
        return "frac" in tail and _NUMERATOR.search(tail) is not None

    def in_math(self) -> bool:
        """Whether the text ends inside mathematics. Worked out on demand, as few papers ask."""
        modes = self._modes  # for each open group, what opened its mathematics
        for match in _MODE_CHANGE.finditer("".join(self.parts[self._n_parts_seen :])):
            token, (side, environment, command) = match[0], match.groups()
            if environment in MATH_ENVIRONMENTS or token in (r"\[", r"\]", r"\(", r"\)"):
                modes[-1] = token if side == "begin" or token[1] in "[(" else ""
            elif command or token == "{":
                modes.append("" if command in TEXT_IN_MATH else "{" * (command == "ensuremath") or modes[-1])
            elif token == "}" and len(modes) > 1:
                modes.pop()
            elif token[0] == "$" and (modes[-1], token) != ("$", "$$"):
                modes[-1] = "" if modes[-1] else token
            elif token == "\f":
                modes[-1] = ""
        self._n_parts_seen = len(self.parts)
        return bool(modes[-1])


class ExpandedText:
    """Finished output. Piece `i` is `text[starts[i]:starts[i + 1]]`."""

    def __init__(self, output: Output) -> None:
        self.text = "".join(output.parts)
        self.starts = [0, *accumulate(map(len, output.parts))]
        self.origins = output.origins

    def piece_at(self, position: int) -> int:
        return min(bisect_right(self.starts, position), len(self.origins)) - 1

    def call_at(self, start: int, end: int) -> Call:
        """The source that stands behind the start of `start:end`."""
        index = self.piece_at(start)
        origin, offset = self.origins[index]
        if isinstance(origin, Call):
            return origin
        shift = offset - self.starts[index]
        return Call(origin, start + shift, min(end, self.starts[index + 1]) + shift)
