"""The output folder: finished shards, and the journal of the records that are not yet in one.

Records are appended to `part-N.journal`, which becomes `part-N.jsonl` or `part-N.parquet` by an atomic rename
of a sorted copy. The records themselves are the only account of what is done, so that every crash leaves it
true: a torn last line is dropped, and so is a journal whose shard exists.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from symlink_cli.batch.records import SCHEMA_VERSION, Outcome, Record
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import read_text, replacing, reporting, write_text
from symlink_cli.formats.json_text import check_version, convert, dump_json, load_json
from symlink_cli.limits import MEGABYTE

MANIFEST = "symlink-corpus.json"
SHARD_RECORDS = 1000
_SHARD_BYTES = 64 * MEGABYTE
_JOURNAL = "journal"

_outcome = msgspec.json.Decoder(Outcome).decode


@dataclass(frozen=True, slots=True)
class _Manifest:
    options: dict[str, Any]


@contextmanager
def open_shards(folder: Path, options: dict[str, Any]) -> Iterator[Shards]:
    """Take the folder for one run. `options` has the `format`, and must be those of any records in it."""
    lock = FileLock(folder / ".lock", blocking=False)
    with reporting("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise SymlinkError(
                f"another run is writing to {folder}; wait, or choose another --output"
            ) from None
    try:
        _agree(folder, options)
        shards = Shards(folder, options["format"])
        try:
            yield shards
        except BaseException:
            # Show what is finished, if the disk allows; the journal keeps it in any case.
            with suppress(SymlinkError):
                shards.seal()
            raise
        shards.seal()
    finally:
        lock.release()


def _agree(folder: Path, options: dict[str, Any]) -> None:
    path = folder / MANIFEST
    has_records = any(folder.glob("part-*"))
    if path.exists():
        value = convert(load_json(read_text(path), str(path)), dict[str, Any], str(path))
        check_version(value, SCHEMA_VERSION, str(path))
        earlier = convert(value, _Manifest, str(path)).options
        changes = [
            f"--{name} was {json.dumps(earlier.get(name))} and is now {json.dumps(wanted)}"
            for name, wanted in options.items()
            if earlier.get(name) != wanted
        ]
        if not changes:
            return
        if has_records:
            raise SymlinkError(
                f"{folder} holds records made with another model or other options ({'; '.join(changes)}). "
                "Repeat the earlier ones, or choose another --output"
            )
    elif has_records:
        raise SymlinkError(f"{folder} holds part-* files but no {MANIFEST}; choose another --output")
    write_text(path, dump_json({"schema_version": SCHEMA_VERSION, "options": options}, depth=2))


class Shards:
    def __init__(self, folder: Path, format: str) -> None:
        self._folder, self._format = folder, format
        self._n_records = self._n_bytes = 0
        with reporting("write", folder):
            for abandoned in folder.glob(".symlink-*.tmp"):
                abandoned.unlink()
        for journal in self._parts(_JOURNAL):
            self._seal(journal)
        self._number = max((_number(shard) + 1 for shard in self._parts(format)), default=0)

    def outcomes(self) -> Iterator[Outcome]:
        for shard in self._parts(self._format):
            yield from self._read(shard)

    def add(self, record: Record) -> None:
        with reporting("write", self._journal), self._journal.open("ab") as file:
            file.write(record.line)
        self._n_records += 1
        self._n_bytes += len(record.line)
        if self._n_records >= SHARD_RECORDS or self._n_bytes >= _SHARD_BYTES:
            self.seal()

    def seal(self) -> None:
        if self._journal.exists():
            self._seal(self._journal)
            self._number += 1
            self._n_records = self._n_bytes = 0

    def remove(self, sources: set[str]) -> None:
        """Take out the records of these papers, so that they count as not done."""
        for shard in self._parts(self._format):
            kept = [outcome.source not in sources for outcome in self._read(shard)]
            if not any(kept):
                with reporting("write", shard):
                    shard.unlink()
            elif not all(kept):
                with replacing(shard) as temporary:
                    self._copy(shard, temporary, kept)

    @property
    def _journal(self) -> Path:
        return self._folder / f"part-{self._number:05}.{_JOURNAL}"

    def _parts(self, suffix: str) -> list[Path]:
        return sorted(path for path in self._folder.glob(f"part-*.{suffix}") if _number(path) >= 0)

    def _seal(self, journal: Path) -> None:
        shard = journal.with_suffix(f".{self._format}")
        with reporting("write", shard):
            if not shard.exists() and (lines := _whole_lines(journal)):
                with replacing(shard) as temporary:
                    self._write(temporary, lines)
            journal.unlink()

    def _write(self, path: Path, lines: list[bytes]) -> None:
        if self._format == "parquet":
            from symlink_cli.batch.parquet import write_parquet

            write_parquet(path, lines)
        else:
            with path.open("wb") as file:
                file.writelines(lines)

    def _copy(self, shard: Path, target: Path, kept: list[bool]) -> None:
        if self._format == "parquet":
            from symlink_cli.batch.parquet import copy_rows

            copy_rows(shard, target, kept)
        else:
            with shard.open("rb") as file:
                self._write(target, [line for line, keep in zip(file, kept, strict=True) if keep])

    def _read(self, shard: Path) -> list[Outcome]:
        try:
            if self._format == "parquet":
                from symlink_cli.batch.parquet import read_outcomes

                return read_outcomes(shard)
            with reporting("read", shard), shard.open("rb") as file:
                return [_outcome(line) for line in file]
        except (ValueError, OSError) as error:
            raise SymlinkError(
                f"{shard} is damaged ({error}); delete it to have its papers run again"
            ) from error


def _number(part: Path) -> int:
    digits = part.stem.removeprefix("part-")
    return int(digits) if digits.isdecimal() else -1


def _whole_lines(journal: Path) -> list[bytes]:
    """In order of id, so that a shard does not depend on which worker was faster."""
    lines = {}
    with journal.open("rb") as file:
        for line in file:
            with suppress(ValueError):
                if line.endswith(b"\n"):
                    lines[_outcome(line).id] = line
    return [lines[name] for name in sorted(lines)]
