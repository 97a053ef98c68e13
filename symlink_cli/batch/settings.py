"""What decides a record's content, and so must stay the same for all of a corpus."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symlink_cli.errors import SymlinkError
from symlink_cli.runtime.folders import BUNDLED, open_model

_MODEL_SUFFIXES = (".json", ".safetensors", ".onnx")


@dataclass(frozen=True, slots=True)
class PinnedModel:
    """`name` finds the model from any folder, and `digest` tells it from all others."""

    name: str
    digest: str

    @classmethod
    def of(cls, model: str | Path) -> PinnedModel:
        folder = open_model(model).path
        digest = hashlib.sha256()
        for path in sorted(folder.rglob("*")):
            if path.suffix in _MODEL_SUFFIXES:
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return cls(
            folder.name if folder.parent == BUNDLED else str(folder.resolve()), digest.hexdigest()[:16]
        )

    def verified(self) -> str:
        if PinnedModel.of(self.name).digest != self.digest:
            raise SymlinkError(f"a worker's model {self.name} is not the one that this run started with")
        return self.name


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Measurements are wanted if there is a `measure_model`."""

    model: PinnedModel
    measure_model: PinnedModel | None = None
    device: str = "cpu"
    votes: int | None = None
    annotations: bool = False

    def options(self) -> dict[str, Any]:
        """By the names that the command gives them."""
        return {
            "model": self.model.digest,
            "device": self.device,
            "votes": self.votes,
            "annotations": self.annotations,
            "measurements": self.measure_model is not None,
            "measure-model": self.measure_model and self.measure_model.digest,
        }
