"""The recipe of the pipeline's entity model. Its defaults are the paper's."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from symlink_cli.document import ORDERED, PRIMARY, SYMBOL, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.linking.pipeline import open_part
from symlink_cli.linking.pipeline_entities import EntityFinder, EntitySettings, Question, ask, candidate_edges
from symlink_cli.linking.pipeline_text import Reading
from symlink_cli.linking.spans import possible_spans
from symlink_cli.networks.mrc import MrcNetwork
from symlink_cli.runtime.batches import pad
from symlink_cli.runtime.folders import WEIGHTS
from symlink_cli.runtime.torch_backend import TorchBackend, collate
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import TOKEN_END, TOKEN_START
from symlink_cli.scoring.links import Score
from symlink_cli.training.loop import Objective, Schedule, fit
from symlink_cli.training.losses import binary_loss
from symlink_cli.training.pipeline import PipelineRecipe, overridden, shuffled_batches

_MATCH_WEIGHT = 0.1


class Example(NamedTuple):
    """A question and its gold (first, last) pieces. An epoch holds it with probability `rate`."""

    question: Question
    answers: NDArray[np.int64]
    rate: float


@dataclass(frozen=True, kw_only=True)
class NerRecipe(PipelineRecipe):
    epochs: int = 20
    learning_rate: float = 3e-5
    batch_size: int = 2
    accumulation: int = 5
    symbol_tokenizer: bool | None = None
    threshold: float | None = None
    empty_rate: float = 1.0
    ordered_rate: float = 1.0

    def cook(self) -> None:
        train, dev = self.read()
        torch.manual_seed(self.seed)
        network, vocabulary, settings = self._network()
        settings = overridden(
            settings, reading=self._reading(), max_pieces=self.max_pieces, threshold=self.threshold
        )
        self.prepare(network.encoder, settings.max_pieces)
        finder = EntityFinder(TorchBackend(network), vocabulary, settings)
        examples = [example for paragraph in train for example in self._examples(paragraph, finder)]
        schedule = Schedule(
            learning_rate=self.learning_rate,
            head_learning_rate=self.learning_rate,
            epochs=self.epochs,
            max_steps=self.max_steps,
            warmup_steps=1000,
            decay="onecycle",
            accumulation=self.accumulation,
            seed=self.seed,
        )
        objective = NerObjective(network, examples, self.batch_size, finder, dev)
        if fit(objective, schedule, self.run("ner"), identity=self.identity([*train, *dev])):
            self.store("ner", {WEIGHTS: network}, network.encoder, vocabulary, settings)

    def _network(self) -> tuple[MrcNetwork, Vocabulary, EntitySettings]:
        if start := self.start():
            part = open_part(start, "ner")
            return MrcNetwork.load(part), part.vocabulary(), EntitySettings(**part.config["settings"])
        encoder, vocabulary = self.new_encoder()
        return MrcNetwork(encoder), vocabulary, EntitySettings()

    def _reading(self) -> Reading | None:
        if self.compact and self.symbol_tokenizer is False:
            raise SymlinkError("--compact has a symbol tokenizer of its own: leave out --no-symbol-tokenizer")
        if self.compact:
            return "compact"
        if self.symbol_tokenizer is None:
            return None
        return "symbols" if self.symbol_tokenizer else "plain"

    def _examples(self, paragraph: Paragraph, finder: EntityFinder) -> Iterator[Example]:
        for question in ask(paragraph, finder.vocabulary, finder.settings):
            covers = {
                (e.label, cover)
                for e in paragraph.entities
                if (cover := question.window.cover(e.start, e.end))
            }
            answers = sorted(cover for label, cover in covers if label == question.label)
            rate = 1.0 if covers else self.empty_rate
            if question.label == ORDERED and not answers:
                rate *= self.ordered_rate
            yield Example(question, np.array(answers, dtype=np.int64).reshape(-1, 2), rate)


class NerObjective(Objective[list[Example]]):
    def __init__(
        self,
        network: MrcNetwork,
        examples: Sequence[Example],
        batch_size: int,
        finder: EntityFinder,
        dev: Sequence[Paragraph],
    ) -> None:
        super().__init__()
        self.network, self.examples, self.batch_size = network, examples, batch_size
        self.finder, self.dev = finder, dev

    def batches(self, rng: random.Random) -> list[list[Example]]:
        drawn = [example for example in self.examples if rng.random() < example.rate]
        return shuffled_batches(drawn, self.batch_size, lambda example: len(example.question.window), rng)

    def forward(self, batch: list[Example]) -> Tensor:
        device = self.network.hidden.weight.device
        states, logits = self.network.edges(**collate([e.question.inputs() for e in batch], device))
        return _edge_loss(batch, logits.float()) + _MATCH_WEIGHT * self._match_loss(batch, states, logits)

    def _match_loss(self, batch: list[Example], states: Tensor, logits: Tensor) -> Tensor:
        """On the model's likeliest candidates, and on each gold start with each gold end."""
        candidates, targets = [], []
        for row, (question, answers, _) in enumerate(batch):
            gold = np.zeros((len(question.window),) * 2, dtype=bool)
            gold[*answers.T] = True
            tried = gold | (np.outer(gold.any(1), gold.any(0)) & possible_spans(question.window))
            scores = logits[row].detach().float().cpu().numpy()
            predicted = candidate_edges(question.window, scores, self.finder.settings)
            tried[*predicted[: len(question.window)].T] = True
            candidates.append(np.argwhere(tried) + row * states.shape[1])
            targets.append(gold[tried])
        matches = self.network.match(
            states.flatten(0, 1)[torch.from_numpy(np.concatenate(candidates))]
        ).float()
        return binary_loss(matches, np.concatenate(targets)) / max(1, len(matches))

    def evaluate(self) -> dict[str, float]:
        if not self.dev:
            return {}
        found = self.finder.find(self.dev)
        return {
            "entity_f1": _f1(self.dev, found, SYMBOL, PRIMARY, ORDERED),
            "symbol_f1": _f1(self.dev, found, SYMBOL),
            "description_f1": _f1(self.dev, found, PRIMARY, ORDERED),
        }


def _edge_loss(batch: list[Example], logits: Tensor) -> Tensor:
    """The mean loss of the starts plus that of the ends, on the pieces that can be one."""
    targets = np.zeros(logits.shape, dtype=np.float32)
    for row, example in enumerate(batch):
        targets[row, example.answers, [0, 1]] = 1
    possible = pad(
        [example.question.window.flags[:, None] & [TOKEN_START, TOKEN_END] > 0 for example in batch]
    )
    return binary_loss(logits, targets, possible / possible.sum((0, 1)).clip(min=1))


def _f1(gold: Sequence[Paragraph], found: Sequence[Paragraph], *labels: str) -> float:
    """Of entities with the same label and edges."""
    wanted, given = (
        {(at, e.label, e.start, e.end) for at, p in enumerate(side) for e in p.entities if e.label in labels}
        for side in (gold, found)
    )
    return Score.from_counts(len(wanted & given), len(given), len(wanted)).f1
