from __future__ import annotations

import os
from pathlib import Path

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import complain, deliver, table_width, warn
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.names import MEASUREMENT_FORMATS

_FOLDER_FORMATS = ("brat", "measeval")


@click.command(epilog=options.PATH_HELP)
@options.papers_argument
@options.format_option(MEASUREMENT_FORMATS)
@options.file_or_folder_option
@options.model_option
@options.device_option
@options.quiet_option
def measure(
    paths: tuple[str, ...],
    format: str | None,
    output: str | None,
    model: str | None,
    device: str,
    quiet: bool,
) -> None:
    """List quantities with their units and what they measure.

    \b
    Examples:
      symlink measure paper.tex
      symlink measure paper.tex -o quantities.csv
      symlink measure text/*.txt --format measeval -o predictions/
    """
    paths = paths or (".",)
    target = None if output in (None, "-") else Path(output)
    format = options.choose_format(format, target, MEASUREMENT_FORMATS)
    names_folder = (output or "").endswith(("/", os.sep)) or bool(target and target.is_dir())
    names_file = target and not names_folder and target.suffix.lower() in MEASUREMENT_FORMATS.values()
    if format in _FOLDER_FORMATS and (not target or names_file):
        raise click.UsageError(f"--format {format} makes a file for each paper: name a folder with --output")
    folder = target if names_folder or format in _FOLDER_FORMATS else None
    destination = api.Destination(paths)
    measurer = api.load_measure_model(model, device=device)
    papers, n_failed = [], 0
    for path in paths:
        try:
            document = api.read(path)
        except SymlinkError as error:
            complain(str(error))
            n_failed += 1
            continue
        destination.protect(path, document)
        warn(document.warnings, quiet=quiet, prefix=f"{path}: " if paths[1:] else "")
        paper = api.measure(document, model=measurer, si=format in ("json", "csv"))
        if folder:
            api.write_measurements(paper, folder, format, destination=destination)
        else:
            papers.append(paper)
    if papers:
        if not any(any(paper.measurements) for paper in papers):
            warn(["found no quantity"], quiet=quiet)
        deliver(api.render_measurements(papers, format, width=table_width(target)), target, destination)
    click.get_current_context().exit(1 if n_failed else 0)
