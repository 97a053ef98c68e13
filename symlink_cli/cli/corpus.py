from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import emit, note, shows_progress
from symlink_cli.formats.names import CORPUS_FORMATS
from symlink_cli.formats.tables import text_table
from symlink_cli.limits import PAPER_MEGABYTES, PAPER_SECONDS

if TYPE_CHECKING:
    from symlink_cli.batch.ledger import CorpusSummary

_PATH_HELP = (
    "PATH is a paper, a folder of papers, one of arXiv's bulk files (arXiv_src_*.tar), an arXiv id, "
    "a text file with one of these on each line, or - for such a list on standard input."
)


@click.command(epilog=_PATH_HELP)
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False), metavar="PATH...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, readable=False, path_type=Path),
    metavar="DIR",
    help="The folder for the shards. Papers that have a record in it are not run again.",
)
@click.option(
    "-f",
    "--format",
    type=click.Choice(CORPUS_FORMATS),
    default="jsonl",
    show_default=True,
    help="Of the shards.",
)
@click.option("--annotations", is_flag=True, help="Add what `symlink annotate` writes to each record.")
@click.option("--measurements", is_flag=True, help="Add what `symlink measure` finds to each record.")
@click.option(
    "--workers", type=click.IntRange(min=1), metavar="N", help="Worker processes. Default: one for each core."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=PAPER_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="Fail a paper that takes longer.",
)
@click.option(
    "--max-memory",
    type=click.IntRange(min=1),
    default=PAPER_MEGABYTES,
    show_default=True,
    metavar="MB",
    help="Fail a paper that needs more, beyond the loaded models.",
)
@click.option("--retry-failed", is_flag=True, help="Run the failed papers again, and replace their records.")
@options.model_option
@click.option("--measure-model", metavar="NAME|DIR", help="The model for --measurements.")
@click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    help="Where the models run. The default, auto, takes a CUDA GPU if this machine has one.",
)
@options.votes_option
@options.quiet_option
def corpus(paths: tuple[str, ...], output: Path, quiet: bool, **settings: Any) -> None:
    """Write the glossaries of many papers, one record each.

    A run that was stopped goes on when the same command is given again.

    \b
    Examples:
      symlink corpus papers/ --output glossaries/
      symlink corpus arXiv_src_23*.tar -o out/ --scheduler tcp://head:8786
    """
    if settings["scheduler"] and settings["workers"]:
        raise click.UsageError(
            "--workers counts local processes; with --scheduler, the cluster sets the number"
        )
    # Dask logs tracebacks of its own when a scheduler goes away, which the command's message says already.
    logging.getLogger("distributed.client").addFilter(lambda record: not record.exc_info)
    try:
        summary = api.corpus(paths, output, progress=shows_progress(quiet), **settings)
    except KeyboardInterrupt:
        note(f"The finished papers are kept in {output}. Give the same command to go on.")
        raise
    emit(_report(summary, output))


def _report(summary: CorpusSummary, output: Path) -> str:
    total = summary.statuses.total()
    counts = ", ".join(f"{summary.statuses[status]:,} {status}" for status in ("ok", "skipped", "failed"))
    head = (
        f"{total:,} paper{'s' * (total != 1)} in {output}: {counts}\n"
        f"{summary.n_new:,} done now in {summary.seconds:,.1f} s, {total - summary.n_new:,} done before\n"
    )
    rows = [
        (example.status, cause, f"{number:,}", f"{example.id}: {example.reason}")
        for cause, number in summary.causes.most_common()
        for example in [summary.examples[cause]]
    ]
    return head + (
        "\n" + text_table(("Status", "Cause", "Papers", "Example"), rows, right=[2]) if rows else ""
    )
