"""Arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypedDict, TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])

PATH_HELP = (
    "PATH is a .tex or .txt file, a folder, an arXiv source archive, an arXiv id or address, "
    "the JSON that `annotate` wrote, a Symlink corpus file, or - for standard input. "
    "It defaults to the current folder."
)

# Whether a path exists or can be read is left to the API, whose messages say more.
_PAPER = click.Path(allow_dash=True, readable=False)
paper_argument = click.argument("path", default=".", type=_PAPER)
papers_argument = click.argument("paths", nargs=-1, type=_PAPER, metavar="[PATH]...")

model_option = click.option(
    "--model", metavar="NAME|DIR", help="A bundled model's name, a model folder or a Hugging Face hub id."
)
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    help="Where the model runs. The default, auto, takes a GPU only for a job that repays starting it.",
)
votes_option = click.option(
    "--votes",
    type=click.IntRange(min=1),
    metavar="K",
    help="Keep a link only if K of the model's voters agree.",
)
quiet_option = click.option("-q", "--quiet", is_flag=True, help="Show no warnings and no progress.")


class ModelOptions(TypedDict):
    """What `model_options` passes to a command, and the API takes as keywords."""

    model: str | None
    device: str
    votes: int | None


def model_options(command: F) -> F:
    return model_option(device_option(votes_option(command)))


def format_option(formats: Mapping[str, str]) -> Callable[[F], F]:
    return click.option(
        "-f",
        "--format",
        type=click.Choice(list(formats)),
        help=f"Default: as the suffix of --output says, or else {next(iter(formats))}.",
    )


def choose_format(format: str | None, output: Path | None, formats: Mapping[str, str]) -> str:
    suffix = output.suffix.lower() if output else ""
    return format or next((name for name in formats if formats[name] == suffix), next(iter(formats)))


output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, readable=False),
    callback=lambda _context, _option, value: None if value in (None, "-") else Path(value),
    help="Write to this file instead of standard output.",
)
file_or_folder_option = click.option(
    "-o",
    "--output",
    type=click.Path(allow_dash=True, readable=False),
    help="A file, or a folder that gets a file for each paper. Default: standard output.",
)
