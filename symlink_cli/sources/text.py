"""Bytes to text, and plain text to paragraphs."""

from __future__ import annotations

import re

from symlink_cli.document import Document, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.limits import MAX_TEXT_BYTES, MEGABYTE
from symlink_cli.sourcemap import Run, SourceMap

_NOT_LATEX = {
    b"%PDF": "a PDF",
    b"%!PS": "PostScript",
    b"{\\rtf": "an RTF document",
    b"\xf7\x02": "a DVI file",
    b"\xd0\xcf\x11\xe0": "a Word document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_BINARY = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_WORDS = re.compile(r"\S+(?: \S+)*")


class NoSourceError(SymlinkError):
    """The input is sound but holds no LaTeX: a PDF, say."""


def decode(data: bytes, name: str, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, in whatever encoding it was saved, without a byte-order mark."""
    for magic, kind in _NOT_LATEX.items():
        if data.startswith(magic):
            raise NoSourceError(f"{name} is {kind}, not LaTeX; give the paper's source")
    if len(data) > limit:
        raise SymlinkError(f"{name} is larger than the limit of {limit // MEGABYTE} MB of text")
    # Importing ftfy takes longer than reading a paper, and ASCII is the same in every encoding it tells.
    if data.isascii():
        text = data.decode("ascii")
    else:
        import ftfy

        try:
            text = ftfy.guess_bytes(data)[0]
            text.encode()
        except UnicodeError as error:
            raise SymlinkError(f"{name} is cut short, or is not valid Unicode text") from error
    sample = text[:_SAMPLE]
    if len(_BINARY.findall(sample)) > len(sample) / 50:
        raise NoSourceError(f"{name} is binary, or UTF-16 without a byte-order mark; save it as UTF-8")
    return text.removeprefix("\ufeff")


def read_plain_text(name: str, file: str, text: str) -> Document:
    """Paragraphs are parted by blank lines. Nothing is a comment or a macro, but `$...$` is mathematics."""
    blocks: list[list[tuple[int, re.Match[str]]]] = [[]]
    for number, line in enumerate(_LINE.finditer(text), 1):
        if words := [(number, match) for match in _WORDS.finditer(text, *line.span(1))]:
            blocks[-1] += words
        elif blocks[-1]:
            blocks.append([])
    paragraphs = []
    for index, block in enumerate(filter(None, blocks), 1):
        runs = []
        offset = 0
        for number, match in block:
            runs.append(Run(offset, file, number, *match.span()))
            offset += len(match[0]) + 1
        joined = " ".join(match[0] for _, match in block)
        paragraphs.append(
            Paragraph(f"p{index}", joined, formulas=find_formulas(joined), source_map=SourceMap(tuple(runs)))
        )
    return Document(name, tuple(paragraphs), files=(file,))
