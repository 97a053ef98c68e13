"""Read text files however they were saved, and write files whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MAX_UNPACKED_BYTES


@contextmanager
def reporting(action: str, path: str | Path) -> Iterator[None]:
    """Turn a refusal by the operating system into a message such as "cannot read x: Permission denied"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SymlinkError(f"cannot {action} {path}: {error.strerror or error}") from error


def read_text(path: Path) -> str:
    """Labels are several times the size of their paper, so they get the limit of a whole archive."""
    from symlink_cli.sources.text import decode
    from symlink_cli.sources.trees import read_bytes

    return decode(read_bytes(path, MAX_UNPACKED_BYTES, str(path)), str(path), MAX_UNPACKED_BYTES)


def encode(text: str) -> bytes:
    """UTF-8. A file name that was not valid in the locale's encoding gets a `?` for each bad byte."""
    return text.encode("utf-8", "replace")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to fill, which takes the place of `path` only if nothing goes wrong."""
    with reporting("write", path):
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, is written to and must not be replaced.
            yield path
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".symlink-{os.urandom(6).hex()}.tmp")
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(encode(text))
