"""The one record that each paper gets."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal

from symlink_cli.batch.papers import Paper
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import encode
from symlink_cli.formats.json_text import dump_json
from symlink_cli.sources import NoSourceError
from symlink_cli.sources.suffixes import ARCHIVE_SUFFIXES

SCHEMA_VERSION = 1

Status = Literal["ok", "skipped", "failed"]

# The reader's refusals, told apart by their words.
_CAUSES = {
    "truncated or damaged": "damaged archive",
    "possible main files": "several main files",
    "the limit of": "too large",
    "has no text to read": "empty",
    "cannot read": "unreadable",
}


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a rerun needs to know of a record. `cause` is the kind of thing that `reason` tells in full."""

    id: str
    source: str
    status: Status
    cause: str | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """`line` is JSON already, so that the process that writes all records has little to do."""

    outcome: Outcome
    line: bytes


def ok_record(paper: Paper, results: dict[str, Any]) -> Record:
    return _record(Outcome(paper.id, paper.source, "ok"), results)


def failed_record(paper: Paper, cause: str, reason: str) -> Record:
    return _record(Outcome(paper.id, paper.source, "failed", cause, reason), {})


def error_record(paper: Paper, error: Exception) -> Record:
    name = PurePath(paper.source).name
    # The reader goes by content, so to it an archive that has lost its first bytes is just a binary file.
    if name.endswith(ARCHIVE_SUFFIXES) and str(error).startswith(f"{name} is binary"):
        error = SymlinkError(f"{name}: the archive is truncated or damaged (it does not start like one)")
    if isinstance(error, NoSourceError):
        return _record(Outcome(paper.id, paper.source, "skipped", "no LaTeX", str(error)), {})
    if isinstance(error, MemoryError):
        return failed_record(paper, "memory", "ran out of memory")
    if isinstance(error, SymlinkError):
        cause = next((cause for words, cause in _CAUSES.items() if words in str(error)), "bad input")
        return failed_record(paper, cause, str(error))
    return failed_record(paper, "bug", f"this is a bug in symlink: {error!r}")


def _record(outcome: Outcome, results: dict[str, Any]) -> Record:
    head = {
        "schema_version": SCHEMA_VERSION,
        "id": outcome.id,
        "status": outcome.status,
        "cause": outcome.cause,
        "reason": outcome.reason,
        "source": outcome.source,
    }
    body = {"title": "", "warnings": [], "entries": [], "undescribed": [], **results}
    body.pop("schema_version", None)
    return Record(outcome, encode(dump_json(head | body, depth=0)))
