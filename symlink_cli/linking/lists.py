"""Match a list of symbols with a list of descriptions, as in "$a$ and $b$ are the width and depth".

The pair classifiers see that the two lists belong together, but spread a symbol's probability over all the
descriptions, since each pair is judged alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symlink_cli.linking.spans import Span, pool_spans


class Candidate(NamedTuple):
    """A possible link, with each voter's score."""

    description: Span
    symbol: Span
    label: str
    scores: NDArray[Any]


def pair_off_lists(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The candidates, except that symbols which compete for as many descriptions take them in order."""
    for symbol_first in (True, False):
        side = [one for one in candidates if (one.symbol.first < one.description.first) == symbol_first]
        for group in _competing(side):
            yield from _in_order(group) or group


def _competing(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    groups: list[list[Candidate]] = []
    for new in candidates:
        joined, apart = [new], []
        for group in groups:
            if any(one.symbol == new.symbol or one.description.overlaps(new.description) for one in group):
                joined += group
            else:
                apart.append(group)
        groups = [*apart, joined]
    return groups


def _in_order(group: Sequence[Candidate]) -> list[Candidate]:
    """Each symbol with the description in its place, and its scores for them all. Empty for no such lists."""
    symbols = sorted({one.symbol for one in group})
    descriptions = sorted(pool_spans(sorted({one.description for one in group}), Span.overlaps))
    if len(symbols) < 2 or len(symbols) != len(descriptions):
        return []
    if not (symbols[-1].last < descriptions[0].first or descriptions[-1].last < symbols[0].first):
        return []
    paired = []
    for symbol, description in zip(symbols, descriptions, strict=True):
        own = [one for one in group if one.symbol == symbol]
        match = next((one for one in own if one.description.overlaps(description)), None)
        if match is None:
            return []
        total = np.sum([one.scores for one in own], axis=0)
        paired.append(match._replace(scores=total.clip(max=symbol.probability)))
    return paired
