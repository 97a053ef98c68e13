"""Tell a paper's own folder from a folder of papers, and walk the second kind."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from symlink_cli.batch.bulk import papers_in_file
from symlink_cli.batch.papers import Paper, paper_at
from symlink_cli.errors import SymlinkError
from symlink_cli.limits import MEGABYTE
from symlink_cli.sources.arxiv import plain_id
from symlink_cli.sources.main_file import MAIN_STEMS
from symlink_cli.sources.suffixes import ARCHIVE_SUFFIXES, PAPER_SUFFIXES, TEX_SUFFIXES, without_suffix
from symlink_cli.sources.trees import read_bytes

# This runs in the one process that feeds all workers, so it only glances at the bytes of a file.
_CLASS = re.compile(
    rb"^[^%\n]{0,200}\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\]\s*)?\{(?!standalone|subfiles)", re.M
)
_USE = re.compile(rb"\\(?:input|include(?:graphics)?|subfile)\s*(?:\[[^\]]{0,200}\])?\{([^{}]{1,200})\}")
_NO_PAPER = re.compile(r"\..*|__MACOSX|(?:00)?readme\b.*|licen[cs]e\b.*|.*\.e?ps\.gz", re.IGNORECASE)


def papers_in_folder(folder: Path, output: Path, *, named: bool) -> Iterator[Paper]:
    """A folder that is `named` on the command line is more readily taken to hold several papers."""
    return _walk(Path(os.path.realpath(folder)), "", {os.path.realpath(output)}, named)


def _walk(folder: Path, prefix: str, seen: set[str], named: bool) -> Iterator[Paper]:
    """`seen` holds the folders not to enter: the output, and those that a link could lead back to."""
    name = prefix.rstrip("/") or folder.name
    try:
        entries = [path for path in sorted(folder.iterdir()) if not _NO_PAPER.fullmatch(path.name)]
    except OSError as error:
        yield paper_at(folder, name, problem=f"cannot read {folder}: {error.strerror}")
        return
    seen = seen | {os.path.realpath(folder)}
    folders = {path for path in entries if os.path.isdir(path)}
    files = [path for path in entries if path not in folders and path.suffix.lower() in PAPER_SUFFIXES]
    if _is_one_paper(folder, files, named):
        yield paper_at(folder, name)
        return
    used = _used_stems(files)
    for path in _without_parts(files, used):
        yield from papers_in_file(path, prefix + without_suffix(path.name))
    for path in sorted(folders):
        if os.path.realpath(path) not in seen and not _holds_only_parts(path, used):
            yield from _walk(path, f"{prefix}{path.name}/", seen, named=False)


def _is_one_paper(folder: Path, files: list[Path], named: bool) -> bool:
    if len({plain_id(without_suffix(path.name)) for path in files} - {None}) > 1:
        return False
    if not named and any(map(_is_document, files)):
        return True
    starts = list(islice(filter(_starts_paper, _tree(folder)), 2))
    if len(starts) == 2 or any(map(_is_archive, starts)):
        return False
    if starts:
        return not named or _fills(folder, starts[0], files)
    return not named and (any(map(_is_tex, files)) or not any(map(_is_plain_text, files)))


def _fills(folder: Path, document: Path, files: list[Path]) -> bool:
    """Whether the folder belongs to its only document, and does not merely hold it among loose papers."""
    home = folder / document.relative_to(folder).parts[0]
    own = {document, *_tree(home)}
    used = _used_stems(own)
    if any(_is_tex(path) and path.stem in used and path not in own for path in _tree(folder)):
        return True
    loose = [path for path in _without_parts(files, used) if path != document and not _is_plain_text(path)]
    return home == document and (document.stem.lower() in MAIN_STEMS or not loose)


def _without_parts(files: list[Path], used: set[str]) -> list[Path]:
    """Leave out what another file includes, and the PDF that was made from a source."""
    sources = {without_suffix(path.name) for path in files if path.suffix.lower() != ".pdf"}
    return [
        path
        for path in files
        if not (path.suffix.lower() == ".pdf" and path.stem in sources)
        if path.stem not in used or _starts_paper(path)
    ]


def _holds_only_parts(folder: Path, used: set[str]) -> bool:
    """Such as `sections` or `figures`, beside a paper and its supplement."""
    if not used or used.isdisjoint(path.stem for path in _tree(folder)):
        return False
    return not any(map(_starts_paper, _tree(folder)))


def _tree(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not _NO_PAPER.fullmatch(name)]
        yield from (Path(parent, name) for name in names if not _NO_PAPER.fullmatch(name))


def _is_tex(path: Path) -> bool:
    return path.suffix.lower() in TEX_SUFFIXES


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() in ARCHIVE_SUFFIXES


def _is_plain_text(path: Path) -> bool:
    return path.suffix.lower() == ".txt"


def _is_document(path: Path) -> bool:
    return _CLASS.search(_start_of_tex(path)) is not None


def _starts_paper(path: Path) -> bool:
    return _is_archive(path) or _is_document(path)


def _used_stems(files: Iterable[Path]) -> set[str]:
    return {
        stem
        for path in files
        for name in _USE.findall(_start_of_tex(path))
        if (stem := without_suffix(PurePosixPath(os.fsdecode(name.strip())).name)) != path.stem
    }


def _start_of_tex(path: Path) -> bytes:
    """Without its zero bytes, so that commands show in UTF-16 too. A worker reports any fault."""
    if not _is_tex(path) or not os.path.isfile(path):
        return b""
    try:
        return read_bytes(path, MEGABYTE, path.name).replace(b"\0", b"").replace(b"\r", b"\n")
    except SymlinkError:
        return b""
