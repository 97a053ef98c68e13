"""From span scores to mentions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symlink_cli.runtime.windows import TOKEN_END, TOKEN_START, Window

MAX_SPAN_PIECES = 32


class Span(NamedTuple):
    """Pieces `first` to `last` of a window, both included."""

    first: int
    last: int
    label: str
    probability: float = 1.0

    def overlaps(self, other: Span) -> bool:
        return self.first <= other.last and other.first <= self.last

    def shares_edge(self, other: Span) -> bool:
        return self.first == other.first or self.last == other.last


def possible_spans(window: Window) -> NDArray[np.bool_]:
    """Which (first, last) pieces enclose whole tokens, and not too many."""
    positions = np.arange(len(window))
    widths = positions[None, :] - positions[:, None]
    edges = (window.flags & TOKEN_START > 0)[:, None] & (window.flags & TOKEN_END > 0)[None, :]
    possible: NDArray[np.bool_] = edges & (widths >= 0) & (widths < MAX_SPAN_PIECES)
    return possible


def likely_spans(
    logits: NDArray[np.float32], possible: NDArray[np.bool_], label: str, *, floor: float, limit: int
) -> list[Span]:
    """The `limit` likeliest spans whose probability is above `floor`, likeliest first."""
    size = len(possible)
    firsts, lasts = np.nonzero(possible & (logits[:size, :size] > np.log(floor / (1 - floor))))
    probabilities = 1 / (1 + np.exp(-logits[firsts, lasts]))
    best = np.argsort(-probabilities, kind="stable")[:limit]
    return [Span(int(firsts[at]), int(lasts[at]), label, float(probabilities[at])) for at in best]


def pool_spans(spans: Iterable[Span], rivals: Callable[[Span, Span], bool]) -> list[Span]:
    """Keep the likeliest of each set of rivals, with the probability of them all.

    A model that is sure of a mention but not of its edges spreads its probability over several spans.
    """
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: -span.probability):
        for index, best in enumerate(kept):
            if rivals(best, span):
                kept[index] = best._replace(probability=min(1.0, best.probability + span.probability))
                break
        else:
            kept.append(span)
    return kept
