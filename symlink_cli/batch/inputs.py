"""From the paths on a command line to a stream of papers."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from symlink_cli.batch.bulk import papers_in_file
from symlink_cli.batch.folders import papers_in_folder
from symlink_cli.batch.papers import Paper, paper_at
from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MEGABYTE
from symlink_cli.sources.arxiv import find_id
from symlink_cli.sources.suffixes import PAPER_SUFFIXES, without_suffix
from symlink_cli.sources.text import decode
from symlink_cli.sources.trees import read_bytes

_LIST_SUFFIXES = (".list", ".lst")
_LINES_TO_TELL_A_LIST = 20
_MAX_LIST_BYTES = 1024 * MEGABYTE


@dataclass(frozen=True, slots=True)
class _List:
    """Relative paths start from `folder`, or else from the current one."""

    text: str
    folder: Path

    def lines(self) -> Iterator[str]:
        lines = (line.strip() for line in self.text.splitlines())
        return (line for line in lines if line and not line.startswith("#"))

    def resolve(self, line: str) -> Path:
        # A list holds UTF-8 names, whatever the locale's encoding.
        path = Path(os.path.expanduser(os.fsdecode(line.replace("\0", "").encode(errors="replace"))))
        return (
            path if os.path.lexists(path) and not os.path.lexists(self.folder / path) else self.folder / path
        )

    def names_papers(self) -> bool:
        return any(
            (line.strip("./~") and os.path.lexists(self.resolve(line))) or _arxiv_paper(line)
            for line in islice(self.lines(), _LINES_TO_TELL_A_LIST)
        )


class Inputs:
    """The papers under some paths, in a fixed order. They may be gone through any number of times."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]], output: Path) -> None:
        self._inputs = [_open(os.fspath(path)) for path in paths]
        self._output = output

    def __iter__(self) -> Iterator[Paper]:
        for item in self._inputs:
            if isinstance(item, Paper):
                yield item
            elif isinstance(item, Path):
                yield from self._under(item, named=True)
            else:
                for line in item.lines():
                    path = item.resolve(line)
                    paper = None if os.path.lexists(path) else _arxiv_paper(line)
                    yield from [paper] if paper else self._under(path, named=False)

    def _under(self, path: Path, *, named: bool) -> Iterable[Paper]:
        if os.path.isdir(path):
            return papers_in_folder(path, self._output, named=named)
        name = without_suffix(path.name)
        if not os.path.exists(path):
            return [paper_at(path, name, problem=f"cannot read {path}: No such file or directory")]
        return papers_in_file(path, name)


def _open(name: str) -> Path | _List | Paper:
    if name == "-":
        return _List(decode(sys.stdin.buffer.read(), "standard input", _MAX_LIST_BYTES), Path())
    path = Path(name)
    if not os.path.exists(path):
        if find_id(name) and (paper := _arxiv_paper(name)):
            return paper
        raise SymlinkError(f"cannot read {name}: No such file or directory")
    suffix = path.suffix.lower()
    if path.is_dir() or (suffix in PAPER_SUFFIXES and suffix != ".txt"):
        return path
    try:
        listed = _List(decode(read_bytes(path, _MAX_LIST_BYTES, name), name, _MAX_LIST_BYTES), path.parent)
    except SymlinkError:
        # Its record will say what is wrong with it, unless it is an archive that has no suffix.
        return path
    return listed if suffix in _LIST_SUFFIXES or not path.is_file() or listed.names_papers() else path


def _arxiv_paper(text: str) -> Paper | None:
    try:
        arxiv_id = find_id(text)
    except SymlinkError:
        return None
    return Paper(arxiv_id, f"arXiv:{arxiv_id}", None) if arxiv_id else None
