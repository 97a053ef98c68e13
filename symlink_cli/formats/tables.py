"""Rows of text as aligned columns or as CSV. A cell stays text, whatever the paper put in it."""

from __future__ import annotations

import csv
import io
import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

# Control characters drive a terminal, and the bidirectional ones reorder the text around them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")
_GAP = "  "
# A longer cell runs over its column instead of widening every row.
_MAX_COLUMN = 60
_MIN_WRAPPED = 24


def printable(text: str) -> str:
    """One line that is safe to show on a terminal."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def location(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file else ""


def text_table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    right: Collection[int] = (),
    wrap: int | None = None,
    width: int | None = None,
) -> str:
    """Columns in `right` are aligned right. Column `wrap` is broken into lines to fit a given `width`."""
    from rich.cells import cell_len

    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(cell_len, column)), _MAX_COLUMN) for column in zip(*table, strict=True)]
    if width and wrap is not None:
        room = width - sum(widths) + widths[wrap] - len(_GAP) * (len(widths) - 1)
        widths[wrap] = min(widths[wrap], max(room, _MIN_WRAPPED))
        table = [line for row in table for line in _wrapped(row, wrap, widths[wrap])]
    table.insert(1, ["-" * size for size in widths])

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - cell_len(cell))
        return padding + cell if index in right else cell + padding

    return "".join(_GAP.join(padded(*cell) for cell in enumerate(row)).rstrip() + "\n" for row in table)


def _wrapped(row: list[str], column: int, width: int) -> list[list[str]]:
    cells = (textwrap.wrap(cell, width) if index == column else [cell] for index, cell in enumerate(row))
    return [list(line) for line in zip_longest(*cells, fillvalue="")]


def csv_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in (header, *rows))
    return text.getvalue()


def _inert(value: object) -> str:
    cell = "" if value is None else printable(str(value))
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
