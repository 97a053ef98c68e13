"""Train the one-pass model's choice of antecedent. It needs no encoder, so it takes seconds."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from symlink_cli.document import COREFER_SYMBOL, DESCRIBING_LABELS, Paragraph
from symlink_cli.linking.annotations import Annotations, Mention
from symlink_cli.linking.antecedents import antecedent_options
from symlink_cli.training.loop import Objective

# At run time the descriptions come from the model, which misses some.
_MISS_RATE = 0.25
_BATCH_SIZE = 512


class AntecedentObjective(Objective[list[int]]):
    def __init__(self, scorer: nn.Module, paragraphs: Iterable[Paragraph]) -> None:
        super().__init__()
        self.scorer = scorer.requires_grad_(True)
        rng = random.Random(0)
        features, targets = [], []
        for paragraph in paragraphs:
            mentions = {
                entity.id: Mention(entity.start, entity.end, entity.label) for entity in paragraph.entities
            }
            annotations, repeats = Annotations(), []
            for link in paragraph.relations:
                if link.label == COREFER_SYMBOL:
                    repeats.append((mentions[link.arg0], mentions[link.arg1]))
                elif link.label in DESCRIBING_LABELS and rng.random() > _MISS_RATE:
                    annotations.add_link(mentions[link.arg0], mentions[link.arg1], link.label, 1.0)
            options = antecedent_options(paragraph, annotations)
            features.append(options.features)
            targets += _are_linked(options.pairs, repeats)
        self.features, self.targets = (
            torch.from_numpy(np.concatenate(features)),
            torch.tensor(targets).float(),
        )

    def batches(self, rng: random.Random) -> list[list[int]]:
        order = rng.sample(range(len(self.targets)), len(self.targets))
        return [order[at : at + _BATCH_SIZE] for at in range(0, len(order), _BATCH_SIZE)]

    def forward(self, batch: list[int]) -> Tensor:
        device = next(self.parameters()).device
        logits = self.scorer(self.features[batch].to(device))[:, 0].float()
        return nn.functional.binary_cross_entropy_with_logits(logits, self.targets[batch].to(device))

    def evaluate(self) -> dict[str, float]:
        return {}


def _are_linked(
    pairs: Sequence[tuple[Mention, Mention]], gold: Sequence[tuple[Mention, Mention]]
) -> list[bool]:
    partners: dict[int, set[Mention]] = defaultdict(set)
    for ends in gold:
        for offset in range(max(ends).start, max(ends).end):
            partners[offset].add(min(ends))
    return [
        any(
            other.start < earlier.end and earlier.start < other.end
            for offset in range(repeat.start, repeat.end)
            for other in partners.get(offset, ())
        )
        for repeat, earlier in pairs
    ]
