"""Results go to standard output or a file; warnings, errors and progress go to standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from symlink_cli import api

_MAX_WARNINGS = 25


def deliver(text: str, output: Path | None, destination: api.Destination) -> None:
    if output:
        destination.write({output: text})
    else:
        emit(text)


def emit(text: str) -> None:
    """A pipe or file gets UTF-8 in any locale. A terminal gets names for what it cannot show."""
    from symlink_cli.formats.files import encode, reporting

    data = memoryview(_for_terminal(text) if sys.stdout.isatty() else encode(text))
    with reporting("write to", "standard output"):
        try:
            while data:
                data = data[sys.stdout.buffer.write(data) :]
            sys.stdout.buffer.flush()
        except OSError:
            # Otherwise Python tries again at exit, and prints a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise


def _for_terminal(text: str) -> bytes:
    from symlink_cli.formats.tables import printable

    return "\n".join(map(printable, text.split("\n"))).encode(sys.stdout.encoding, "namereplace")


def note(message: str) -> None:
    from symlink_cli.formats.tables import printable

    click.echo(printable(message), err=True)


def complain(message: str) -> None:
    for line in message.split("\n"):
        note(f"error: {line}")


def warn(warnings: Sequence[str], *, quiet: bool, prefix: str = "") -> None:
    if quiet:
        return
    for warning in warnings[:_MAX_WARNINGS]:
        note(f"warning: {prefix}{warning}")
    if len(warnings) > _MAX_WARNINGS:
        note(f"warning: {prefix}{len(warnings) - _MAX_WARNINGS} more; `annotate` lists them all in its JSON")


def shows_progress(quiet: bool) -> bool:
    return not quiet and sys.stderr.isatty()


def table_width(output: Path | None) -> int | None:
    """The terminal's width, or None where lines should stay whole for other programs."""
    from shutil import get_terminal_size

    return get_terminal_size().columns if not output and sys.stdout.isatty() else None
