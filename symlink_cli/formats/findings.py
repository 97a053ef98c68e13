"""The findings of `check` as lines for an editor, as JSON, and as GitHub workflow commands."""

from __future__ import annotations

from collections.abc import Sequence

from symlink_cli.formats.json_text import dump_json
from symlink_cli.formats.tables import location, printable
from symlink_cli.notation.entries import Finding

SCHEMA_VERSION = 1


def findings_text(findings: Sequence[Finding]) -> str:
    return "".join(
        printable(f"{location(f.file, f.line) or '-'}: {f.rule} {f.message}") + "\n" for f in findings
    )


def findings_json(findings: Sequence[Finding]) -> str:
    return dump_json({"schema_version": SCHEMA_VERSION, "findings": list(findings)}, depth=2)


def findings_github(findings: Sequence[Finding]) -> str:
    return "".join(map(_workflow_command, findings))


def _workflow_command(finding: Finding) -> str:
    values = {"file": finding.file, "line": finding.line, "title": finding.rule}
    properties = ",".join(f"{key}={_escaped(str(value), '%:,')}" for key, value in values.items() if value)
    return f"::warning {properties}::{_escaped(finding.message, '%')}\n"


def _escaped(text: str, special: str) -> str:
    return printable(text).translate({ord(character): f"%{ord(character):02X}" for character in special})
