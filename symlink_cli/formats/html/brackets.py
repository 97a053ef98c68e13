"""Tell the formulas whose brackets math-core cannot take."""

from __future__ import annotations

import re
import unicodedata

from symlink_cli.latex.math_commands import ACCENTS, FONTS, N_ARGUMENTS, WRAPPERS

# It goes over a formula twice as often for each unclosed bracket, and recurses for each nested one.
_MAX_CHARACTERS_READ = 1 << 22
_MAX_NESTED = 200

# A bracket that is sized, or is a script, pairs with no plain one.
_TOKEN = re.compile(
    r"""(?:\\(?:left|right|middle|[bB]igg?m?)(?![A-Za-z]) | [_^]) \s* (?:\\[A-Za-z]+ | \\. | [^{])
    | (?P<opener>\\(?:[bB]igg?l|mathopen)(?![A-Za-z]) \s* (?:\\[A-Za-z]+ | \\. | [^{])?
        | \\(?:\{ | [ul]lcorner | l(?i:l?(?:angle|floor|ceil|vert|brac|group|paren|moustache))[a-z]*))
    | (?P<closer>\\[bB]igg?r(?![A-Za-z]) \s* (?:\\[A-Za-z]+ | \\. | [^{])
        | \\(?:\} | [ul]rcorner | r(?i:r?(?:angle|floor|ceil|vert|brac|group|paren|moustache))[a-z]*))
    | \\. | [^\w\s]""",
    re.VERBOSE | re.DOTALL,
)
# Nor does one that is a command's argument without braces, as in `\hat)` and `\frac a)`.
_BARE_ARGUMENT = re.compile(r"(?P<command>\\[A-Za-z]+)\s*(?P<first>\w|\{[^{}]{0,40}\})?\s*$")
_ARGUMENTS = {**dict.fromkeys((*ACCENTS, *FONTS, *WRAPPERS), 1), **N_ARGUMENTS}
_UNICODE_SIDES = {"Ps": "opener", "Pe": "closer"}


def has_runaway_brackets(latex: str) -> bool:
    """A bracket is closed by one of any shape, as in `[0, 1)`, but only within its own group and cell."""
    places: list[tuple[int, int]] = []
    depth = cell = 0
    for token in _TOKEN.finditer(latex):
        side = token.lastgroup or _UNICODE_SIDES.get(unicodedata.category(token[0][0]))
        if token[0] in ("{", "}"):
            depth += 1 if token[0] == "{" else -1
        elif token[0] in ("&", "\\\\"):
            cell += 1
        elif side == "opener":
            places.append((depth, cell))
            if len(places) > _MAX_NESTED:
                return True
        elif side == "closer" and places[-1:] == [(depth, cell)] and not _is_argument(latex, token.start()):
            places.pop()
    return len(latex) << len(places) > _MAX_CHARACTERS_READ


def _is_argument(latex: str, at: int) -> bool:
    before = _BARE_ARGUMENT.search(latex, max(0, at - 60), at)
    return before is not None and _ARGUMENTS.get(before["command"], 0) > bool(before["first"])
