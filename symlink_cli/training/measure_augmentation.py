"""Vary a window, so that a model learns from its wording and not from its particular words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symlink_cli.measurements.passages import AMOUNT, NUMERAL, UNIT
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

_BLANK_RATE = 0.07
# The flags that are looked at, what they must be, and how often such a piece is swapped: numbers, then units.
_SWAPS = ((AMOUNT | NUMERAL | UNIT, AMOUNT | NUMERAL, 0.4), (NUMERAL | UNIT, UNIT, 0.15))


class Augmenter:
    """Swaps numbers and units for others of the training set, and blanks a few pieces."""

    def __init__(self, windows: Sequence[Window], vocabulary: Vocabulary) -> None:
        self._blank = vocabulary.pieces("#")[0]
        self._pools = [
            np.array([piece for window in windows for piece in window.ids[window.flags & mask == flags]])
            for mask, flags, _ in _SWAPS
        ]

    def ids(self, window: Window, rng: np.random.Generator) -> NDArray[np.int64]:
        ids = window.ids.copy()
        for (mask, flags, rate), pool in zip(_SWAPS, self._pools, strict=True):
            swapped = (window.flags & mask == flags) & (rng.random(len(ids)) < rate)
            ids[swapped] = rng.choice(pool, swapped.sum())
        ids[1:-1][rng.random(len(ids) - 2) < _BLANK_RATE] = self._blank
        return ids
