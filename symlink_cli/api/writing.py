"""Write results to files: atomically, never over an input, and never one over another."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from symlink_cli.api.reading import STDIN, Paper, paper_folder
from symlink_cli.api.rendering import check_format, render_annotations
from symlink_cli.document import Document
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import write_text
from symlink_cli.formats.names import ANNOTATION_FORMATS

_UNSAFE_IN_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^\.')
_MAX_NAME = 120


class Destination:
    """Where one run's results go. It refuses to write over any of `inputs`."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._inputs: set[tuple[int, int]] = set()
        self._names: set[str] = set()
        self._protect(inputs)

    def protect(self, paper: Paper, document: Document) -> None:
        """Count every file that the document was read from as an input too."""
        self._protect(paper_folder(paper) / file for file in document.files)

    def _protect(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self._inputs.update(filter(None, map(_identity, paths)))

    def claim(self, name: str) -> str:
        """A file stem like `name` that this run has not used: `main`, then `main-2`."""
        stem = _UNSAFE_IN_NAME.sub("_", name)[:_MAX_NAME] or "paper"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        free = next(name for name in names if name.casefold() not in self._names)
        self._names.add(free.casefold())
        return free

    def check(self, path: Path) -> None:
        if _identity(path) in self._inputs:
            raise SymlinkError(f"{path} is an input and will not be overwritten; choose another --output")

    def write(self, files: Mapping[Path, str]) -> None:
        """Write all the files, or none if one of them is an input."""
        for path in files:
            self.check(path)
        for path, text in files.items():
            write_text(path, text)


def _identity(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """What tells a regular file from all others, whatever links or spellings lead to it."""
    # Standard input may be redirected from a file, which descriptor 0 then names.
    file = 0 if path == STDIN else path
    if not os.path.isfile(file):
        return None
    status = os.stat(file)
    return status.st_dev, status.st_ino


def write_annotations(
    document: Document, folder: str | Path, format: str = "json", *, destination: Destination | None = None
) -> list[Path]:
    """Write a document into a folder, under its name, in any format of `symlink annotate`."""
    check_format(format, ANNOTATION_FORMATS)
    destination = destination or Destination()
    path = Path(folder, destination.claim(document.name) + ANNOTATION_FORMATS[format])
    if format == "brat":
        from symlink_cli.formats.brat import CONFIGURATION, standoff

        text, annotations = standoff(document.paragraphs)
        files = {path.with_suffix(".txt"): text, path: annotations}
        # One that is there may have been adapted by the people who annotate.
        if not (configuration := path.with_name("annotation.conf")).exists():
            files[configuration] = CONFIGURATION
    else:
        files = {path: render_annotations(document, format)}
    destination.write(files)
    return list(files)
