"""The pairs of spans that the one-pass model classifies, and how each pair lies in its window."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symlink_cli.document import COREFER_DESCRIPTION, COUNT, DIRECT, ENTITY_LABELS, SYMBOL
from symlink_cli.linking.spans import Span, likely_spans, pool_spans, possible_spans
from symlink_cli.linking.tokenizer import FORMULA_START, SEPARATOR
from symlink_cli.runtime.windows import SENTENCE_START, Window

# Repeats of a symbol are linked over the whole paragraph instead: see `antecedents`.
PAIR_LABELS = (None, DIRECT, COUNT, COREFER_DESCRIPTION)

# Caps, so that even an untrained model finishes quickly.
_MAX_CANDIDATES = 48
_FLOOR = 0.02

_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 50])
_COUNTED = np.array([FORMULA_START, SEPARATOR, SENTENCE_START])
_MAX_COUNT = 5
N_PAIR_FEATURES = 2 * (len(_DISTANCES) + 1) + len(_COUNTED) * (_MAX_COUNT + 1) + 2


def candidate_spans(window: Window, logits: NDArray[np.float32], limit: int = _MAX_CANDIDATES) -> list[Span]:
    """Symbols with their rivals pooled, and descriptions without: each symbol chooses among those."""
    possible = possible_spans(window)
    spans: list[Span] = []
    for label, scores in zip(ENTITY_LABELS, logits, strict=True):
        likely = likely_spans(scores, possible, label, floor=_FLOOR, limit=limit)
        spans += pool_spans(likely, Span.shares_edge) if label == SYMBOL else likely
    return spans


def pair_inputs(window: Window, spans: Sequence[Span]) -> dict[str, NDArray[np.generic]]:
    """Each description with each symbol and with each earlier description, as the network takes them."""
    edges = np.array([span[:2] for span in spans], dtype=np.int64).reshape(-1, 2)
    is_symbol = np.array([span.label == SYMBOL for span in spans], dtype=bool)
    after = edges[:, None, 0] > edges[None, :, 1]
    left, right = np.nonzero(~is_symbol[:, None] & (after | (after.T & is_symbol[None, :])))
    gap_start = np.minimum(edges[left, 1], edges[right, 1])
    gap_end = np.maximum(edges[left, 0], edges[right, 0])

    features = np.zeros((len(left), N_PAIR_FEATURES), dtype=np.float32)
    rows = np.arange(len(left))
    side = after[left, right] * (len(_DISTANCES) + 1)
    features[rows, side + np.searchsorted(_DISTANCES, gap_end - gap_start - 1)] = 1
    totals = np.cumsum(window.flags[:, None] & _COUNTED > 0, axis=0)
    counts = np.minimum(totals[gap_end] - totals[gap_start], _MAX_COUNT)
    columns = 2 * (len(_DISTANCES) + 1) + np.arange(len(_COUNTED)) * (_MAX_COUNT + 1)
    features[rows[:, None], columns + counts] = 1
    features[:, -2] = is_symbol[right]
    features[:, -1] = window.ids[edges[left, 1]] == window.ids[edges[right, 1]]
    return {"spans": edges, "pairs": np.stack([left, right], axis=1), "features": features}
