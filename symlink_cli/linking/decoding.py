"""From the one-pass model's span and pair probabilities to the links of a window."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from symlink_cli.document import COREFER_DESCRIPTION, COUNT, DIRECT, SYMBOL
from symlink_cli.linking.lists import Candidate, pair_off_lists
from symlink_cli.linking.pairs import PAIR_LABELS
from symlink_cli.linking.spans import Span, pool_spans
from symlink_cli.linking.voting import elect

Link = tuple[Span, Span, str, float]
_DIRECT, _COUNT, _COREFER = map(PAIR_LABELS.index, (DIRECT, COUNT, COREFER_DESCRIPTION))
_NEGLIGIBLE = 0.003
_FAINT = 0.06


@dataclass(frozen=True, kw_only=True)
class JointSettings:
    """A link's score is the product of its pair's and its spans' probabilities; thresholds are on scores.

    Its confidence is its score with the log-odds scaled by `slope` and moved by `intercept`.
    """

    max_pieces: int = 128
    n_voters: int = 3
    link_threshold: float = 0.25
    symbol_repeat_threshold: float = 0.25
    description_repeat_threshold: float = 0.2
    slope: float = 1.0
    intercept: float = 0.0

    def confidence(self, score: float) -> float:
        return 1 / (1 + math.exp(-self.slope * log_odds(score) - self.intercept))


def log_odds(score: float) -> float:
    return math.log((score + 0.005) / (1.005 - score))


def decode_links(
    spans: Sequence[Span],
    pairs: NDArray[Any],
    probabilities: NDArray[Any],
    settings: JointSettings,
    votes: int,
) -> list[Link]:
    """`probabilities` are (pairs, voters, labels)."""
    means = probabilities[: len(pairs)].mean(1)
    options: dict[Span, dict[Span, NDArray[Any]]] = defaultdict(dict)
    for index in (means[:, 0] < 1 - _NEGLIGIBLE).nonzero()[0]:
        left, right = pairs[index]
        options[spans[right]][spans[left]] = probabilities[index] * spans[left].probability
    candidates = [
        candidate
        for symbol, descriptions in options.items()
        if symbol.label == SYMBOL
        for candidate in _describe(symbol, descriptions)
    ]
    links = [
        (description, symbol, label, settings.confidence(float(scores.mean())))
        for description, symbol, label, scores in pair_off_lists(candidates)
        if elect([label if score >= settings.link_threshold else None for score in scores], votes)
    ]
    return links + list(_repeat_descriptions(spans, options, links, settings, votes))


def _describe(symbol: Span, descriptions: dict[Span, NDArray[Any]]) -> Iterator[Candidate]:
    """Descriptions that overlap are one link to this symbol, with the edges of the likeliest."""
    remaining = sorted(descriptions, key=lambda span: -descriptions[span][:, [_DIRECT, _COUNT]].sum())
    while remaining:
        best = remaining[0]
        pooled = sum(
            (descriptions[span] for span in remaining[1:] if span.overlaps(best)), descriptions[best]
        )
        remaining = [span for span in remaining if not span.overlaps(best)]
        scores = (pooled[:, _DIRECT] + pooled[:, _COUNT]).clip(max=1) * symbol.probability
        if scores.max() >= _FAINT:
            label = COUNT if pooled[:, _COUNT].sum() > pooled[:, _DIRECT].sum() else DIRECT
            yield Candidate(best, symbol, label, scores)


def _repeat_descriptions(
    spans: Sequence[Span],
    options: dict[Span, dict[Span, NDArray[Any]]],
    links: Sequence[Link],
    settings: JointSettings,
    votes: int,
) -> Iterator[Link]:
    linked = {link[0]._replace(probability=0) for link in links}
    descriptions = [span for span in spans if span.label != SYMBOL]
    pooled = {span._replace(probability=0): span for span in pool_spans(descriptions, Span.overlaps)}
    for earlier, laters in options.items():
        for later, weighted in laters.items():
            ends = [span._replace(probability=0) for span in (later, earlier)]
            if all(end in pooled for end in ends) and linked.intersection(ends):
                both = pooled[ends[0]].probability * pooled[ends[1]].probability
                scores = weighted[:, _COREFER] / later.probability * both
                passed = scores >= settings.description_repeat_threshold
                if label := elect([COREFER_DESCRIPTION if ballot else None for ballot in passed], votes):
                    yield later, earlier, label, float(scores.mean())
