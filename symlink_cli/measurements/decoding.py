"""From a network's scores to spans of a window."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symlink_cli.measurements.marks import Pieces

OUTSIDE, BEGIN, INSIDE = range(3)
# The longest entity, property or qualifier of the shared network, in pieces.
MAX_WIDTH = 24
_N_CANDIDATES = 48


def tagged_spans(emissions: NDArray[Any], transitions: NDArray[Any]) -> list[Pieces]:
    """The spans on a CRF's best path. The first and last piece are special, and so outside."""
    scores = transitions[OUTSIDE] + emissions[1]
    pointers = []
    for emission in emissions[2:]:
        options = scores[:, None] + transitions
        pointers.append(options.argmax(0))
        scores = options.max(0) + emission
    tags = [OUTSIDE]
    for pointer in reversed(pointers):
        tags.append(int(pointer[tags[-1]]))
    spans: list[Pieces] = []
    for piece, tag in enumerate(reversed(tags), start=1):
        if tag == INSIDE and spans and spans[-1][1] == piece - 1:
            spans[-1] = (spans[-1][0], piece)
        elif tag != OUTSIDE:
            spans.append((piece, piece))
    return spans


def span_tags(n_pieces: int, spans: Sequence[Pieces]) -> NDArray[np.int64]:
    tags = np.full(n_pieces, OUTSIDE, dtype=np.int64)
    for first, last in spans:
        tags[first : last + 1] = INSIDE
        tags[first] = BEGIN
    return tags


def overlap_f1(first: Any, last: Any, other_first: Any, other_last: Any) -> NDArray[np.float64]:
    """Of spans of pieces, given as arrays that broadcast."""
    shared = np.maximum(0, np.minimum(last, other_last) - np.maximum(first, other_first) + 1)
    return np.asarray(2 * shared / (last - first + other_last - other_first + 2))


def likeliest_span(probabilities: NDArray[Any], taken: Sequence[Pieces]) -> tuple[Pieces, float]:
    """The span with the best expected overlap, and that overlap; it avoids the spans that are `taken`.

    `probabilities` is (first piece, width less one). The opening piece stands for no span at all.
    """
    flat = probabilities[1:].ravel()
    order = np.argpartition(-flat, min(_N_CANDIDATES, len(flat) - 1))[:_N_CANDIDATES]
    first = order // MAX_WIDTH + 1
    last = first + order % MAX_WIDTH
    expected = overlap_f1(first[:, None], last[:, None], first, last) @ flat[order]
    for span in taken:
        expected[overlap_f1(first, last, *span) > 0] = 0
    expected[last >= len(probabilities) - 1] = 0
    best = int(expected.argmax())
    return (int(first[best]), int(last[best])), float(expected[best])


def likeliest_run(logits: NDArray[Any]) -> tuple[int, int]:
    """The run of characters whose logits have the largest sum; an empty one if none is positive."""
    totals = np.concatenate([[0], np.cumsum(logits)])
    start, end = np.unravel_index(np.triu(totals - totals[:, None]).argmax(), (len(totals),) * 2)
    return int(start), int(end)
