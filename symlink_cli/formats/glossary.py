"""A glossary as a table for the terminal, as Markdown, as JSON and as CSV."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from typing import Any

from symlink_cli.formats import markdown
from symlink_cli.formats.json_text import dump_json, fields_of
from symlink_cli.formats.tables import csv_table, location, printable, text_table
from symlink_cli.latex.readable import readable, readable_math
from symlink_cli.notation.entries import Entry, Glossary, Undescribed

SCHEMA_VERSION = 1
_CSV_COLUMNS = ("confidence", "file", "line", "section", "uses", "origin", "formula", "equation", "sentence")


def glossary_record(glossary: Glossary) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "title": glossary.title,
        "warnings": list(glossary.warnings),
        "entries": [_row_record(entry) for entry in glossary.entries],
        "undescribed": [_row_record(symbol) for symbol in glossary.undescribed],
    }


def _row_record(row: Entry | Undescribed) -> dict[str, Any]:
    record: dict[str, Any] = fields_of(row) | {"spellings": list(row.spellings), "uses": len(row.uses)}
    # A span of a paragraph means nothing without the document.
    record.pop("definition", None)
    if "confidence" in record:
        record["confidence"] = round(record["confidence"], 3)
    return record


def glossary_json(glossary: Glossary) -> str:
    return dump_json(glossary_record(glossary), depth=3)


def glossary_csv(glossary: Glossary) -> str:
    columns = ("symbol", "description", *_quantity_columns(glossary), *_CSV_COLUMNS)
    records = map(_row_record, glossary.entries)
    return csv_table(columns, ([record[column] for column in columns] for record in records))


def glossary_table(glossary: Glossary, *, width: int | None = None) -> str:
    """Symbols in Unicode. With a `width`, long lines are broken to fit it."""
    header, rows = _cells(glossary, readable_math, readable, str)
    table = text_table(header, rows, right=[len(header) - 2], wrap=1, width=width) if rows else ""
    rest = printable(_undescribed(glossary, readable_math))
    return _joined(table, textwrap.fill(rest, width) if width else rest)


def glossary_markdown(glossary: Glossary) -> str:
    table = markdown.markdown_table(*_cells(glossary, markdown.math, markdown.mixed, markdown.escape))
    return _joined(table, _undescribed(glossary, markdown.math))


def _quantity_columns(glossary: Glossary) -> list[str]:
    return [name for name in ("value", "unit") if any(getattr(entry, name) for entry in glossary.entries)]


def _cells(
    glossary: Glossary, math: Callable[[str], str], mixed: Callable[[str], str], text: Callable[[str], str]
) -> tuple[list[str], list[list[str]]]:
    extra = _quantity_columns(glossary)
    rows = [
        [
            math(entry.symbol),
            mixed(entry.description),
            *(mixed(getattr(entry, name) or "") for name in extra),
            str(len(entry.uses)),
            text(location(entry.file, entry.line)),
        ]
        for entry in glossary.entries
    ]
    return ["Symbol", "Description", *map(str.title, extra), "Uses", "Defined at"], rows


def _undescribed(glossary: Glossary, math: Callable[[str], str]) -> str:
    symbols = [math(row.symbol) for row in glossary.undescribed]
    return f"Undescribed ({len(symbols)}): {', '.join(symbols)}" if symbols else ""


def _joined(table: str, note: str) -> str:
    return "\n".join(filter(None, [table, note and note + "\n"]))
