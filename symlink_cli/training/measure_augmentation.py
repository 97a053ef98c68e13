"""Vary a labelled window, so that a model learns from its wording and not from its particular words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symlink_cli.measurements.marks import Pieces
from symlink_cli.measurements.passages import AMOUNT, BRACKETED, GLUED, NUMERAL, UNIT
from symlink_cli.measurements.records import ENTITY, PROPERTY, ROLES
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import SENTENCE_START, Window
from symlink_cli.training.measure_examples import Example

_BLANK_RATE = 0.08
# The flags that are looked at, what they must be, and how often such a piece is swapped: numbers, then units.
_PIECE_SWAPS = ((AMOUNT | NUMERAL | UNIT, AMOUNT | NUMERAL, 0.4), (NUMERAL | UNIT, UNIT, 0.15))
_PHRASE_SWAPS = {ROLES.index(ENTITY): 0.3, ROLES.index(PROPERTY): 0.12}
_MAX_PHRASE = 10


class Augmenter:
    """Swaps numbers, units, entities and properties for others of the training set; blanks a few pieces."""

    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        self._blank = vocabulary.pieces("#")[0]
        self._pieces = [
            np.array([piece for e in examples for piece in e.window.ids[e.window.flags & mask == flags]])
            for mask, flags, _ in _PIECE_SWAPS
        ]
        self._phrases: dict[int, list[tuple[Window, Pieces]]] = {role: [] for role in _PHRASE_SWAPS}
        for example in examples:
            for span, role in _swappable(example):
                self._phrases[role].append((example.window, span))

    def vary(self, example: Example, rng: np.random.Generator) -> Example:
        # From the right, so that a swap does not move the spans that are still to come.
        for span, role in reversed(_swappable(example)):
            if rng.random() < _PHRASE_SWAPS[role]:
                example = _splice(example, span, *self._phrases[role][rng.integers(len(self._phrases[role]))])
        ids = example.window.ids.copy()
        for (mask, flags, rate), pool in zip(_PIECE_SWAPS, self._pieces, strict=True):
            swapped = (example.window.flags & mask == flags) & (rng.random(len(ids)) < rate)
            ids[swapped] = rng.choice(pool, swapped.sum())
        ids[1:-1][rng.random(len(ids) - 2) < _BLANK_RATE] = self._blank
        return replace(example, window=replace(example.window, ids=ids))


def _swappable(example: Example) -> list[tuple[Pieces, int]]:
    """The short entities and properties that hold no amount and cut no other span, with their roles."""
    spans = {span for question in example.questions for span in (question.quantity, *question.roles)}
    roles = {question.roles[role]: role for question in example.questions for role in _PHRASE_SWAPS}
    return sorted(
        ((first, last), role)
        for (first, last), role in roles.items()
        if first > 0 and last - first < _MAX_PHRASE
        if not (example.window.flags[first : last + 1] & AMOUNT).any()
        and sum(start <= last and first <= end for start, end in spans) == 1
    )


def _splice(example: Example, span: Pieces, donor: Window, phrase: Pieces) -> Example:
    (first, last), window = span, example.window
    rows = [np.stack([w.ids, w.flags, w.starts, w.ends]) for w in (window, donor)]
    new = rows[1][:, phrase[0] : phrase[1] + 1]
    # These flags tell where the phrase stands, not what it is.
    new[1] = new[1] & ~BRACKETED | window.flags[first] & BRACKETED
    new[1, 0] = new[1, 0] & ~(SENTENCE_START | GLUED) | window.flags[first] & (SENTENCE_START | GLUED)
    growth = new.shape[1] - (last + 1 - first)

    def moved(other: Pieces) -> Pieces:
        return other[0] + growth * (other[0] > last), other[1] + growth * (other[1] >= last)

    return Example(
        Window(*np.concatenate([rows[0][:, :first], new, rows[0][:, last + 1 :]], 1)),
        tuple(
            replace(q, quantity=moved(q.quantity), roles=tuple(map(moved, q.roles)))
            for q in example.questions
        ),
    )
