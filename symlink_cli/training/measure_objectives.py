"""The losses of the measurement networks."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from symlink_cli.measurements.decoding import MAX_WIDTH, overlap_f1, span_tags
from symlink_cli.measurements.marks import MARKED, MAY_END, MAY_START, REAL, marks
from symlink_cli.measurements.records import QUALIFIED
from symlink_cli.networks.measure import EncodedModifiers, EncodedTagger, SharedNetwork
from symlink_cli.networks.measure_parts import UnitTagger
from symlink_cli.runtime.backends import Inputs
from symlink_cli.runtime.batches import group_by_length, pad
from symlink_cli.runtime.torch_backend import collate
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.training.loop import Objective
from symlink_cli.training.losses import binary_loss
from symlink_cli.training.measure_augmentation import Augmenter
from symlink_cli.training.measure_examples import Example, Question, modifier_targets

_IGNORED = -100
# Annotators disagree about edges. A span's share of the target is its overlap to this power.
_SHARPNESS = 10


class SharedObjective(Objective[list[Example]]):
    def __init__(
        self,
        network: SharedNetwork,
        vocabulary: Vocabulary,
        examples: Sequence[Example],
        *,
        batch_pieces: int,
        score: Callable[[], dict[str, float]],
    ) -> None:
        super().__init__()
        self.network, self.examples, self.batch_pieces, self.score = network, examples, batch_pieces, score
        self._augmenter = Augmenter([example.window for example in examples], vocabulary)

    def batches(self, rng: random.Random) -> list[list[Example]]:
        groups = group_by_length(_jittered([len(e.window) for e in self.examples], rng), self.batch_pieces)
        rng.shuffle(groups)
        return [[self.examples[index] for index in group] for group in groups]

    def evaluate(self) -> dict[str, float]:
        return self.score()

    def forward(self, batch: list[Example]) -> Tensor:
        network, device = self.network, self.network.widths.device
        rng = np.random.default_rng(int(torch.randint(1 << 62, ())))
        inputs = collate(
            [{"ids": self._augmenter.ids(e.window, rng), "features": e.window.features()} for e in batch],
            device,
        )
        states = network.encoder(**inputs)
        tags = pad([span_tags(len(e.window), [q.quantity for q in e.questions]) for e in batch])
        loss = network.quantity_tagger.loss(states, torch.from_numpy(tags).to(device), inputs["mask"]) / 2
        if asked := [(row, question) for row, e in enumerate(batch) for question in e.questions]:
            marked = pad([marks(batch[row].window, question.quantity) for row, question in asked])
            narrow = network.narrow(states)[[row for row, _ in asked], : marked.shape[1]]
            loss = loss + self._context_loss(narrow, marked, [question for _, question in asked])
        return loss * 20 / self.batch_pieces

    def _context_loss(self, states: Tensor, marked: NDArray[Any], questions: Sequence[Question]) -> Tensor:
        def tensor(array: Any) -> Tensor:
            return torch.as_tensor(np.asarray(array), dtype=torch.float32, device=states.device)

        network, marks = self.network, tensor(marked)
        hidden = network.read_marked(states, marks)
        spans, insides = network.role_spans(hidden, marks)
        span_targets, inside_targets, seen = map(tensor, _role_targets(marked, questions))
        modifiers = network.modifier_classifier(hidden, marks[..., MARKED])
        targets = [QUALIFIED.index(q.qualifies) if q.qualifies else _IGNORED for q in questions]
        qualified = network.target_classifier(hidden, marks[..., MARKED]).float()
        return (
            -(spans * span_targets).sum()
            + 0.1 * binary_loss(insides, inside_targets, seen * marks[:, None, :, REAL])
            + binary_loss(modifiers, tensor([modifier_targets(q.modifiers) for q in questions]))
            + 0.3 * functional.cross_entropy(qualified, tensor(targets).long(), reduction="sum")
        )


def _jittered(lengths: Sequence[int], rng: random.Random) -> list[int]:
    """Examples of like length share a batch. This changes their company from epoch to epoch."""
    return [round(length * rng.uniform(0.93, 1.07)) for length in lengths]


def _role_targets(marked: NDArray[Any], questions: Sequence[Question]) -> tuple[NDArray[Any], ...]:
    """A distribution over spans and the pieces inside the gold one, by question and role; and which count."""
    gold = np.array([question.roles for question in questions])
    first, last = gold[..., :1], gold[..., 1:]
    starts = np.arange(marked.shape[1])
    ends = np.minimum(starts[:, None] + np.arange(MAX_WIDTH), len(starts) - 1)
    possible = marked[..., MAY_START, None] * marked[..., MAY_END][:, ends]
    possible[:, 0, 1:] = 0
    shares = overlap_f1(starts[:, None], ends, first[..., None], last[..., None]) ** _SHARPNESS
    shares *= possible[:, None]
    shares /= np.maximum(shares.sum((-2, -1), keepdims=True), 1e-30)
    return shares, (starts > 0) & (first <= starts) & (starts <= last), first >= 0


class PartObjective(Objective[list[Inputs]]):
    """A part that is trained alone. An example holds the part's inputs and its `targets`."""

    def __init__(
        self, part: nn.Module, examples: Sequence[Inputs], dev: Sequence[Inputs], *, batch_size: int
    ) -> None:
        super().__init__()
        self.part, self.examples, self.dev, self.batch_size = part, examples, dev, batch_size

    def batches(self, rng: random.Random) -> list[list[Inputs]]:
        lengths = _jittered([len(example["ids"]) for example in self.examples], rng)
        batches = self._cut([self.examples[index] for index in np.argsort(lengths, kind="stable")])
        rng.shuffle(batches)
        return batches

    def evaluate(self) -> dict[str, float]:
        batches = self._cut(sorted(self.dev, key=lambda example: len(example["ids"])))
        total = sum(self(batch).item() * len(batch) for batch in batches)
        return {"log_likelihood": -total / len(self.dev)} if self.dev else {}

    def forward(self, batch: list[Inputs]) -> Tensor:
        inputs = collate(batch, next(self.parameters()).device)
        targets, part = inputs.pop("targets"), self.part
        if isinstance(part, EncodedTagger):
            return part.tagger.loss(part.encoder(**inputs), targets, inputs["mask"]) / len(batch)
        if isinstance(part, EncodedModifiers):
            return binary_loss(part.logits(**inputs), targets) / len(batch)
        assert isinstance(part, UnitTagger)
        return binary_loss(part(**inputs)[0], targets, inputs["mask"].float()) / len(batch)

    def _cut(self, examples: list[Inputs]) -> list[list[Inputs]]:
        return [examples[at : at + self.batch_size] for at in range(0, len(examples), self.batch_size)]
