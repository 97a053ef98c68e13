"""`symlink train measure`."""

from typing import Any

import click

from symlink_cli.cli.train.options import PATH, POSITIVE, recipe_options


@click.command()
@recipe_options
@click.option(
    "--recipe",
    type=click.Choice(["default", "paper"]),
    help="One shared encoder, or the published cascade with an encoder for each part.  [default: default]",
)
@click.option("--layers", type=POSITIVE, help="Keep only the first layers of the encoder.")
@click.option(
    "--batch-pieces", type=POSITIVE, help="Word pieces in a batch of the default recipe.  [default: 512]"
)
@click.option("--teacher", metavar="NAME|DIR", help="A model that labels --unlabelled for this one.")
@click.option("--unlabelled", type=PATH, multiple=True, help="A paper for --teacher to label; repeatable.")
def measure(**options: Any) -> None:
    """Train the measurement model on MeasEval folders.

    Example: symlink train measure --train measeval/train --dev measeval/trial --output my-model
    """
    from symlink_cli import api

    api.train("measure", **options)
