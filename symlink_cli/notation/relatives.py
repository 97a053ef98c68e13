"""Symbols that look alike: one that another explains, and one that may be a slip for another."""

from __future__ import annotations

import re
from collections.abc import Iterable

from symlink_cli.latex.symbols import base_letter, stem, without_exponent, without_indices

_MARKS = re.compile(r"'|\^\{(?:[*+-]|\\star|\\pm|0)\}")
_WORD_SCRIPT = re.compile(r"[_^]\{[^{}]*(?<!\\)\b[A-Za-z]{3,}[^{}]*\}")
_ONE_LABEL = re.compile(r"[_^]\{(?:[A-Za-z]+|\\[A-Za-z]+)(?:,\w+)?\}")
_MANY_USES = 4
_TOKEN = re.compile(r"\\[A-Za-z]+|[^{}\s]")


class Relatives:
    """Tells whether a reader who knows some canonical symbols can work out another."""

    def __init__(self, known: Iterable[str]) -> None:
        self._bare = {_bare(symbol) for symbol in known}
        self._letters = {stem(symbol) for symbol in self._bare}

    def explain(self, symbol: str) -> bool:
        """True of `\\hat{x}`, `x'`, `\\mathbf{x}` and `x_{max}` given `x`, and of `x` given `x_{i}`."""
        return _bare(symbol) in self._bare or _bare(_WORD_SCRIPT.sub("", symbol)) in self._bare

    def hint_at(self, symbol: str, n_uses: int) -> bool:
        """Whether the letter is known and the reader can guess at its scripts.

        A symbol that keeps coming back has a meaning of its own, as `k_{B}` has beside `k`.
        """
        bare = _bare(symbol)
        letter = stem(bare)
        if letter not in self._letters or bare == letter:
            return False
        is_simple = _ONE_LABEL.fullmatch(bare, len(letter)) is not None
        return not is_simple or n_uses < (_MANY_USES if letter in self._bare else 2)


def _bare(symbol: str) -> str:
    symbol = without_indices(without_exponent(_MARKS.sub("", symbol)))
    head = stem(symbol)
    is_alphabet = re.search(r"\\math(?:cal|bb|frak|scr)", head)
    return symbol if is_alphabet else base_letter(symbol) + symbol[len(head) :]


def is_near_miss(used: str, explained: str) -> bool:
    """Whether two canonical symbols differ in one character of a script, or in one font or accent."""
    first, second = _TOKEN.findall(used), _TOKEN.findall(explained)
    if len(first) == len(second):
        return sum(one != other for one, other in zip(first, second, strict=True)) == 1
    shorter, longer = sorted((first, second), key=len)
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
