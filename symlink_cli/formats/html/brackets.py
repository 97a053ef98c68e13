"""Count the brackets that a formula leaves open: math-core takes twice as long for each one more."""

from __future__ import annotations

import re
import unicodedata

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
_UNICODE_SIDES = {"Ps": "opener", "Pe": "closer"}


def count_unclosed(latex: str) -> int:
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
        elif side == "closer" and places[-1:] == [(depth, cell)]:
            places.pop()
    return len(places)
