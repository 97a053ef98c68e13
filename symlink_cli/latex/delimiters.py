"""Find the mathematics in text whose macros are already expanded, or never will be."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from symlink_cli.document import Formula

_ENVIRONMENTS = "equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math|dmath|IEEEeqnarray"
# The Symlink corpus has white space after some backslashes, as in `\ [`.
_DELIMITER = re.compile(
    rf"\\\s?(?P<side>begin|end)\s*\{{\s*(?P<name>{_ENVIRONMENTS})\s*\*?\s*\}}"
    r"|\\\s?(?P<bracket>[\[\]])|\\(?P<parenthesis>[()])|\\.|(?P<dollar>\$)",
    re.DOTALL,
)
LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_PROSE = re.compile(r"(?<![\\\w{])[a-z]{2,20}\s[a-z]{2,20}\s[a-z]{3,20}\s")
_TEXT_COMMAND = re.compile(r"\\(?:text|mbox|hbox|mathrm|rm)")


def find_formulas(text: str) -> tuple[Formula, ...]:
    """The formulas of one paragraph. A stray `$` is passed over, so it does not turn prose into one."""
    formulas: list[Formula] = []
    opening: re.Match[str] | None = None
    body_start = skip_to = 0
    closer = ""
    for match in _DELIMITER.finditer(text):
        name = _name(match, in_inline=closer == "$")
        if name is None or match.start() < skip_to:
            continue
        skip_to = match.start() + 2 if name == "$$" else match.end()
        if opening is not None and name == closer:
            body = text[body_start : match.start()]
            if closer != "$" or not _PROSE.search(body) or _TEXT_COMMAND.search(body):
                display = closer not in ("$", ")", "end math")
                labels = tuple(LABEL.findall(body))
                formulas.append(Formula(opening.start(), skip_to, body_start, match.start(), display, labels))
                opening, closer = None, ""
                continue
        elif opening is not None and not (closer == "$" and name.startswith(("[", "begin"))):
            continue
        if name in ("$", "$$", "[", "(") or name.startswith("begin"):
            opening, body_start = match, skip_to
            closer = {"[": "]", "(": ")"}.get(name, name.replace("begin", "end", 1))
    return tuple(formulas)


def formulas_touching(formulas: Sequence[Formula], start: int, end: int) -> Sequence[Formula]:
    """Those of a paragraph's formulas that share a character with `start:end`."""
    first = bisect_right(formulas, start, key=lambda formula: formula.end)
    return formulas[first : bisect_left(formulas, end, first, key=lambda formula: formula.start)]


def _name(match: re.Match[str], *, in_inline: bool) -> str | None:
    if match["dollar"]:
        return "$$" if not in_inline and match.string.startswith("$$", match.start()) else "$"
    if match["side"]:
        return f"{match['side']} {match['name']}"
    return match["bracket"] or match["parenthesis"]
