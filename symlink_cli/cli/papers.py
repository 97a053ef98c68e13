"""The steps that commands share between a PATH and an annotated paper."""

from __future__ import annotations

from pathlib import Path

from symlink_cli import api
from symlink_cli.cli.console import shows_progress, warn
from symlink_cli.cli.options import ModelOptions


def warn_about(
    path: str, document: api.Document, options: ModelOptions, *, quiet: bool, prefix: str = ""
) -> None:
    warn(document.warnings, quiet=quiet, prefix=prefix)
    if document.annotated and (options["model"] or options["votes"]):
        warn([f"{path} is annotated already, so --model and --votes have no effect"], quiet=quiet)


def annotate_input(
    path: str, output: Path | None, options: ModelOptions, *, quiet: bool, config: Path | None = None
) -> tuple[api.Document, api.Destination]:
    """One annotated paper. An output that would overwrite its source is refused before the model runs."""
    destination = api.Destination([path, config] if config else [path])
    document, model = api.read_while_loading(path, **options)
    destination.protect(path, document)
    warn_about(path, document, options, quiet=quiet)
    if output:
        destination.check(output)
    device, votes, progress = options["device"], options["votes"], shows_progress(quiet)
    return api.annotate(document, model=model, device=device, votes=votes, progress=progress), destination
