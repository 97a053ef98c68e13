"""What the two recipes of the published pipeline share."""

from __future__ import annotations

import random
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from torch import nn

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.networks.encoders import Encoder
from symlink_cli.networks.weights import save_weights, trained_weights
from symlink_cli.runtime.folders import CONFIG, TOKENIZER, ModelFolder, open_model, write_config
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.training.conventions import normalise
from symlink_cli.training.recipe import Recipe, report

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Example = TypeVar("Example")
Settings = TypeVar("Settings", bound="DataclassInstance")

_PARTS = ("ner", "re")
# Examples are sorted by length within this many batches, which saves padding and still mixes them.
_POOL_BATCHES = 16


@dataclass(frozen=True, kw_only=True)
class PipelineRecipe(Recipe):
    """An option of the stored model that is None is as in `init`, or else as in the paper."""

    encoder: str = "allenai/scibert_scivocab_uncased"
    batch_size: int
    accumulation: int
    dropout: float = 0.1
    max_pieces: int | None = None
    compact: bool | None = None
    normalise: bool = False
    dev_sample: int | None = None

    def read(self) -> tuple[list[Paragraph], list[Paragraph]]:
        """The training paragraphs, and those of the dev set that are scored during training."""
        files, dev = self.read_links()
        train = [p for group in files.values() for p in (normalise(group) if self.normalise else group)]
        if self.dev_sample and self.dev_sample < len(dev):
            dev = random.Random(0).sample(dev, self.dev_sample)
        return train, dev

    def start(self) -> ModelFolder | None:
        """The model to fine-tune, if any. Refuses an output folder that holds another kind of model."""
        if (self.output / CONFIG).exists() and (kind := open_model(self.output).kind) != "pipeline":
            raise SymlinkError(f"--output {self.output} holds a {kind} model: choose another folder")
        if not self.init:
            return None
        folder = open_model(self.init)
        if folder.kind != "pipeline":
            raise SymlinkError(f"--init {self.init} is a {folder.kind} model: use `train {folder.kind}`")
        if self.lora_rank:
            raise SymlinkError("--init keeps the model's own encoder and rank: leave out --lora-rank")
        return folder

    def prepare(self, encoder: Encoder, max_pieces: int) -> None:
        limit = getattr(encoder.transformer.config, "max_position_embeddings", max_pieces)
        if max_pieces > limit:
            raise SymlinkError(f"the encoder reads {limit} pieces at most: give --max-pieces {limit} or less")
        encoder.set_dropout(self.dropout)

    def store(
        self,
        part: str,
        weights: Mapping[str, nn.Module],
        encoder: Encoder,
        vocabulary: Vocabulary,
        settings: DataclassInstance,
    ) -> None:
        """Write one part of the model. A part that the output lacks is taken from `init`."""
        path = self.output / part
        path.mkdir(parents=True, exist_ok=True)
        for name, network in weights.items():
            trained = trained_weights(network)
            save_weights({k: v.half() if encoder.adapter else v for k, v in trained.items()}, path / name)
        vocabulary.tokenizer.save(str(path / TOKENIZER), pretty=False)
        config = {"kind": part, "settings": asdict(settings), "weights": list(weights)}
        write_config(path, {**config, "encoder": encoder.describe()})
        start = self.start()
        for other in _PARTS:
            if (self.output / other / CONFIG).exists():
                continue
            if start and (start.path / other).is_dir():
                shutil.copytree(start.path / other, self.output / other, dirs_exist_ok=True)
            else:
                report(f"The model in {self.output} needs `symlink train {other}` too before it can run.")
        write_config(self.output, {"kind": "pipeline"})


def overridden(settings: Settings, **options: Any) -> Settings:
    return replace(settings, **{name: value for name, value in options.items() if value is not None})


def shuffled_batches(
    examples: Sequence[Example], size: int, length: Callable[[Example], int], rng: random.Random
) -> list[list[Example]]:
    """Batches of `size` examples of like length, in random order."""
    shuffled = rng.sample(examples, len(examples))
    batches = []
    for at in range(0, len(shuffled), size * _POOL_BATCHES):
        pool = sorted(shuffled[at : at + size * _POOL_BATCHES], key=length)
        batches += [pool[start : start + size] for start in range(0, len(pool), size)]
    rng.shuffle(batches)
    return batches
