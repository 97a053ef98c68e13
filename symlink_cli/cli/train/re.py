"""`symlink train re`."""

from typing import Any

import click

from symlink_cli.cli.train.options import POSITIVE
from symlink_cli.cli.train.pipeline import SHARE, pipeline_options

_PIECES = click.IntRange(min=0)


@click.command()
@pipeline_options
@click.option("--batch-size", type=POSITIVE, help="Pairs in a batch.  [default: 32]")
@click.option("--accumulation", type=POSITIVE, help="Batches in a step.  [default: 2]")
@click.option("--regularizer", type=click.Choice(["none", "rdrop", "r3f"]), help="[default: none]")
@click.option("--seeds", type=POSITIVE, help="Train this many models, which vote.  [default: 1]")
@click.option("--oversample", type=POSITIVE, help="Copies of each related pair in an epoch.  [default: 3]")
@click.option("--negative-rate", type=SHARE, help="Share of unrelated pairs in an epoch.  [default: 1]")
@click.option("--context", type=_PIECES, help="Read only this many pieces on each side of an entity.")
@click.option("--max-distance", type=_PIECES, help="Pair only entities at most this many pieces apart.")
@click.option(
    "--repeats-only",
    is_flag=True,
    default=None,
    help="Within a type, pair an entity only with its next repeat, however far.",
)
def re(**options: Any) -> None:
    """Train the relation models of the published pipeline.

    The defaults are the paper's: SciBERT at a rate of 4e-5 for 8,000 steps.

    Example: symlink train re --train data/train --output my-pipeline --regularizer r3f --seeds 10
    """
    from symlink_cli import api

    api.train("re", **options)
