"""The recipe of the pipeline's relation models. Its defaults are the paper's."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from symlink_cli.document import DESCRIBING_LABELS, DIRECT, RELATION_LABELS, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.linking.pipeline import has_part, open_part
from symlink_cli.linking.pipeline_pairs import LABELS, Pair, PairSettings, entity_pairs, mark, read_ranges
from symlink_cli.linking.pipeline_relations import RelationVoters
from symlink_cli.networks.marked_pairs import MarkedPairNetwork
from symlink_cli.networks.mrc import MrcNetwork
from symlink_cli.runtime.folders import ModelFolder
from symlink_cli.runtime.torch_backend import TorchBackend, collate
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.scoring.links import score_links
from symlink_cli.training.loop import Objective, Schedule, fit
from symlink_cli.training.pipeline import PipelineRecipe, overridden, shuffled_batches
from symlink_cli.training.recipe import report
from symlink_cli.training.regularisers import REGULARISERS

_PAPER_STEPS = 8000


class Example(NamedTuple):
    """A pair, the index of its label, and about how many pieces are read of it."""

    pair: Pair
    target: int
    length: int


@dataclass(frozen=True, kw_only=True)
class ReRecipe(PipelineRecipe):
    """Without `epochs` or `max_steps`, each seed trains for the paper's 8,000 steps."""

    epochs: int = 0
    learning_rate: float = 4e-5
    batch_size: int = 32
    accumulation: int = 2
    regularizer: str = "none"
    seeds: int = 1
    oversample: int = 3
    negative_rate: float = 1.0
    context: int | None = None
    max_distance: int | None = None
    repeats_only: bool | None = None

    def cook(self) -> None:
        if self.regularizer not in REGULARISERS:
            raise SymlinkError(f"--regularizer must be one of {', '.join(REGULARISERS)}")
        start = self.start()
        train, dev = self.read()
        identity = self.identity([*train, *dev])
        examples: list[Example] = []
        trained = {}
        for voter, seed in enumerate(range(self.seed, self.seed + self.seeds)):
            torch.manual_seed(seed)
            network, vocabulary, settings = self._network(start, voter)
            settings = self._settings(settings)
            self.prepare(network.encoder, settings.max_pieces)
            examples = examples or make_examples(train, vocabulary, settings)
            voters = RelationVoters([TorchBackend(network)], vocabulary, settings)
            objective = ReObjective(self, network, voters, examples, dev)
            if progress := fit(objective, self._schedule(seed), self.run(f"re-{seed}"), identity=identity):
                report(f"Seed {seed}: kept step {progress.best_step} of {progress.step}.")
                trained[f"seed-{seed}.safetensors"] = network.cpu()
        if trained:
            self.store("re", trained, network.encoder, vocabulary, settings)

    def _network(
        self, start: ModelFolder | None, voter: int
    ) -> tuple[MarkedPairNetwork, Vocabulary, PairSettings]:
        """Voters of `start` are taken in turn. If it has none, its entity model lends its encoder."""
        if start is None:
            encoder, vocabulary = self.new_encoder()
            return MarkedPairNetwork(encoder), vocabulary, PairSettings()
        if not has_part(start, "re"):
            part = open_part(start, "ner")
            return MarkedPairNetwork(MrcNetwork.load(part).encoder), part.vocabulary(), PairSettings()
        part = open_part(start, "re")
        names = part.config["weights"]
        network = MarkedPairNetwork.load(part, names[voter % len(names)])
        return network, part.vocabulary(), PairSettings(**part.config["settings"])

    def _settings(self, inherited: PairSettings) -> PairSettings:
        return overridden(
            inherited,
            reading="compact" if self.compact else None,
            max_pieces=self.max_pieces,
            context=self.context,
            max_distance=self.max_distance,
            repeats_only=self.repeats_only,
        )

    def _schedule(self, seed: int) -> Schedule:
        return Schedule(
            learning_rate=self.learning_rate,
            head_learning_rate=self.learning_rate,
            epochs=self.epochs or 1,
            max_steps=self.max_steps or (None if self.epochs else _PAPER_STEPS),
            warmup_steps=1000,
            decay="cosine",
            accumulation=self.accumulation,
            seed=seed,
        )


def make_examples(
    paragraphs: Sequence[Paragraph], vocabulary: Vocabulary, settings: PairSettings
) -> list[Example]:
    examples = []
    for paragraph in paragraphs:
        labels = pair_labels(paragraph)
        for pair in entity_pairs(paragraph, vocabulary, settings):
            label = labels.get(frozenset((pair.left.entity.id, pair.right.entity.id)))
            length = sum(map(len, read_ranges(pair, settings))) + pair.left.width + pair.right.width
            examples.append(Example(pair, LABELS.index(label), length))
    if not any(example.target for example in examples):
        raise SymlinkError("--train holds no relation between two entities that fit one window")
    return examples


def pair_labels(paragraph: Paragraph) -> dict[frozenset[str], str]:
    """Labels by pair of entity ids. Each cluster of coreferent mentions becomes a chain in text order."""
    labels: dict[frozenset[str], str] = {}
    places = {entity.id: (entity.start, entity.end, entity.id) for entity in paragraph.entities}
    for label in RELATION_LABELS:
        links = [(link.arg0, link.arg1) for link in paragraph.relations if link.label == label]
        if label not in DESCRIBING_LABELS:
            chains = (sorted(cluster, key=places.__getitem__) for cluster in _clusters(links))
            links = [link for chain in chains for link in pairwise(chain)]
        labels |= dict.fromkeys(map(frozenset, links), label)
    return labels


def _clusters(links: Sequence[tuple[str, str]]) -> set[frozenset[str]]:
    cluster_of: dict[str, frozenset[str]] = {}
    for link in links:
        merged = frozenset(link).union(*(cluster_of.get(end, ()) for end in link))
        cluster_of |= dict.fromkeys(merged, merged)
    return set(cluster_of.values())


class ReObjective(Objective[list[Example]]):
    def __init__(
        self,
        recipe: ReRecipe,
        network: MarkedPairNetwork,
        voters: RelationVoters,
        examples: Sequence[Example],
        dev: Sequence[Paragraph],
    ) -> None:
        super().__init__()
        self.recipe, self.network, self.voters = recipe, network, voters
        self.examples, self.dev = examples, dev

    def batches(self, rng: random.Random) -> list[list[Example]]:
        positives = [example for example in self.examples if example.target]
        negatives = [e for e in self.examples if not e.target and rng.random() < self.recipe.negative_rate]
        drawn = positives * self.recipe.oversample + negatives
        return shuffled_batches(drawn, self.recipe.batch_size, lambda example: example.length, rng)

    def forward(self, batch: list[Example]) -> Tensor:
        device = self.network.classifier.weight.device
        inputs = collate([mark(e.pair, self.voters.vocabulary, self.voters.settings) for e in batch], device)
        targets = torch.tensor([example.target for example in batch], device=device)
        embeddings = self.network.encoder.transformer.get_input_embeddings()
        loss = REGULARISERS[self.recipe.regularizer]
        return loss(lambda: self.network(**inputs).float(), embeddings, targets)

    def evaluate(self) -> dict[str, float]:
        """On gold entities, so that the two models of the pipeline train apart."""
        if not self.dev:
            return {}
        scores = score_links(self.dev, self.voters.relate(self.dev, votes=1))
        return {"f1_on_gold_entities": scores.overlap.f1, "direct_f1": scores.by_label[DIRECT].f1}
