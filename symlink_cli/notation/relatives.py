"""Symbols that look alike: one that another explains, and one that may be a slip for another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from symlink_cli.latex.symbols import base_letter, stem, without_exponent, without_indices

_MARKS = re.compile(r"'|\^\{(?:[*+-]|\\star|\\pm|\\circ|0)\}")
_WORD_SCRIPT = re.compile(r"[_^]\{[^{}]*(?:(?<!\\)\b[A-Za-z]{3,}|\\max|\\min)[^{}]*\}")
_ONE_LABEL = re.compile(r"[_^]\{(?:[A-Za-z]+|\\[A-Za-z]+)(?:,\w+)?\}")
# Marks that, unlike a dot or an arrow, have no one meaning.
_OPEN_MARK = re.compile(r"\\(?:hat|tilde|bar|check|breve|star)\b|[*']")
_MANY_USES = 3
_TOKEN = re.compile(r"\\[A-Za-z]+|[^{}\s]")


class Relatives:
    """Tells whether a reader who knows some canonical symbols can work out another."""

    def __init__(self, known: Iterable[str]) -> None:
        symbols = set(known)
        self._bare = {undecorated(symbol) for symbol in symbols}
        self._marks = Counter(mark for symbol in symbols for mark in set(_OPEN_MARK.findall(symbol)))
        self._heads = {without_indices(symbol) for symbol in symbols}
        self._letters = {stem(symbol) for symbol in self._bare}

    def explain(self, symbol: str) -> bool:
        """True of `\\hat{x}`, `x'`, `\\mathbf{x}` and `x_{max}` given `x`, and of `x` given `x_{i}`."""
        return undecorated(symbol) in self._bare or undecorated(_WORD_SCRIPT.sub("", symbol)) in self._bare

    def hint_at(self, symbol: str, n_uses: int) -> bool:
        """Whether a reader can guess at a symbol from its letter.

        One that keeps coming back has a meaning of its own, as `k_{B}` has beside `k`, unless the paper
        describes several others with the same accent.
        """
        if self.explain(symbol):
            has_new_mark = any(self._marks[mark] < 2 for mark in _OPEN_MARK.findall(symbol))
            return n_uses < _MANY_USES or not has_new_mark or without_indices(symbol) in self._heads
        bare = undecorated(symbol)
        letter = stem(bare)
        if letter not in self._letters or bare == letter:
            return False
        is_simple = _ONE_LABEL.fullmatch(bare, len(letter)) is not None
        return not is_simple or (letter in self._bare and n_uses < _MANY_USES)


def undecorated(symbol: str) -> str:
    """A canonical symbol less its accents, bold face, marks, powers and running indices."""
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
