"""The options of every recipe. One that is not given keeps the recipe's default."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from symlink_cli.runtime.devices import DEVICES

Command = TypeVar("Command", bound=Callable[..., object])
POSITIVE = click.IntRange(min=1)
PATH = click.Path(path_type=Path)

_OPTIONS = (
    click.option(
        "--train", type=PATH, multiple=True, required=True, help="Labels to learn from; repeatable."
    ),
    click.option("--dev", type=PATH, multiple=True, help="Labels that pick the best checkpoint; repeatable."),
    click.option("-o", "--output", type=PATH, required=True, help="The model folder to write."),
    click.option("--encoder", metavar="NAME|DIR", help="A Hugging Face encoder to start from."),
    click.option("--init", metavar="NAME|DIR", help="A symlink model to fine-tune instead."),
    click.option("--lora-rank", type=POSITIVE, help="Train and store only a LoRA adapter of this rank."),
    click.option("--epochs", type=POSITIVE, help="Passes over the training set."),
    click.option("--max-steps", type=POSITIVE, help="Train for this many steps instead."),
    click.option(
        "--learning-rate", type=click.FloatRange(min=0, min_open=True), help="The encoder's peak rate."
    ),
    click.option("--seed", type=click.IntRange(min=0), help="Seed of all randomness.  [default: 0]"),
    click.option("--eval-every", type=POSITIVE, help="Steps between dev scores.  [default: an epoch]"),
    click.option("--checkpoint-every", type=POSITIVE, help="Steps between checkpoints.  [default: 100]"),
    click.option("--resume", is_flag=True, help="Go on from the last checkpoint in the output folder."),
    click.option("--device", type=click.Choice(DEVICES), help="Where to train.  [default: auto]"),
)


def recipe_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
