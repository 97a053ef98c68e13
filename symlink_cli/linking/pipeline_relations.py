"""Relate entities by the vote of several classifiers of marked pairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symlink_cli.document import (
    COREFER_DESCRIPTION,
    COREFER_SYMBOL,
    DESCRIBING_LABELS,
    SYMBOL,
    Paragraph,
    Relation,
)
from symlink_cli.linking.pipeline_pairs import LABELS, Pair, PairSettings, entity_pairs, mark
from symlink_cli.linking.voting import elect
from symlink_cli.runtime.backends import Backend
from symlink_cli.runtime.vocabulary import Vocabulary

# Which labels a pair can have, by the number of symbols in it.
_POSSIBLE = np.array(
    [
        [label is None or label in possible for label in LABELS]
        for possible in ([COREFER_DESCRIPTION], DESCRIBING_LABELS, [COREFER_SYMBOL])
    ]
)
# Memory holds this many marked pairs at a time.
_CHUNK_PAIRS = 2048


@dataclass(frozen=True)
class RelationVoters:
    voters: Sequence[Backend]
    vocabulary: Vocabulary
    settings: PairSettings

    def relate(self, paragraphs: Sequence[Paragraph], votes: int) -> list[Paragraph]:
        """The same paragraphs and entities, with the relations that get `votes` votes."""
        pairs = [entity_pairs(paragraph, self.vocabulary, self.settings) for paragraph in paragraphs]
        verdicts = self._verdicts([pair for group in pairs for pair in group], votes)
        related = []
        for paragraph, group in zip(paragraphs, pairs, strict=True):
            relations: list[Relation] = []
            for pair, (label, probability) in zip(group, verdicts, strict=False):
                if label:
                    relations.append(_relation(f"R{len(relations) + 1}", pair, label, probability))
            related.append(replace(paragraph, relations=tuple(relations)))
        return related

    def _verdicts(self, pairs: Sequence[Pair], votes: int) -> Iterator[tuple[str | None, float]]:
        for at in range(0, len(pairs), _CHUNK_PAIRS):
            for probabilities in self._poll(pairs[at : at + _CHUNK_PAIRS], votes):
                label = elect([LABELS[index] for index in probabilities.argmax(1)], votes)
                yield label, float(probabilities[:, LABELS.index(label)].mean())

    def _poll(self, pairs: Sequence[Pair], votes: int) -> NDArray[Any]:
        """Probabilities (pairs, voters, labels). Nobody is asked about a pair that can no longer win."""
        examples = [mark(pair, self.vocabulary, self.settings) for pair in pairs]
        possible = _POSSIBLE[[sum(place.entity.label == SYMBOL for place in pair[1:]) for pair in pairs]]
        polled = np.zeros((len(pairs), len(self.voters), len(LABELS)))
        for turn, voter in enumerate(self.voters):
            n_against = (polled[:, :turn].argmax(2) == 0).sum(1)
            (open_pairs,) = np.nonzero(n_against <= len(self.voters) - votes)
            answers = voter.run("classify", [examples[index] for index in open_pairs])
            for index, (probabilities,) in zip(open_pairs, answers, strict=True):
                polled[index, turn] = probabilities * possible[index]
        return polled


def _relation(name: str, pair: Pair, label: str, probability: float) -> Relation:
    """A description points to its symbol, and a repeat to the earlier mention."""
    source, target = pair.right.entity, pair.left.entity
    if label in DESCRIBING_LABELS and source.label == SYMBOL:
        source, target = target, source
    confidence = probability * min(source.confidence, target.confidence)
    return Relation(name, label, source.id, target.id, round(confidence, 3))
