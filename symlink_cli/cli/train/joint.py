"""`symlink train joint`."""

from typing import Any

import click

from symlink_cli.cli.train.options import PATH, POSITIVE, recipe_options


@click.command()
@recipe_options
@click.option("--batch-pieces", type=POSITIVE, help="Word pieces in a batch.  [default: 768]")
@click.option("--generated", type=click.IntRange(min=0), help="Add this many generated paragraphs.")
@click.option("--teacher", metavar="NAME|DIR", help="A model that labels --unlabelled for this one.")
@click.option("--unlabelled", type=PATH, multiple=True, help="A paper for --teacher to label; repeatable.")
@click.option("--style", metavar="STEM", help="Label as the annotator of this training file does.")
@click.option("--style-weight", type=float, help="How far to lean to --style.  [default: 1]")
@click.option("--calibrate", type=PATH, multiple=True, help="Labels to fit confidences to.  [default: --dev]")
def joint(**options: Any) -> None:
    """Train the one-pass symbol model, the kind that is bundled.

    Example: symlink train joint --init joint --train corrected/ --output my-model
    """
    from symlink_cli import api

    api.train("joint", **options)
