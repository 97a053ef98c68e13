"""`symlink train`: a subcommand for each kind of model."""

import click

from symlink_cli.cli.train.joint import joint


@click.group(commands=[joint])
def train() -> None:
    """Train a model on labelled paragraphs.

    Example: symlink train joint --train data/train --dev data/dev --output my-model
    """
