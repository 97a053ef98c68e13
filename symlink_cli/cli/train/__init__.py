"""`symlink train`: a subcommand for each kind of model."""

import click

from symlink_cli.cli.train.joint import joint
from symlink_cli.cli.train.measure import measure
from symlink_cli.cli.train.ner import ner
from symlink_cli.cli.train.re import re


@click.group(commands=[joint, ner, re, measure])
def train() -> None:
    """Train a model on labelled paragraphs.

    Example: symlink train joint --train data/train --dev data/dev --output my-model
    """
