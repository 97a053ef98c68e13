"""The recipe of the one-pass symbol model."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from symlink_cli.document import COREFER_DESCRIPTION, COREFER_SYMBOL, DESCRIBING_LABELS, DIRECT, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled
from symlink_cli.linking.decoding import JointSettings
from symlink_cli.linking.joint import JointLinker
from symlink_cli.linking.passages import symbol_windows
from symlink_cli.networks.joint import JointNetwork
from symlink_cli.runtime.folders import open_model, write_config
from symlink_cli.runtime.torch_backend import TorchBackend
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.scoring.links import score_links
from symlink_cli.training.antecedents import AntecedentObjective
from symlink_cli.training.conventions import normalise
from symlink_cli.training.distillation import teach
from symlink_cli.training.export import export_model
from symlink_cli.training.generated import generate_paragraphs
from symlink_cli.training.joint_objective import Example, JointObjective, gold_in_window
from symlink_cli.training.loop import Schedule, fit
from symlink_cli.training.recipe import Recipe, report
from symlink_cli.training.thresholds import calibrate, choose_repeat_thresholds

# The share of windows without a label that an epoch holds.
_EMPTY_RATE = 0.4
# An annotator with under this share of the usual links per formula leaves descriptions unmarked.
_SPARSE = 0.5
# With fewer links between repeats than this, a model that is fine-tuned keeps its choice of antecedent.
_MIN_REPEATS = 200

ByAnnotator = Mapping[str, Sequence[Paragraph]]


@dataclass(frozen=True, kw_only=True)
class JointRecipe(Recipe):
    """Each JSON file of `train` is one annotator's. The model labels as they all do, or leans to `style`."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 6
    learning_rate: float = 2e-4
    batch_pieces: int = 768
    generated: int = 0
    teacher: str | None = None
    unlabelled: tuple[Path, ...] = ()
    style: str | None = None
    style_weight: float = 1.0
    calibrate: tuple[Path, ...] = ()

    def cook(self) -> None:
        labels, dev = self._read()
        trusted = [paragraph for path in self.calibrate for paragraph in read_labelled(path)]
        torch.manual_seed(self.seed)
        network, vocabulary, settings = self._start()
        backend = TorchBackend(network)
        linker = JointLinker(backend_for=lambda _: backend, vocabulary=vocabulary, settings=settings)
        identity = self.identity([*labels.items(), *dev])

        self._fit_antecedents(network, labels, identity)
        examples = list(make_examples(labels, vocabulary, settings.max_pieces))
        objective = JointObjective(
            network, vocabulary, examples, batch_pieces=self.batch_pieces, score=lambda: _score(linker, dev)
        )
        schedule = Schedule(
            learning_rate=self.learning_rate,
            head_learning_rate=min(1e-3, 5 * self.learning_rate),
            epochs=self.epochs,
            max_steps=self.max_steps,
            seed=self.seed,
        )
        if not fit(objective, schedule, self.run("joint"), identity=identity):
            return
        if self.style:
            network.style.data += self.style_weight * objective.styles.data[list(labels).index(self.style)]
        self._export(network, linker, dev, trusted or dev)

    def _read(self) -> tuple[ByAnnotator, list[Paragraph]]:
        labels, dev = self.read_links()
        if bool(self.teacher) != bool(self.unlabelled):
            raise SymlinkError("--teacher and --unlabelled go together")
        if self.style not in (None, *labels):
            raise SymlinkError(f"--style must name a training file: one of {', '.join(labels)}")
        if self.generated:
            labels["(generated)"] = generate_paragraphs(self.generated, self.seed)
        if self.teacher:
            labels["(teacher)"] = teach(self.teacher, self.unlabelled, dev, device=self.device)
        return {name: normalise(paragraphs) for name, paragraphs in labels.items()}, dev

    def _start(self) -> tuple[JointNetwork, Vocabulary, JointSettings]:
        if self.init:
            folder = open_model(self.init)
            if folder.kind != "joint" or self.lora_rank:
                raise SymlinkError(
                    "--init takes a model from `train joint` here, and keeps its shape and rank"
                )
            network, vocabulary = JointNetwork.load(folder), folder.vocabulary()
            settings = JointSettings(**folder.config["settings"])
        else:
            encoder, vocabulary = self.new_encoder()
            settings = JointSettings()
            network = JointNetwork(encoder, n_voters=settings.n_voters)
        network.encoder.freeze_words()
        # Dropout in the encoder is slow on a CPU; blanking pieces stands in for it.
        network.encoder.set_dropout(0.0)
        return network, vocabulary, settings

    def _fit_antecedents(self, network: JointNetwork, labels: ByAnnotator, identity: str) -> None:
        marked = [paragraphs for paragraphs in labels.values() if _count(paragraphs, COREFER_SYMBOL)]
        n_repeats = sum(_count(paragraphs, COREFER_SYMBOL) for paragraphs in marked)
        if n_repeats < (_MIN_REPEATS if self.init else 1):
            return
        objective = AntecedentObjective(network.antecedent_scorer, (p for group in marked for p in group))
        if len(objective.targets):
            schedule = Schedule(learning_rate=1e-2, head_learning_rate=1e-2, epochs=15, seed=self.seed)
            run = replace(self.run("antecedents"), eval_every=1 << 30, checkpoint_every=1 << 30)
            fit(objective, schedule, run, identity=identity)

    def _export(
        self,
        network: JointNetwork,
        linker: JointLinker,
        dev: Sequence[Paragraph],
        trusted: Sequence[Paragraph],
    ) -> None:
        for part in (network.style, network.antecedent_scorer):
            part.requires_grad_(True)
        config = {"kind": "joint", "settings": asdict(linker.settings)}
        examples = network.example_inputs()
        export_model(
            network, network.encoder, linker.vocabulary, self.output, config=config, examples=examples
        )
        if trusted:
            folder = open_model(self.output)
            stored = JointLinker.load(
                folder, device="cpu" if folder.config["graphs"] else self.device, threads=None
            )
            stored = replace(stored, settings=calibrate(stored, trusted))
            settings = choose_repeat_thresholds(stored, dev)
            write_config(self.output, {**folder.config, "settings": asdict(settings)})
            scores = _score(replace(stored, settings=settings), dev or trusted)
            report("As stored: " + ", ".join(f"{name} {score:.3f}" for name, score in scores.items()))


def make_examples(labels: ByAnnotator, vocabulary: Vocabulary, max_pieces: int) -> Iterator[Example]:
    density = {
        name: _count(paragraphs, *DESCRIBING_LABELS) / max(1, sum(len(p.formulas) for p in paragraphs))
        for name, paragraphs in labels.items()
    }
    usual = statistics.median(density.values())
    for annotator, (name, paragraphs) in enumerate(labels.items()):
        marks_repeats = _count(paragraphs, COREFER_DESCRIPTION) > 0
        for paragraph in paragraphs:
            for window in symbol_windows(paragraph, vocabulary, max_pieces):
                spans, links = gold_in_window(paragraph, window)
                if spans or density[name] >= _SPARSE * usual:
                    yield Example(window, spans, links, annotator, marks_repeats, 1 if spans else _EMPTY_RATE)


def _count(paragraphs: Sequence[Paragraph], *labels: str) -> int:
    return sum(link.label in labels for paragraph in paragraphs for link in paragraph.relations)


def _score(linker: JointLinker, dev: Sequence[Paragraph]) -> dict[str, float]:
    """`Direct` comes first and so picks the checkpoint: the encoder has no part in most other links."""
    if not dev:
        return {}
    scores = score_links(dev, linker.link(dev))
    return {
        "direct_f1": scores.by_label[DIRECT].f1,
        "overlap_f1": scores.overlap.f1,
        "exact_f1": scores.exact.f1,
    }
