from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import complain, deliver, emit, shows_progress
from symlink_cli.cli.papers import annotate_input, warn_about
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.names import ANNOTATION_FORMATS


@click.command(epilog=options.PATH_HELP)
@options.papers_argument
@options.format_option(ANNOTATION_FORMATS)
@options.file_or_folder_option
@options.model_options
@options.quiet_option
def annotate(
    paths: tuple[str, ...],
    format: str | None,
    output: str | None,
    quiet: bool,
    **model: Unpack[options.ModelOptions],
) -> None:
    """Mark symbols, their descriptions and the links between them.

    \b
    Examples:
      symlink annotate paper.tex -o paper.json
      symlink annotate paper.tex -o paper.html
      symlink annotate a.tex b.tar.gz --format brat -o labels/
    """
    paths = paths or (".",)
    target = None if output in (None, "-") else Path(output)
    format = options.choose_format(format, target, ANNOTATION_FORMATS)
    folder = _output_folder(output or "", format, len(paths)) if target else None
    # Papers can share a corpus file, or follow one another on standard output as JSON Lines.
    joins = format == "semeval" or (format == "json" and not target)
    if not folder and (format == "brat" or (len(paths) > 1 and not joins)):
        raise click.UsageError(f"--format {format} makes several files here: name a folder with --output")
    if not folder and len(paths) == 1:
        document, destination = annotate_input(paths[0], target, model, quiet=quiet)
        deliver(api.render_annotations(document, format), target, destination)
        return
    destination = api.Destination(paths)
    failed: list[str] = []
    documents = _annotate_each(paths, destination, model, failed, quiet=quiet)
    if folder:
        for document in documents:
            api.write_annotations(document, folder, format, destination=destination)
    elif format == "json":
        for document in documents:
            emit(api.render_annotations([document], format))
    elif named := [replace(document, name=destination.claim(document.name)) for document in documents]:
        deliver(api.render_annotations(named, format), target, destination)
    click.get_current_context().exit(1 if failed else 0)


def _output_folder(output: str, format: str, n_papers: int) -> Path | None:
    """`output` as a folder, unless it is meant as a file."""
    path = Path(output)
    if output.endswith(("/", os.sep)) or path.is_dir():
        return path
    is_file_name = path.suffix.lower() in (*ANNOTATION_FORMATS.values(), ".jsonl")
    return path if (format == "brat" or n_papers > 1) and not is_file_name else None


def _annotate_each(
    paths: Sequence[str],
    destination: api.Destination,
    model: options.ModelOptions,
    failed: list[str],
    *,
    quiet: bool,
) -> Iterator[api.Document]:
    """The model is loaded once. A paper that cannot be read joins `failed` and does not stop the rest."""
    linker = None
    for path in paths:
        try:
            document = api.read(path)
        except SymlinkError as error:
            complain(str(error))
            failed.append(path)
            continue
        destination.protect(path, document)
        warn_about(path, document, model, quiet=quiet, prefix=f"{path}: " if paths[1:] else "")
        if not document.annotated:
            linker = linker or api.load_model(**model)
        yield api.annotate(document, model=linker, progress=shows_progress(quiet))
