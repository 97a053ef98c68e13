"""Shards as Parquet. All have one schema, so that they can be read as one table."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from symlink_cli.batch.records import Outcome

_TEXT, _TEXTS, _NUMBER = pa.string(), pa.list_(pa.string()), pa.int64()
_SYMBOL = {
    "symbol": _TEXT,
    "spellings": _TEXTS,
    "file": _TEXT,
    "line": _NUMBER,
    "section": _TEXT,
    "headings": _TEXTS,
    "uses": _NUMBER,
}
_ENTRY = {
    **_SYMBOL,
    **dict.fromkeys(("description", "sentence", "origin", "formula", "equation", "value", "unit"), _TEXT),
    "confidence": pa.float64(),
    "first_use": pa.struct({"file": _TEXT, "line": _NUMBER, "start": _NUMBER, "end": _NUMBER}),
}
# These are deep and have versions of their own, so they stay JSON.
_JSON_COLUMNS = ("annotations", "measurements")
_SCHEMA = pa.schema(
    {
        "schema_version": _NUMBER,
        **dict.fromkeys(("id", "status", "cause", "reason", "source", "title"), _TEXT),
        "warnings": _TEXTS,
        "entries": pa.list_(pa.struct(_ENTRY)),
        "undescribed": pa.list_(pa.struct(_SYMBOL)),
        **dict.fromkeys(_JSON_COLUMNS, _TEXT),
    }
)
_COMPRESSION = "zstd"


def write_parquet(path: Path, lines: list[bytes]) -> None:
    _write(pa.Table.from_pylist(list(map(_row, lines)), _SCHEMA), path)


def copy_rows(shard: Path, target: Path, kept: list[bool]) -> None:
    with shard.open("rb") as file:
        _write(pq.ParquetFile(file).read().filter(kept), target)


def read_outcomes(shard: Path) -> list[Outcome]:
    with shard.open("rb") as file:
        table = pq.ParquetFile(file).read([field.name for field in dataclasses.fields(Outcome)])
    return [Outcome(**row) for row in table.to_pylist()]


def _row(line: bytes) -> dict[str, Any]:
    row: dict[str, Any] = json.loads(line)
    return row | {name: json.dumps(row[name], ensure_ascii=False) for name in _JSON_COLUMNS if name in row}


def _write(table: pa.Table, path: Path) -> None:
    with path.open("wb") as file:
        pq.write_table(table, file, compression=_COMPRESSION)
