"""The options that `symlink train ner` and `symlink train re` share."""

import click

from symlink_cli.cli.train.options import POSITIVE, Command, recipe_options

SHARE = click.FloatRange(0, 1)

_OPTIONS = (
    click.option("--max-pieces", type=click.IntRange(min=16), help="Length of a window.  [default: 512]"),
    click.option(
        "--dropout", type=click.FloatRange(0, 1, max_open=True), help="The encoder's.  [default: 0.1]"
    ),
    click.option(
        "--compact", is_flag=True, default=None, help="Read as the bundled model does, in fewer pieces."
    ),
    click.option("--normalise", is_flag=True, help="Bring the annotators' labels to one convention."),
    click.option("--dev-sample", type=POSITIVE, help="Score only this many dev paragraphs."),
)


def pipeline_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return recipe_options(command)
