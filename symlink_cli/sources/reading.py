"""Read a paper from whatever holds it."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path

from symlink_cli.document import Document, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.latex.paper import read_latex
from symlink_cli.limits import MAX_UNPACKED_BYTES, MEGABYTE
from symlink_cli.sources.main_file import main_files
from symlink_cli.sources.signatures import is_archive
from symlink_cli.sources.suffixes import without_suffix
from symlink_cli.sources.text import decode, read_plain_text
from symlink_cli.sources.trees import DiskTree, MemoryTree, Tree, read_bytes, read_stream


def read_paper(path: str | Path, *, confined: bool = False, strict: bool = False) -> Document:
    """Read a `.tex` file or fragment, a `.txt` file, a folder, an archive, or standard input for "-".

    With `confined`, no include leaves the paper's folder. With `strict`, a damaged archive is an error even
    if some of the paper can be read.
    """
    if str(path) == "-":
        if sys.stdin is None:
            raise SymlinkError("standard input is closed")
        return read_paper_bytes(read_stream(sys.stdin.buffer, MAX_UNPACKED_BYTES), "-", strict=strict)
    path = Path(path)
    if os.path.isdir(path):
        tree = DiskTree(path, confined=confined, searchable=True)
        return _with_text(_read_tree(tree, str(path), path.resolve().name), str(path))
    data = read_bytes(path, MAX_UNPACKED_BYTES, str(path))
    return _read_data(data, path.name, DiskTree(path.parent, confined=confined, searchable=False), strict)


def read_paper_bytes(data: bytes, name: str, *, strict: bool = False) -> Document:
    """Read the content of a file called `name`. Only for "-" are includes sought, in the current folder."""
    if name == "-":
        return _read_data(data, "stdin", DiskTree(Path(), confined=False, searchable=False), strict)
    return _read_data(data, name, MemoryTree({}), strict)


def _read_data(data: bytes, file: str, beside: Tree, strict: bool) -> Document:
    name = without_suffix(file)
    if is_archive(data):
        return _read_archive(data, file, name, strict)
    if file.lower().endswith(".txt") and r"\begin{document}" not in (text := decode(data, file)):
        return _with_text(read_plain_text(name, file, text), file)
    return _with_text(read_latex(name, beside.add(file, data), beside), file)


def _read_archive(data: bytes, file: str, name: str, strict: bool) -> Document:
    from symlink_cli.sources.archives import Archive

    if len(data) > MAX_UNPACKED_BYTES:
        raise SymlinkError(f"{file} is larger than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
    archive = Archive(data, file)
    if archive.damage and strict:
        raise SymlinkError(archive.damage)
    try:
        document = _with_text(_read_tree(MemoryTree(archive.members), file, name, folders=("",)), file)
    except SymlinkError as error:
        if archive.damage:
            raise SymlinkError(archive.damage) from error
        raise
    return replace(document, warnings=(archive.damage, *document.warnings)) if archive.damage else document


def _read_tree(tree: Tree, path: str, name: str, folders: tuple[str, ...] = ()) -> Document:
    """Several main files, such as a paper and its supplement, are read one after the other."""
    documents = [read_latex(name, main, tree, folders) for main in main_files(tree, path)]
    if len(documents) == 1:
        return documents[0]
    paragraphs: list[Paragraph] = []
    serials: dict[tuple[int, str], int] = {}
    for index, document in enumerate(documents):
        for paragraph in document.paragraphs:
            if block := paragraph.block:
                block = f"{block.rpartition(':')[0]}:{serials.setdefault((index, block), len(serials) + 1)}"
            paragraphs.append(replace(paragraph, id=f"p{len(paragraphs) + 1}", block=block))
    return Document(
        name,
        tuple(paragraphs),
        title=documents[0].title,
        macros=tuple(dict.fromkeys(macro for document in documents for macro in document.macros)),
        listed=tuple(dict.fromkeys(symbol for document in documents for symbol in document.listed)),
        files=tuple(dict.fromkeys(file for document in documents for file in document.files)),
        ignores=tuple(dict.fromkeys(ignore for document in documents for ignore in document.ignores)),
        warnings=tuple(dict.fromkeys(warning for document in documents for warning in document.warnings)),
    )


def _with_text(document: Document, file: str) -> Document:
    if not document.paragraphs and not document.listed:
        cause = f" ({document.warnings[0]})" if document.warnings else ""
        raise SymlinkError(f"{file} is empty: it has no text to read{cause}")
    return document
