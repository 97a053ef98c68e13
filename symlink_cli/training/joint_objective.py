"""The losses of the one-pass model."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from symlink_cli.document import COREFER_DESCRIPTION, DESCRIBING_LABELS, ENTITY_LABELS, SYMBOL, Paragraph
from symlink_cli.linking.commands import GREEK
from symlink_cli.linking.pairs import PAIR_LABELS, candidate_spans, pair_inputs
from symlink_cli.linking.spans import Span, possible_spans
from symlink_cli.linking.tokenizer import SYMBOL_LETTER
from symlink_cli.networks.joint import JointNetwork
from symlink_cli.runtime.backends import Inputs
from symlink_cli.runtime.batches import group_by_length, pad
from symlink_cli.runtime.torch_backend import collate
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window
from symlink_cli.training.loop import Objective
from symlink_cli.training.losses import binary_loss

_IGNORED = -100
_NEUTRAL_STYLE_RATE = 0.3
_SWAP_RATE = 0.5
_BLANK_RATE = 0.04
_PREDICTED_CANDIDATES = 8


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """A window with its gold spans and links. An epoch holds it with probability `rate`.

    `marks_repeats` is false where its annotator never links descriptions, so that the lack says nothing.
    """

    window: Window
    spans: tuple[Span, ...]
    links: dict[tuple[Span, Span], str]
    annotator: int
    marks_repeats: bool
    rate: float = 1.0


def gold_in_window(
    paragraph: Paragraph, window: Window
) -> tuple[tuple[Span, ...], dict[tuple[Span, Span], str]]:
    """Descriptions, described symbols and their links. Mere repeats of a symbol are the antecedents' job."""
    described = {link.arg1 for link in paragraph.relations if link.label in DESCRIBING_LABELS}
    spans = {
        entity.id: Span(*cover, entity.label, entity.confidence)
        for entity in paragraph.entities
        if (entity.label != SYMBOL or entity.id in described)
        and (cover := window.cover(entity.start, entity.end))
    }
    links = {}
    for link in paragraph.relations:
        if link.label in PAIR_LABELS and link.arg0 in spans and link.arg1 in spans:
            ends = spans[link.arg0], spans[link.arg1]
            links[(max(ends), min(ends)) if link.label == COREFER_DESCRIPTION else ends] = link.label
    return tuple(dict.fromkeys(spans.values())), links


class JointObjective(Objective[list[Example]]):
    def __init__(
        self,
        network: JointNetwork,
        vocabulary: Vocabulary,
        examples: Sequence[Example],
        *,
        batch_pieces: int,
        score: Callable[[], dict[str, float]],
    ) -> None:
        super().__init__()
        self.network, self.examples, self.batch_pieces, self.score = network, examples, batch_pieces, score
        network.style.requires_grad_(False)
        network.antecedent_scorer.requires_grad_(False)
        n_annotators = 1 + max((example.annotator for example in examples), default=0)
        self.styles = nn.Parameter(torch.zeros(n_annotators, network.encoder.width))
        letters = [*"abcdefghijklmnopqrstuvwxyz", *GREEK.values()]
        self._letters = np.unique([pieces[0] for pieces in map(vocabulary.pieces, letters) if pieces])
        self._blank = vocabulary.pieces("#")[0]

    def batches(self, rng: random.Random) -> list[list[Example]]:
        drawn = [example for example in self.examples if rng.random() < example.rate]
        rng.shuffle(drawn)
        groups = group_by_length([len(example.window) for example in drawn], self.batch_pieces)
        rng.shuffle(groups)
        return [[drawn[index] for index in group] for group in groups]

    def evaluate(self) -> dict[str, float]:
        return self.score()

    def forward(self, batch: list[Example]) -> Tensor:
        device = self.styles.device
        rng = np.random.default_rng(int(torch.randint(1 << 62, ())))
        inputs: list[Inputs] = [
            {"ids": self._augment(e.window, rng), "features": e.window.features()} for e in batch
        ]
        styled = torch.tensor(rng.random(len(batch)) > _NEUTRAL_STYLE_RATE, device=device)
        styles = self.styles[[example.annotator for example in batch]] * styled[:, None] + self.network.style
        states = self.network.encoder(**collate(inputs, device)) + styles[:, None]
        logits, edges = self.network.span_scorer(functional.dropout(states, 0.1, self.training))
        loss = _span_loss(batch, logits.float(), edges.float()) + self._pair_loss(batch, states, logits)
        return loss * 20 / self.batch_pieces

    def _augment(self, window: Window, rng: np.random.Generator) -> NDArray[np.int64]:
        """Rename the window's symbols and blank a few pieces, so that the model reads the wording."""
        ids = window.ids.copy()
        if rng.random() < _SWAP_RATE:
            letters = (window.flags & SYMBOL_LETTER > 0) & np.isin(ids, self._letters)
            ids[letters] = rng.permutation(self._letters)[np.searchsorted(self._letters, ids[letters])]
        ids[1:-1][rng.random(len(ids) - 2) < _BLANK_RATE] = self._blank
        return ids

    def _pair_loss(self, batch: list[Example], states: Tensor, logits: Tensor) -> Tensor:
        """On gold spans and on the model's own candidates, which it will have to tell apart."""
        inputs, targets = [], []
        for example, scores in zip(batch, logits.detach().float().cpu().numpy(), strict=True):
            predicted = (
                candidate_spans(example.window, scores, _PREDICTED_CANDIDATES) if example.spans else []
            )
            spans = list({span[:3]: span for span in (*predicted, *example.spans)}.values())
            inputs.append(pair_inputs(example.window, spans))
            golds = [_nearest_gold(span, example.spans) for span in spans]
            labels = [_pair_target(example, golds, spans, left, right) for left, right in inputs[-1]["pairs"]]
            targets.append(np.array(labels, dtype=np.int64))
        target = torch.from_numpy(pad(targets, _IGNORED)).to(states.device)
        if not target.numel():
            return states.new_zeros(())
        votes: Tensor = self.network.pair_classifiers(states, **collate(inputs, states.device)).float()
        by_voter = target[..., None].expand(votes.shape[:-1])
        loss = functional.cross_entropy(votes.flatten(0, 2), by_voter.flatten(), reduction="sum")
        return loss / votes.shape[2] / 3


def _span_loss(batch: list[Example], logits: Tensor, edges: Tensor) -> Tensor:
    targets, edge_targets = np.zeros(logits.shape, np.float32), np.zeros(edges.shape, np.float32)
    for row, example in enumerate(batch):
        for first, last, label, probability in example.spans:
            kind = ENTITY_LABELS.index(label)
            targets[row, kind, first, last] = probability
            edge_targets[row, kind, 0, first] = edge_targets[row, kind, 1, last] = probability
            edge_targets[row, kind, 2, first : last + 1] = probability
    possible = pad([possible_spans(example.window) for example in batch])[:, None]
    real = pad([np.full(len(example.window), 0.3, np.float32) for example in batch])[:, None, None]
    return binary_loss(logits, targets, possible) + binary_loss(edges, edge_targets, real)


def _nearest_gold(span: Span, golds: Sequence[Span]) -> Span | None:
    alike = [
        gold for gold in golds if (gold.label == SYMBOL) == (span.label == SYMBOL) and gold.overlaps(span)
    ]
    return min(
        alike, key=lambda gold: abs(gold.first - span.first) + abs(gold.last - span.last), default=None
    )


def _pair_target(example: Example, golds: list[Span | None], spans: list[Span], left: int, right: int) -> int:
    one, other = golds[left], golds[right]
    if spans[right].label != SYMBOL and not (example.marks_repeats and one and other):
        return _IGNORED
    if one is None or other is None:
        # Two spans that the annotator passed over may well be a link that they missed.
        return _IGNORED if one is other else 0
    return PAIR_LABELS.index(example.links.get((one, other)))
