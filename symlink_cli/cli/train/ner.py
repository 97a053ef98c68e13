"""`symlink train ner`."""

from typing import Any

import click

from symlink_cli.cli.train.options import POSITIVE
from symlink_cli.cli.train.pipeline import SHARE, pipeline_options


@click.command()
@pipeline_options
@click.option("--batch-size", type=POSITIVE, help="Questions in a batch.  [default: 2]")
@click.option("--accumulation", type=POSITIVE, help="Batches in a step.  [default: 5]")
@click.option(
    "--symbol-tokenizer/--no-symbol-tokenizer",
    default=None,
    help="Cut words at capitals and digits.  [default: on]",
)
@click.option("--threshold", type=SHARE, help="Pool rival spans, and keep those above this probability.")
@click.option("--empty-rate", type=SHARE, help="Share of windows without entities in an epoch.  [default: 1]")
@click.option("--ordered-rate", type=SHARE, help='Share of unanswered "ordered" questions.  [default: 1]')
def ner(**options: Any) -> None:
    """Train the entity model of the published pipeline.

    The defaults are the paper's: SciBERT at a rate of 3e-5, here for 20 epochs.

    Example: symlink train ner --train data/train --dev data/dev --output my-pipeline
    """
    from symlink_cli import api

    api.train("ner", **options)
