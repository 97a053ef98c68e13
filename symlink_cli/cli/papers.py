"""The steps that commands share between a PATH and an annotated paper."""

from __future__ import annotations

from pathlib import Path

from symlink_cli import api
from symlink_cli.cli.console import shows_progress, warn
from symlink_cli.cli.options import ModelOptions


def read_input(
    path: str, destination: api.Destination, options: ModelOptions, *, quiet: bool, prefix: str = ""
) -> api.Document:
    document = api.read(path)
    destination.protect(path, document)
    warn(document.warnings, quiet=quiet, prefix=prefix)
    if document.annotated and (options["model"] or options["votes"]):
        warn([f"{path} is annotated already, so --model and --votes have no effect"], quiet=quiet)
    return document


def annotate_input(
    path: str, output: Path | None, options: ModelOptions, *, quiet: bool
) -> tuple[api.Document, api.Destination]:
    """One annotated paper. An output that would overwrite its source is refused before the model runs."""
    destination = api.Destination([path])
    document = read_input(path, destination, options, quiet=quiet)
    if output:
        destination.check(output)
    return api.annotate(document, progress=shows_progress(quiet), **options), destination
