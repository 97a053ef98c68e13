"""A paper's files, on disk or in memory, and which of them an include may read."""

from __future__ import annotations

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from io import BufferedIOBase, BytesIO
from pathlib import Path, PureWindowsPath
from typing import IO

from symlink_cli.errors import SymlinkError
from symlink_cli.latex.source_file import SourceFile
from symlink_cli.limits import MAX_FILES, MAX_TEXT_BYTES, MEGABYTE
from symlink_cli.sources.text import decode

_SHARED_SUFFIXES = (".tex", ".sty", ".cls")


class TooMuchText(SymlinkError):
    """The files that have been opened are together past the limit."""


class Tree(ABC):
    """Names are POSIX paths from the paper's root."""

    def __init__(self) -> None:
        self._opened: dict[str, SourceFile | SymlinkError | None] = {}
        self._n_bytes = 0

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """Every file, sorted, less hidden ones."""

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""

    def open(self, name: str) -> SourceFile | None:
        if PureWindowsPath(name).anchor:
            raise SymlinkError(f"{name} is not read: an include may not have an absolute path")
        if name not in self._opened:
            try:
                data = self.read(name)
                self._opened[name] = None if data is None else self.add(name, data)
            except SymlinkError as error:
                self._opened[name] = error
        file = self._opened[name]
        if isinstance(file, SymlinkError):
            raise file.with_traceback(None)
        return file

    def add(self, name: str, data: bytes) -> SourceFile:
        text = decode(data, name)
        self._n_bytes += len(data)
        if self._n_bytes > MAX_TEXT_BYTES:
            limit = MAX_TEXT_BYTES // MEGABYTE
            raise TooMuchText(f"{name} takes the paper past the limit of {limit} MB of text")
        file = self._opened[name] = SourceFile(name, text)
        return file

    def find_elsewhere(self, name: str) -> str | None:
        paths = [
            path
            for path in self._by_file_name.get(posixpath.basename(name), ())
            if f"/{path}".endswith(f"/{name}")
        ]
        return paths[0] if len(paths) == 1 else None

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for name in self.names:
            paths.setdefault(posixpath.basename(name), []).append(name)
        return paths


class MemoryTree(Tree):
    """The members of an archive. Nothing in it reaches outside it."""

    def __init__(self, members: Mapping[str, bytes]) -> None:
        super().__init__()
        self._members = members

    @cached_property
    def names(self) -> list[str]:
        return sorted(name for name in self._members if not any(map(_is_hidden, name.split("/"))))

    def read(self, name: str) -> bytes | None:
        return self._members.get(name)


class DiskTree(Tree):
    """A folder. Unless it is `confined`, an include may leave it for a `.tex`, `.sty` or `.cls` file."""

    def __init__(self, root: Path, *, confined: bool, searchable: bool) -> None:
        super().__init__()
        self._root = os.path.realpath(root)
        self._confined = confined
        self._searchable = searchable

    @cached_property
    def names(self) -> list[str]:
        names: list[str] = []
        for folder, subfolders, files in os.walk(self._root):
            subfolders[:] = sorted(name for name in subfolders if not _is_hidden(name))
            base = Path(folder).relative_to(self._root)
            names += [(base / name).as_posix() for name in files if not _is_hidden(name)]
            if len(names) > MAX_FILES:
                raise SymlinkError(
                    f"{self._root} holds more than {MAX_FILES:,} files; name the paper's main file"
                )
        return sorted(names)

    def find_elsewhere(self, name: str) -> str | None:
        # The folder of a single file may be a home directory, and far too large to search.
        return super().find_elsewhere(name) if self._searchable else None

    def read(self, name: str) -> bytes | None:
        # TeX passes on a name's bytes, whatever the locale's encoding.
        path = os.path.realpath(os.path.join(self._root, os.fsdecode(name.encode(errors="surrogateescape"))))
        if not Path(path).is_relative_to(self._root):
            if self._confined:
                raise SymlinkError(f"{name} is not read: it is outside the paper's folder")
            if not path.endswith(_SHARED_SUFFIXES):
                raise SymlinkError(
                    f"{name} is not read: outside the paper's folder, only .tex, .sty and .cls are"
                )
        return read_bytes(Path(path), MAX_TEXT_BYTES, name) if os.path.isfile(path) else None


def read_bytes(path: Path, limit: int, name: str) -> bytes:
    """At most one byte more than `limit`, which is enough to tell that a file is too large."""
    try:
        with path.open("rb") as stream:
            return read_stream(stream, limit)
    except OSError as error:
        raise SymlinkError(f"cannot read {name}: {error.strerror or error}") from error


def read_stream(stream: IO[bytes] | BufferedIOBase, limit: int) -> bytes:
    """In steps, since `read(limit)` would reserve the whole limit at once."""
    buffer = BytesIO()
    while buffer.tell() <= limit and (chunk := stream.read(min(MEGABYTE, limit + 1 - buffer.tell()))):
        buffer.write(chunk)
    return buffer.getvalue()


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
