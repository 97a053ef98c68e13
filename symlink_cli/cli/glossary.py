from __future__ import annotations

from pathlib import Path
from typing import Literal, Unpack

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import deliver, table_width, warn
from symlink_cli.cli.papers import annotate_input
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.names import GLOSSARY_FORMATS


@click.command(epilog=options.PATH_HELP)
@options.paper_argument
@options.format_option(GLOSSARY_FORMATS)
@options.output_option
@click.option(
    "--sort",
    type=click.Choice(["first-use", "frequency", "alphabet"]),
    default="first-use",
    show_default=True,
    help="The order of the entries. The alphabet is Latin, then Greek.",
)
@click.option("--section", metavar="TITLE", help="Only symbols of the sections whose title holds this text.")
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), metavar="P", help="Only entries at least this sure."
)
@click.option("--symbol", metavar="LATEX", help=r"Only this symbol, such as '\rho' or rho.")
@options.model_options
@options.quiet_option
def glossary(
    path: str,
    format: str | None,
    output: Path | None,
    sort: Literal["first-use", "frequency", "alphabet"],
    section: str | None,
    min_confidence: float | None,
    symbol: str | None,
    quiet: bool,
    **model: Unpack[options.ModelOptions],
) -> None:
    """List a paper's symbols with their descriptions.

    \b
    Examples:
      symlink glossary paper.tex --format md
      symlink glossary arXiv:2006.11239 --symbol '\\beta_t'
    """
    document, destination = annotate_input(path, output, model, quiet=quiet)
    found = api.glossary(document, sort=sort, section=section, min_confidence=min_confidence, symbol=symbol)
    if symbol and not found.entries and not found.undescribed:
        raise SymlinkError(f"found no symbol {symbol} in {path}")
    warn([warning for warning in found.warnings if warning not in document.warnings], quiet=quiet)
    if not found.entries:
        where = f' in a section whose title holds "{section}"' if section else ""
        warn([f"found no symbol with a description{where}"], quiet=quiet)
    format = options.choose_format(format, output, GLOSSARY_FORMATS)
    deliver(api.render_glossary(found, format, width=table_width(output)), output, destination)
