"""The recipes of the measurement model: the default with one encoder, and the published one."""

from __future__ import annotations

import copy
import random
from collections.abc import Container, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from symlink_cli.errors import SymlinkError
from symlink_cli.formats.measeval import Labelled, measurements_of, read_measeval, rows_of
from symlink_cli.measurements.measurer import KIND, Measurer, load_measurer
from symlink_cli.measurements.shared import SharedFinder, SharedSettings
from symlink_cli.networks.encoders import Encoder, pretrained_encoder
from symlink_cli.networks.measure import CascadeNetwork, SharedNetwork, load_network
from symlink_cli.networks.measure_parts import UnitTagger
from symlink_cli.runtime.folders import open_model
from symlink_cli.runtime.torch_backend import TorchBackend
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.scoring.measeval import score_measurer
from symlink_cli.sources import read_paper
from symlink_cli.training.export import export_model
from symlink_cli.training.loop import Schedule, fit
from symlink_cli.training.measure_examples import Gold, cascade_examples, shared_examples, unit_examples
from symlink_cli.training.measure_objectives import PartObjective, SharedObjective
from symlink_cli.training.recipe import Recipe, report

# Each recipe's encoder and its learning rate.
_DEFAULTS = {
    "default": ("sentence-transformers/all-MiniLM-L6-v2", 2e-4),
    "paper": ("allenai/scibert_scivocab_uncased", 1e-5),
}
_SENTENCE_BATCH = 24
_UNIT_BATCH = 38
_UNIT_EPOCHS = 12


@dataclass(frozen=True, kw_only=True)
class MeasureRecipe(Recipe):
    """`train` and `dev` are MeasEval folders. An encoder of "" or a rate of 0 means the recipe's own."""

    recipe: str = "default"
    encoder: str = ""
    epochs: int = 8
    learning_rate: float = 0.0
    batch_pieces: int = 512
    layers: int | None = None
    teacher: str | None = None
    unlabelled: tuple[Path, ...] = ()

    def cook(self) -> None:
        if self.recipe not in _DEFAULTS:
            raise SymlinkError(f"--recipe must be one of {', '.join(_DEFAULTS)}, not {self.recipe}")
        if self.recipe == "paper" and (self.init or self.lora_rank):
            raise SymlinkError(
                "--recipe paper trains whole encoders afresh: leave out --init and --lora-rank"
            )
        if bool(self.teacher) != bool(self.unlabelled):
            raise SymlinkError("--teacher and --unlabelled go together")
        encoder, rate = _DEFAULTS[self.recipe]
        recipe = replace(self, encoder=self.encoder or encoder, learning_rate=self.learning_rate or rate)
        train, dev = self._read()
        torch.manual_seed(self.seed)
        cook = recipe._cook_cascade if self.recipe == "paper" else recipe._cook_shared
        if cook(_golds(train), dev, recipe.identity([*train, *dev])) and dev:
            stored = load_measurer(self.output, device=self.device)
            report(f"As stored: overlap_f1 {score_measurer(stored, dev).overall.overlap_f1:.3f}")

    def _read(self) -> tuple[list[Labelled], list[Labelled]]:
        train, dev = (
            [one for path in paths for one in read_measeval(path)] for paths in (self.train, self.dev)
        )
        held_out = {one.paragraph.text for one in dev}
        kept = [one for one in train if one.paragraph.text not in held_out]
        if len(kept) < len(train):
            report(f"Dropped {len(train) - len(kept)} training paragraphs that are in the dev set.")
        if not any(one.rows for one in kept):
            raise SymlinkError("--train holds no quantity" + (" outside the dev set" if dev else ""))
        return kept + self._teach(held_out), dev

    def _teach(self, held_out: Container[str]) -> list[Labelled]:
        """The prose of the unlabelled papers, with what the teacher finds in it."""
        if not self.teacher:
            return []
        paragraphs = [p for path in self.unlabelled for p in read_paper(path).paragraphs]
        prose = [p for p in paragraphs if p.kind != "table" and p.text not in held_out]
        found = load_measurer(self.teacher, device=self.device).measure(prose)
        return [
            Labelled(p, tuple(rows_of(measurements))) for p, measurements in zip(prose, found, strict=True)
        ]

    def _cook_shared(self, train: Sequence[Gold], dev: Sequence[Labelled], identity: str) -> bool:
        """Whether this is the process that writes the model."""
        network, vocabulary, settings = self._start()
        backend = TorchBackend(network)
        measurer = Measurer(lambda _: backend, SharedFinder(vocabulary, settings))
        self._fit_units(network.unit_tagger, train, _golds(dev), identity)
        objective = SharedObjective(
            network,
            vocabulary,
            shared_examples(train, vocabulary, settings.max_pieces),
            batch_pieces=self.batch_pieces,
            score=lambda: {"overlap_f1": score_measurer(measurer, dev).overall.overlap_f1} if dev else {},
        )
        schedule = replace(self._schedule(), head_learning_rate=min(1e-3, 5 * self.learning_rate))
        if not fit(objective, schedule, self.run("shared"), identity=identity):
            return False
        config = {"kind": KIND, "recipe": self.recipe, "settings": asdict(settings)}
        examples = network.example_inputs()
        export_model(network, network.encoder, vocabulary, self.output, config=config, examples=examples)
        return True

    def _cook_cascade(self, train: Sequence[Gold], dev: Sequence[Labelled], identity: str) -> bool:
        encoder, vocabulary = self._pretrained()
        network = CascadeNetwork(lambda: copy.deepcopy(encoder))
        dev_golds = _golds(dev)
        is_main = self._fit_units(network.unit, train, dev_golds, identity)
        dev_examples = cascade_examples(dev_golds, vocabulary)
        schedule = replace(self._schedule(), decay="constant", warmup_steps=0, weight_decay=0)
        for name, examples in cascade_examples(train, vocabulary).items():
            if examples:
                report(f"Training the {name.replace('_', ' ')} part.")
                part = network.get_submodule(name)
                objective = PartObjective(part, examples, dev_examples[name], batch_size=_SENTENCE_BATCH)
                fit(objective, schedule, self.run(name), identity=identity)
                part.cpu()
        if is_main:
            config = {"kind": KIND, "recipe": self.recipe}
            export_model(network, encoder, vocabulary, self.output, config=config, examples={})
        return is_main

    def _start(self) -> tuple[SharedNetwork, Vocabulary, SharedSettings]:
        if self.init:
            folder = open_model(self.init)
            network = load_network(folder) if folder.kind == KIND and not self.lora_rank else None
            if not isinstance(network, SharedNetwork):
                raise SymlinkError("--init takes a default model from `train measure`, and keeps its rank")
            vocabulary, settings = folder.vocabulary(), SharedSettings(**folder.config["settings"])
        else:
            encoder, vocabulary = self._pretrained()
            if self.lora_rank:
                encoder.add_adapter(self.lora_rank)
            network, settings = SharedNetwork(encoder), SharedSettings()
        network.encoder.freeze_words()
        network.encoder.set_dropout(0.0)
        return network, vocabulary, settings

    def _pretrained(self) -> tuple[Encoder, Vocabulary]:
        encoder, vocabulary = pretrained_encoder(self.encoder)
        config = encoder.transformer.config
        if self.layers and self.layers < config.num_hidden_layers:
            for module in list(encoder.modules()):
                if isinstance(module, torch.nn.ModuleList) and len(module) == config.num_hidden_layers:
                    del module[self.layers :]
            config.num_hidden_layers = self.layers
        return encoder, vocabulary

    def _fit_units(
        self, tagger: UnitTagger, train: Sequence[Gold], dev: Sequence[Gold], identity: str
    ) -> bool:
        report("Training the unit part.")
        examples = unit_examples(train, None if self.recipe == "paper" else random.Random(self.seed))
        objective = PartObjective(tagger, examples, unit_examples(dev), batch_size=_UNIT_BATCH)
        # The published rates of the encoders and of this tagger stand in this ratio.
        rate = min(1e-2, 10 * self.learning_rate)
        epochs = self.epochs if self.init else max(self.epochs, _UNIT_EPOCHS)
        schedule = replace(self._schedule(), head_learning_rate=rate, epochs=epochs)
        run = replace(self.run("unit"), eval_every=1 << 30, checkpoint_every=1 << 30)
        return fit(objective, schedule, run, identity=identity) is not None

    def _schedule(self) -> Schedule:
        return Schedule(
            learning_rate=self.learning_rate,
            head_learning_rate=self.learning_rate,
            epochs=self.epochs,
            max_steps=self.max_steps,
            warmup_steps=40,
            seed=self.seed,
        )


def _golds(labelled: Sequence[Labelled]) -> list[Gold]:
    return [Gold.of(one.paragraph, measurements_of(one.rows)) for one in labelled]
