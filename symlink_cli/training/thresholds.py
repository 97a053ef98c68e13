"""Choose the one-pass model's thresholds, and calibrate its confidences, on labelled paragraphs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symlink_cli.document import (
    COREFER_DESCRIPTION,
    COREFER_SYMBOL,
    DESCRIBING_LABELS,
    RELATION_LABELS,
    Paragraph,
)
from symlink_cli.linking.decoding import JointSettings, log_odds
from symlink_cli.linking.joint import JointLinker
from symlink_cli.scoring.links import Score, score_links
from symlink_cli.training.recipe import paper_of

_GRID = [step / 20 for step in range(2, 17)]
# With fewer gold links than this, a choice would follow chance more than the data.
_MIN_LINKS = 50


def choose_repeat_thresholds(linker: JointLinker, dev: Sequence[Paragraph]) -> JointSettings:
    """The linker's settings, with the thresholds for coreference that score best."""
    settings = linker.settings
    # Paragraphs from a source that never marks repeats would count every such link as wrong.
    papers = {paper_of(p) for p in dev if any(link.label == COREFER_SYMBOL for link in p.relations)}
    dev = [paragraph for paragraph in dev if paper_of(paragraph) in papers]
    if _are_few(dev):
        return settings
    loose = replace(settings, symbol_repeat_threshold=_GRID[0], description_repeat_threshold=_GRID[0])
    found = replace(linker, settings=loose).link(dev)
    chosen = dict.fromkeys(RELATION_LABELS, 0.0)
    for label in (COREFER_SYMBOL, COREFER_DESCRIPTION):
        chosen[label] = max(_GRID, key=lambda threshold: _score(dev, found, {**chosen, label: threshold}).f1)
    return replace(
        settings,
        symbol_repeat_threshold=chosen[COREFER_SYMBOL],
        description_repeat_threshold=chosen[COREFER_DESCRIPTION],
    )


def calibrate(linker: JointLinker, gold: Sequence[Paragraph]) -> JointSettings:
    """The linker's settings, with the best threshold for descriptions, and confidences that match precision.

    The confidences come from a logistic fit to the precision in each band of scores.
    """
    if _are_few(gold):
        return linker.settings
    raw = replace(linker.settings, slope=1.0, intercept=0.0, link_threshold=_GRID[0])
    found = replace(linker, settings=raw).link(gold)
    edges = np.array([*_GRID, 0.85, 0.9, 0.95, 0.98, 1.001])
    above = [_score(gold, found, dict.fromkeys(DESCRIBING_LABELS, float(edge))) for edge in edges]
    right, total = -np.diff([[score.n_correct, score.n_predicted] for score in above], axis=0).T
    inputs = np.array([[log_odds(middle), 1.0] for middle in (edges[1:] + edges[:-1]) / 2])
    prior = np.array([1.0, 0.0])
    weights = prior.copy()
    for _ in range(200):
        fitted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (right - total * fitted) - (weights - prior)
        # Steps by the greatest curvature that the likelihood can have never overshoot.
        weights += np.linalg.solve((inputs.T * total / 4) @ inputs + np.eye(2), gradient)
    slope, intercept = weights.round(3).tolist()
    threshold = max(zip((score.f1 for score in above), _GRID, strict=False))[1]
    return replace(linker.settings, link_threshold=threshold, slope=max(0.1, slope), intercept=intercept)


def _are_few(gold: Sequence[Paragraph]) -> bool:
    return sum(link.label in DESCRIBING_LABELS for p in gold for link in p.relations) < _MIN_LINKS


def _score(gold: Sequence[Paragraph], found: Sequence[Paragraph], thresholds: dict[str, float]) -> Score:
    """The score on the labels that have a threshold."""

    def kept(paragraph: Paragraph, floor: float) -> Paragraph:
        links = (link for link in paragraph.relations if link.label in thresholds)
        passed = tuple(link for link in links if max(link.confidence, floor) >= thresholds[link.label])
        return replace(paragraph, relations=passed)

    return score_links([kept(p, 1.0) for p in gold], [kept(p, 0.0) for p in found]).overlap
