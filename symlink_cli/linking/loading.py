"""Open a symbol model of either kind."""

from __future__ import annotations

from pathlib import Path

from symlink_cli.errors import SymlinkError
from symlink_cli.linking.joint import JointLinker
from symlink_cli.linking.linker import Linker
from symlink_cli.runtime.folders import CONFIG, open_model

DEFAULT_MODEL = "joint"


def load_linker(
    model: str | Path | None = None,
    *,
    device: str = "auto",
    votes: int | None = None,
    threads: int | None = None,
) -> Linker:
    folder = open_model(DEFAULT_MODEL if model is None else model)
    linker: Linker
    try:
        if folder.kind == "joint":
            linker = JointLinker.load(folder, device=device, threads=threads)
        elif folder.kind == "pipeline":
            from symlink_cli.linking.pipeline import PipelineLinker

            linker = PipelineLinker.load(folder, device=device, threads=threads)
        else:
            raise SymlinkError(f"{model} is a {folder.kind} model, which does not link symbols")
    except (KeyError, TypeError) as error:
        raise SymlinkError(f"{folder.path / CONFIG} is damaged: {error!r}") from error
    return linker if votes is None else linker.with_votes(votes)
