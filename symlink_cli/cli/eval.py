from __future__ import annotations

from pathlib import Path
from typing import Unpack

import click

from symlink_cli import api
from symlink_cli.cli import options
from symlink_cli.cli.console import deliver, shows_progress, warn
from symlink_cli.formats.names import EVALUATION_FORMATS

_LABELS = click.Path(path_type=Path, readable=False)


@click.command()
@click.option(
    "--gold", required=True, type=_LABELS, help="Symlink JSON, `annotate` JSON, or a BRAT or MeasEval folder."
)
@click.option("--pred", type=_LABELS, help="Predictions in any of those formats. Default: run the model.")
@options.format_option(EVALUATION_FORMATS)
@options.output_option
@click.option(
    "--analyses",
    is_flag=True,
    help="Also score relations on the gold entities and at each vote threshold. Reruns the model.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the scores by vote threshold into this .png, .svg or .pdf file. Implies --analyses.",
)
@options.model_options
@options.quiet_option
def eval(
    gold: Path,
    pred: Path | None,
    format: str | None,
    output: Path | None,
    analyses: bool,
    plot: Path | None,
    quiet: bool,
    **model: Unpack[options.ModelOptions],
) -> None:
    """Score a model or its predictions against gold labels.

    \b
    Examples:
      symlink eval --gold dev/ --analyses
      symlink eval --gold dev/ --pred predictions.json --format json
      symlink eval --gold measeval/trial --pred predictions/
    """
    destination = api.Destination(file for path in (gold, pred) if path for file in (path, *path.rglob("*")))
    if output:
        destination.check(output)
    result = api.evaluate(gold, pred, analyses=analyses, plot=plot, progress=shows_progress(quiet), **model)
    warn(result.warnings, quiet=quiet)
    format = options.choose_format(format, output, EVALUATION_FORMATS)
    deliver(api.render_evaluation(result, format), output, destination)
