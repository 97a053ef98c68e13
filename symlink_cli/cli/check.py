from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Unpack

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import deliver
from symlink_cli.cli.papers import annotate_input
from symlink_cli.formats.names import FINDING_FORMATS


@click.command(epilog=options.PATH_HELP)
@options.paper_argument
@options.format_option(FINDING_FORMATS)
@options.output_option
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The file that lists rules and symbols to ignore, instead of the one beside the paper.",
)
@options.model_options
@options.quiet_option
def check(
    path: str,
    format: str | None,
    output: Path | None,
    config: Path | None,
    quiet: bool,
    **model: Unpack[options.ModelOptions],
) -> None:
    """Find undefined, redefined and mistyped symbols.

    The exit status is 1 if there are findings.

    \b
    Examples:
      symlink check paper.tex
      symlink check --format github
    """
    folder = api.paper_folder(path)
    settings = api.load_config(folder, config)
    document, destination = annotate_input(path, output, model, quiet=quiet, config=config)
    findings = api.check(document, config=settings)
    format = options.choose_format(format, output, FINDING_FORMATS)
    with suppress(BrokenPipeError):
        deliver(api.render_findings(findings, format, folder=folder), output, destination)
    click.get_current_context().exit(1 if findings else 0)
