"""The state of a training run, in one safetensors file that is replaced atomically."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors
import torch
from torch import Tensor, nn

from symlink_cli.errors import SymlinkError
from symlink_cli.networks.weights import save_weights, trained_weights

_FILE = "checkpoint.safetensors"


@dataclass
class Progress:
    """`losses` are those since the dev set was last scored; `history` has a row for each time it was."""

    signature: str
    step: int = 0
    best_step: int = 0
    best_score: float | None = None
    losses: list[float] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)


def save_checkpoint(
    folder: Path, module: nn.Module, optimizer: torch.optim.Optimizer, progress: Progress
) -> None:
    tensors = {f"weights/{name}": value for name, value in trained_weights(module).items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value.cpu() for name, value in state.items()}
    save_weights(tensors, folder / _FILE, {"progress": json.dumps(asdict(progress))})


def load_checkpoint(
    folder: Path, module: nn.Module, optimizer: torch.optim.Optimizer, signature: str, *, resume: bool
) -> Progress | None:
    """Restore the run in `folder`, if there is one. It is never overwritten by, or mixed with, another."""
    if not (folder / _FILE).exists():
        return None
    if not resume:
        raise SymlinkError(
            f"{folder} holds a training run: add --resume to go on with it, or change --output"
        )
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        with safetensors.safe_open(folder / _FILE, "pt") as stored:
            progress = Progress(**json.loads(stored.metadata()["progress"]))
            for key in stored.keys():  # noqa: SIM118
                group, name = key.split("/", 1)
                groups.setdefault(group, {})[name] = stored.get_tensor(key).clone()
    except (safetensors.SafetensorError, TypeError, KeyError, ValueError) as error:
        raise SymlinkError(f"{folder / _FILE} is damaged: {error}") from error
    if progress.signature != signature:
        raise SymlinkError(
            f"the run in {folder} began with other data or options: --resume needs the same ones"
        )
    module.load_state_dict(groups.pop("weights"), strict=False)
    state = {int(index): tensors for index, tensors in groups.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return progress
