"""Symbols that look alike: one that another explains, and one that may be a slip for another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from symlink_cli.latex.symbols import base_letter, stem, without_exponent, without_indices

_MARKS = re.compile(r"'|\^\{(?:[*+-]|\\star|\\pm|\\circ|0|H)\}")
_WORD_SCRIPT = re.compile(r"[_^]\{[^{}]*(?:(?<!\\)\b[A-Za-z]{3,}|\\max|\\min)[^{}]*\}")
# A label that is too short to speak for itself.
_SHORT_LABEL = re.compile(r"[_^]\{(?:[A-Za-z]{1,2}|\\parallel|\\perp)(?:,\w)?\}")
_ALPHABET = re.compile(r"\\math(?:cal|bb|frak|scr)\{\w\}")
# Marks that, unlike a dot, a bar or a prime, have no usual meaning.
_OPEN_MARK = re.compile(r"\\(?:hat|tilde|check|breve|star)\b|\*")
_TOKEN = re.compile(r"\\[A-Za-z]+|[^{}\s]")


class Relatives:
    """Tells whether a reader who knows some canonical symbols can work out another."""

    def __init__(self, known: Iterable[str], unknown: Iterable[str] = ()) -> None:
        symbols = set(known)
        self._bare = {undecorated(symbol) for symbol in symbols}
        self._marks = Counter(mark for symbol in symbols for mark in _open_marks(symbol))
        self._heads = {without_indices(symbol) for symbol in symbols}
        self._letters = {stem(symbol) for symbol in self._bare}
        scripted = (symbol for symbol in symbols.union(unknown) if stem(symbol) != symbol)
        self._n_labels = Counter(stem(undecorated(symbol)) for symbol in scripted)

    def explain(self, symbol: str) -> bool:
        """True of `\\hat{x}`, `x'`, `\\mathbf{x}` and `x_{max}` given `x`, and of `x` given `x_{i}`."""
        return undecorated(symbol) in self._bare or undecorated(_WORD_SCRIPT.sub("", symbol)) in self._bare

    def have_letter(self, symbol: str) -> bool:
        """Whether the symbol's letter is known without any script."""
        return stem(undecorated(symbol)) in self._bare

    def hint_at(self, symbol: str, recurs: bool) -> bool:
        """Whether a reader can guess at a symbol from its letter.

        A short label or an accent that `recurs` has a meaning of its own, as `k_{B}` has beside `k`, unless
        several known symbols share the accent. One other label tells nothing, as `d_{A}` of `d_{L}`, but
        several make a pattern, and so do two on a known letter.
        """
        if self.explain(symbol):
            has_new_mark = any(self._marks[mark] < 2 for mark in _open_marks(symbol))
            return not (recurs and has_new_mark) or without_indices(symbol) in self._heads
        bare = undecorated(symbol)
        letter = stem(bare)
        if letter not in self._letters or bare == letter:
            return False
        is_short = _SHORT_LABEL.fullmatch(bare, len(letter)) is not None
        is_pattern = self._n_labels[letter] >= (2 if letter in self._bare else 3)
        return not is_short or is_pattern or (letter in self._bare and not recurs)


def _open_marks(symbol: str) -> set[str]:
    return set(_OPEN_MARK.findall(re.sub(r"_\{[^}]*\}", "", symbol)))


def undecorated(symbol: str) -> str:
    """A canonical symbol less its accents, bold face, marks, powers and running indices."""
    # Twice, for an index that has an index.
    symbol = without_indices(without_indices(without_exponent(_MARKS.sub("", symbol))))
    head = stem(symbol)
    alphabet = _ALPHABET.search(head)
    return (alphabet[0] if alphabet else base_letter(symbol)) + symbol[len(head) :]


def is_near_miss(used: str, explained: str) -> bool:
    """Whether two canonical symbols differ in one character of a script, or in one font or accent."""
    first, second = _TOKEN.findall(used), _TOKEN.findall(explained)
    if len(first) == len(second):
        changes = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
        # A number in the place of a letter is a value of an index.
        return len(changes) == 1 and changes[0][0].isdigit() == changes[0][1].isdigit()
    shorter, longer = sorted((first, second), key=len)
    return any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
