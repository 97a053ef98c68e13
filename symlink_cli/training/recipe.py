"""What every recipe is told, and the steps that they share."""

from __future__ import annotations

import hashlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.labels import read_labelled, read_labelled_files
from symlink_cli.networks.encoders import Encoder, pretrained_encoder
from symlink_cli.runtime.folders import BUNDLED, CONFIG
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.training.loop import Run

# These do not change what a step of training does, so a resumed run may differ in them.
_INCIDENTAL = (
    *("train", "dev", "output", "resume", "device", "checkpoint_every"),
    *("style", "style_weight", "calibrate"),
)


@dataclass(frozen=True, kw_only=True)
class Recipe(ABC):
    """A subclass gives the defaults of one model, adds its own options, and trains it."""

    train: tuple[Path, ...]
    dev: tuple[Path, ...] = ()
    output: Path
    encoder: str
    init: str | None = None
    lora_rank: int | None = None
    epochs: int
    learning_rate: float
    max_steps: int | None = None
    seed: int = 0
    resume: bool = False
    device: str = "auto"
    eval_every: int | None = None
    checkpoint_every: int = 100

    def __post_init__(self) -> None:
        if self.output.resolve().is_relative_to(BUNDLED.resolve()):
            raise SymlinkError(f"--output {self.output} is among the bundled models: choose another folder")
        if self.output.resolve().parent == Path.cwd() and (BUNDLED / self.output.name / CONFIG).is_file():
            raise SymlinkError(
                f"--model {self.output.name} would mean the bundled model: give --output another name"
            )

    @abstractmethod
    def cook(self) -> None:
        """Train, and write the model into `output`."""

    def new_encoder(self) -> tuple[Encoder, Vocabulary]:
        encoder, vocabulary = pretrained_encoder(self.encoder)
        if self.lora_rank:
            encoder.add_adapter(self.lora_rank)
        return encoder, vocabulary

    def run(self, part: str) -> Run:
        """The run that trains one part of the model, with its checkpoints in a folder of that name."""
        return Run(
            folder=self.output / "checkpoints" / part,
            resume=self.resume,
            device=self.device,
            eval_every=self.eval_every,
            checkpoint_every=self.checkpoint_every,
        )

    def identity(self, data: Iterable[object]) -> str:
        """A digest of the options and data, which a resumed run must share with the one it goes on from."""
        digest = hashlib.sha256()
        options = {
            field.name: getattr(self, field.name) for field in fields(self) if field.name not in _INCIDENTAL
        }
        for part in (options, *data):
            digest.update(repr(part).encode())
        return digest.hexdigest()

    def read_links(self) -> tuple[dict[str, list[Paragraph]], list[Paragraph]]:
        """Training paragraphs by file, less every paper that is in the dev set; and the dev paragraphs."""
        dev = [paragraph for path in self.dev for paragraph in read_labelled(path)]
        papers, texts = (
            {paper_of(paragraph) for paragraph in dev} - {""},
            {paragraph.text for paragraph in dev},
        )
        files: dict[str, list[Paragraph]] = {}
        n_dropped = 0
        for path in self.train:
            for name, paragraphs in read_labelled_files(path).items():
                kept = [p for p in paragraphs if paper_of(p) not in papers and p.text not in texts]
                n_dropped += len(paragraphs) - len(kept)
                files.setdefault(name, []).extend(kept)
        if n_dropped:
            report(f"Dropped {n_dropped} training paragraphs from papers that are in the dev set.")
        if not any(paragraph.entities for paragraphs in files.values() for paragraph in paragraphs):
            raise SymlinkError(
                "--train holds no labels" + (" outside the dev set's papers" if n_dropped else "")
            )
        return files, dev


def report(message: str) -> None:
    print(message, file=sys.stderr)


def paper_of(paragraph: Paragraph) -> str:
    """In the Symlink corpus an id is the paper's name, a slash and the paragraph's."""
    return paragraph.id.rpartition("/")[0]
