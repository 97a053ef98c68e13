"""The inputs that tell a network which quantity it is asked about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symlink_cli.measurements.passages import AMOUNT_START, BRACKETED, SEPARATOR
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import N_FLAGS, SENTENCE_START, TOKEN_END, TOKEN_START, Window

# The first and last piece of a span of a window.
Pieces = tuple[int, int]

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45])
_COUNTED = (AMOUNT_START, SEPARATOR, SENTENCE_START)
_MAX_COUNT = 3
# The channels of `marks` that a network reads by position.
REAL, MARKED, MAY_START, MAY_END = range(4)
N_MARKS = 6 + N_FLAGS + 2 * len(_DISTANCES) + 1 + len(_COUNTED) * (2 * _MAX_COUNT + 1)

N_CHARACTERS = 509
MAX_CHARACTERS = 64


def marks(window: Window, quantity: Pieces) -> NDArray[np.float32]:
    """How far each piece is from the quantity, in tokens, amounts, commas and sentences."""
    first, last = quantity
    positions = np.arange(len(window))
    nearest = positions.clip(first, last)

    def passed(flag: int) -> NDArray[np.int64]:
        totals = np.cumsum(window.flags & flag > 0)
        return np.asarray(totals - totals[nearest])

    tokens = passed(TOKEN_START)
    distance = np.sign(tokens) * np.searchsorted(_DISTANCES, abs(tokens), side="right")
    bracketed = np.full(len(window), window.flags[first] & BRACKETED > 0)
    channels = [
        np.ones(len(window)),
        positions == nearest,
        (window.flags & TOKEN_START > 0) | (positions == 0),
        (window.flags & TOKEN_END > 0) | (positions == 0),
        bracketed,
        bracketed != (window.flags & BRACKETED > 0),
    ]
    counts = [_one_hot(passed(flag), _MAX_COUNT) for flag in _COUNTED]
    parts = [np.stack(channels, 1), window.features(), _one_hot(distance, len(_DISTANCES)), *counts]
    return np.concatenate(parts, 1, dtype=np.float32)


def _one_hot(values: NDArray[Any], limit: int) -> NDArray[np.bool_]:
    return np.asarray(values.clip(-limit, limit)[:, None] == np.arange(-limit, limit + 1))


def with_markers(window: Window, spans: Sequence[Pieces], vocabulary: Vocabulary) -> Window:
    """The window with a special token before and after each span, the quantity first.

    A marker is the closing piece with a flag of its own, so it gets a learned vector in any vocabulary.
    """
    markers = sorted(
        (at, side, 1 << (2 * index + side), int(offsets[piece]))
        for index, (first, last) in enumerate(spans)
        for at, side, piece, offsets in ((first, 1, first, window.starts), (last + 1, 0, last, window.ends))
    )
    places, _, flags, offsets = zip(*markers, strict=True)
    return Window(
        np.insert(window.ids, places, vocabulary.closing),
        np.insert(window.flags, places, flags),
        np.insert(window.starts, places, offsets),
        np.insert(window.ends, places, offsets),
    )


def character_ids(quantity: str) -> NDArray[np.int64]:
    """The end of a quantity, where its unit stands, for the unit tagger. All digits read alike."""
    shown = ("0" if character.isdecimal() else character for character in quantity[-MAX_CHARACTERS:])
    return np.array([ord(character) % N_CHARACTERS for character in shown], dtype=np.int64)
