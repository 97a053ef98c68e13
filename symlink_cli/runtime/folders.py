"""Model folders: a versioned JSON config beside safetensors weights. Nothing in one is unpickled."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import write_text
from symlink_cli.runtime.vocabulary import Vocabulary

FORMAT_VERSION = 1
CONFIG = "symlink.json"
WEIGHTS = "weights.safetensors"
TOKENIZER = "tokenizer.json"

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the models in the package; a checkout keeps them beside it.
BUNDLED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """`config` has `kind`, which says what reads the rest of it."""

    path: Path
    config: dict[str, Any]

    @property
    def kind(self) -> str:
        return str(self.config["kind"])

    def file(self, name: str) -> Path:
        if not (self.path / name).is_file():
            raise SymlinkError(f"the model in {self.path} lacks {name}")
        return self.path / name

    def vocabulary(self) -> Vocabulary:
        path = self.file(TOKENIZER)
        try:
            return Vocabulary(Tokenizer.from_file(str(path)))
        except Exception as error:  # The library raises nothing narrower.
            raise SymlinkError(f"{path} is damaged: {error}") from error


def open_model(model: str | Path) -> ModelFolder:
    """A bundled model by name, a folder, or a Hugging Face hub id, in that order."""
    bundled = sorted(config.parent.name for config in BUNDLED.glob(f"*/{CONFIG}"))
    if model in bundled:
        path = BUNDLED / model
    elif Path(model).is_dir():
        path = Path(model)
    elif isinstance(model, str) and _HUB_ID.fullmatch(model) and not Path(model).parent.is_dir():
        path = _download(model)
    else:
        raise SymlinkError(f"no model {model}: give a model folder, a hub id, or one of {', '.join(bundled)}")
    try:
        config = json.loads((path / CONFIG).read_bytes())
        version, _ = int(config["format_version"]), config["kind"]
    except FileNotFoundError:
        raise SymlinkError(f"{model} is not a model folder: it has no {CONFIG}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise SymlinkError(f"{path / CONFIG} is damaged: {error}") from error
    if version > FORMAT_VERSION:
        raise SymlinkError(
            f"{model} has format version {version}, newer than this release reads: upgrade symlink"
        )
    return ModelFolder(path, config)


def write_config(path: Path, config: dict[str, Any]) -> None:
    """Written last and atomically, so that a folder with a config is a whole model."""
    write_text(path / CONFIG, json.dumps({**config, "format_version": FORMAT_VERSION}, indent=1) + "\n")


def _download(hub_id: str) -> Path:
    import huggingface_hub

    try:
        return Path(
            huggingface_hub.snapshot_download(hub_id, allow_patterns=["*.json", "*.safetensors", "*.onnx"])
        )
    except Exception as error:  # The hub client's errors share no base class.
        reason = str(error).splitlines()[0]
        raise SymlinkError(
            f"--model {hub_id} is no folder here and cannot be downloaded: {reason}"
        ) from error
