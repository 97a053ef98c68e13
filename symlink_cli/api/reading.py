"""From whatever names a paper to its `Document`."""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path
from typing import TypeAlias

from symlink_cli.document import Document
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import read_text, reporting
from symlink_cli.limits import MAX_UNPACKED_BYTES

Paper: TypeAlias = str | os.PathLike[str] | Document

STDIN = "-"
# An object's first key, after any byte-order mark and with the zero bytes of UTF-16 taken out.
_JSON_START = re.compile(rb'[\x80-\xff]*\s*\{\s*"[^"\n]*"\s*:')
_JSON_SAMPLE = 4096


def read(paper: Paper = ".") -> Document:
    """Read a paper without running a model.

    It may be a `.tex` or `.txt` file, a folder, an archive, an arXiv id or address, "-" for standard input,
    Symlink corpus JSON, the JSON that `annotate` wrote, or a BRAT `.ann` file.
    The last two keep their labels.
    """
    if isinstance(paper, Document):
        return paper
    name = os.fspath(paper)
    if not name:
        raise SymlinkError("the path is empty; give a file or folder")
    path = Path(name)
    with reporting("read", name):
        if name == STDIN:
            return _read_stdin()
        if path.suffix.lower() == ".json" and not path.is_dir():
            return _read_json(read_text(path), path.stem, name)
        if path.suffix.lower() == ".ann":
            from symlink_cli.formats.brat import read_brat

            names = (path.name, path.with_suffix(".txt").name)
            return Document(path.stem, tuple(read_brat(path)), annotated=True, files=names)
        if files := _corpus_files(path):
            return _read_corpus(path, files)
        from symlink_cli.sources import read_paper

        return read_paper(locate_paper(paper))


def locate_paper(paper: str | os.PathLike[str]) -> Path:
    """The path itself, or the downloaded source if it is a string that names no file but an arXiv paper."""
    if isinstance(paper, str) and not os.path.lexists(paper):
        from symlink_cli.sources.arxiv import fetch, find_id

        if arxiv_id := find_id(paper):
            return fetch(arxiv_id)
        if paper.startswith(("http://", "https://")):
            raise SymlinkError(f"{paper}: only arxiv.org addresses are downloaded; give a file or folder")
    return Path(paper)


def paper_folder(paper: Paper) -> Path:
    """The folder that a paper's file names start from, or the current one for a paper not on disk."""
    if isinstance(paper, Document) or not os.path.exists(paper):
        return Path()
    return Path(paper) if os.path.isdir(paper) else Path(paper).parent


def _corpus_files(path: Path) -> list[Path]:
    """The files of a folder that holds nothing but JSON, as the corpus's `dev` folder does."""
    files = sorted(path.glob("[!.]*")) if path.is_dir() else []
    return files if all(file.suffix == ".json" for file in files) else []


def _read_corpus(folder: Path, files: list[Path]) -> Document:
    documents = [read(file) for file in files]
    if labelled := [file for file, document in zip(files, documents, strict=True) if document.annotated]:
        raise SymlinkError(f"{folder} holds no LaTeX; to use its annotations, name a file: {labelled[0]}")
    paragraphs = tuple(paragraph for document in documents for paragraph in document.paragraphs)
    return Document(folder.resolve().name, paragraphs, files=tuple(file.name for file in files))


def _read_stdin() -> Document:
    from symlink_cli.sources import read_paper_bytes
    from symlink_cli.sources.text import decode
    from symlink_cli.sources.trees import read_stream

    if sys.stdin is None:
        raise SymlinkError("standard input is closed")
    data = read_stream(sys.stdin.buffer, MAX_UNPACKED_BYTES)
    if _JSON_START.match(data[:_JSON_SAMPLE].replace(b"\0", b"")):
        return _read_json(decode(data, "standard input", MAX_UNPACKED_BYTES), "stdin", "standard input")
    return read_paper_bytes(data, STDIN)


def _read_json(text: str, name: str, place: str) -> Document:
    from symlink_cli.formats.annotations import is_annotations, read_annotations
    from symlink_cli.formats.json_text import load_json
    from symlink_cli.formats.semeval import read_semeval

    value = load_json(text, place)
    if is_annotations(value):
        return read_annotations(value, name, place)
    return Document(name, tuple(read_semeval(value, place, labels=False)))
