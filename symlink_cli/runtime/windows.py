"""Pack sentences into windows that an encoder can read, without losing a token."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symlink_cli.runtime.vocabulary import Token, Vocabulary

# A tokenizer may use the bits below these.
TOKEN_START = 1 << 13
TOKEN_END = 1 << 14
SENTENCE_START = 1 << 15
N_FLAGS = 16

_Piece = tuple[int, int, int, int]


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """Pieces between the opening and closing special ones. Each has its token's flags and offsets."""

    ids: NDArray[np.int64]
    flags: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def start(self) -> int:
        return int(self.starts[1])

    @property
    def end(self) -> int:
        return int(self.ends[-2])

    def features(self) -> NDArray[np.float32]:
        """The flags as zeros and ones: (pieces, N_FLAGS)."""
        return ((self.flags[:, None] >> np.arange(N_FLAGS)) & 1).astype(np.float32)

    def cover(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last piece of the tokens that a span of text overlaps."""
        first = int(np.searchsorted(self.ends[1:-1], start, side="right")) + 1
        last = int(np.searchsorted(self.starts[1:-1], end))
        return (first, last) if first <= last else None


def pack_windows(
    sentences: Iterable[Sequence[Token]], vocabulary: Vocabulary, *, max_pieces: int, overlap: int
) -> list[Window]:
    """Windows that end at a sentence. A sentence too long for one is read in windows that overlap."""
    room = max_pieces - 2
    packed: list[list[_Piece]] = []
    pending: list[_Piece] = []
    for sentence in sentences:
        pieces = _pieces(sentence, vocabulary)
        if pending and len(pending) + len(pieces) > room:
            packed.append(pending)
            pending = []
        at = 0
        while len(pieces) - at > room:
            packed.append(pieces[at : at + room])
            at += max(1, room - overlap)
        pending += pieces[at:]
    if pending:
        packed.append(pending)
    return [_frame(pieces, vocabulary) for pieces in packed]


def _pieces(sentence: Sequence[Token], vocabulary: Vocabulary) -> list[_Piece]:
    pieces: list[_Piece] = []
    opening = SENTENCE_START
    for start, end, word, flags, max_pieces in sentence:
        ids = vocabulary.pieces(word)[:max_pieces]
        for index, piece in enumerate(ids, start=1):
            edges = (TOKEN_START if index == 1 else 0) | (TOKEN_END if index == len(ids) else 0)
            pieces.append((piece, flags | edges | opening, start, end))
            opening = 0
    return pieces


def _frame(pieces: list[_Piece], vocabulary: Vocabulary) -> Window:
    rows = [(vocabulary.opening, 0, 0, 0), *pieces, (vocabulary.closing, 0, 0, 0)]
    return Window(*np.array(rows, dtype=np.int64).T.copy())
