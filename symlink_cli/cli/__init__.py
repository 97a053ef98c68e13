"""The `symlink` command. Each subcommand is a module here that parses options, calls the API and prints."""

from __future__ import annotations

import atexit
import gc
import os
from importlib import import_module
from typing import Any

import click

from symlink_cli import __version__
from symlink_cli.cli.console import complain
from symlink_cli.errors import SymlinkError

COMMANDS = ("glossary", "annotate", "check", "measure", "corpus", "eval", "train")
_INTERRUPTED = 130


class _Commands(click.Group):
    """Imports a command when it is called for, and turns every failure into a message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except BrokenPipeError:
            ctx.exit(0)
        except KeyboardInterrupt:
            complain("interrupted")
            ctx.exit(_INTERRUPTED)
        except Exception as error:
            if os.environ.get("SYMLINK_DEBUG"):
                raise
            complain(_explain(error))
            ctx.exit(1)


def _explain(error: Exception) -> str:
    if isinstance(error, SymlinkError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"this is a bug in symlink: {error!r}. Set SYMLINK_DEBUG=1 to see where"


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="symlink")
def symlink() -> None:
    """Tell what each symbol in a LaTeX paper means.

    \b
    Example:
      symlink glossary paper.tex
    """


def main() -> None:
    # A paper becomes many small objects without cycles, which the collector would walk again and again.
    gc.set_threshold(100_000)
    # Nor need it walk them and every module at exit, which takes a tenth of a short run.
    atexit.register(gc.freeze)
    symlink(prog_name="symlink")
