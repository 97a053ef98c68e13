"""Results as the text of each output format."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from symlink_cli.document import Document
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.names import FINDING_FORMATS, GLOSSARY_FORMATS
from symlink_cli.notation.entries import Finding, Glossary


def check_format(format: str, known: Collection[str]) -> None:
    if format not in known:
        raise SymlinkError(f"the format must be one of {', '.join(known)}, not {format!r}")


def render_annotations(documents: Document | Sequence[Document], format: str = "json") -> str:
    """`json`, `semeval` or `html`. Several documents make JSON Lines, or one corpus file.

    BRAT is several files: see `write_annotations`.
    """
    check_format(format, ("json", "semeval", "html"))
    if format == "semeval":
        from symlink_cli.formats.semeval import semeval_json

        return semeval_json([documents] if isinstance(documents, Document) else documents)
    if format == "json":
        from symlink_cli.formats.annotations import annotations_json, annotations_line

        if isinstance(documents, Document):
            return annotations_json(documents)
        return "".join(map(annotations_line, documents))
    if not isinstance(documents, Document):
        raise SymlinkError("an HTML page holds one paper")
    from symlink_cli.api.measuring import measure
    from symlink_cli.formats.html import Mark, paper_page
    from symlink_cli.formats.measurements import quantity_notes
    from symlink_cli.notation.glossary import build_glossary

    marks = map(Mark._make, quantity_notes(measure(documents, device="cpu", si=False)))
    return paper_page(documents, build_glossary(documents), marks)


def render_glossary(glossary: Glossary, format: str = "table", *, width: int | None = None) -> str:
    """Any format of `symlink glossary`. A `table` is broken into lines of `width` columns, if given."""
    check_format(format, GLOSSARY_FORMATS)
    if format == "html":
        from symlink_cli.formats.html import glossary_page

        return glossary_page(glossary)
    if GLOSSARY_FORMATS[format] == ".tex":
        from symlink_cli.formats.latex import glossaries, longtable, nomencl

        return {"latex": longtable, "nomencl": nomencl, "glossaries": glossaries}[format](glossary)
    from symlink_cli.formats.glossary import glossary_csv, glossary_json, glossary_markdown, glossary_table

    if format == "table":
        return glossary_table(glossary, width=width)
    return {"md": glossary_markdown, "json": glossary_json, "csv": glossary_csv}[format](glossary)


def render_findings(findings: Sequence[Finding], format: str = "text", *, folder: Path | None = None) -> str:
    """`text`, `json` or `github`.

    Editors and GitHub open a file from the current folder. So if the paper's `folder` lies below that,
    `text` and `github` name files from there. JSON always names them from the paper's root.
    """
    from symlink_cli.formats.findings import findings_github, findings_json, findings_text

    check_format(format, FINDING_FORMATS)
    if format == "json":
        return findings_json(findings)
    if folder and folder.resolve().is_relative_to(Path.cwd()):
        below = folder.resolve().relative_to(Path.cwd())
        findings = [
            replace(f, file=(below / f.file).as_posix()) if f.file and (below / f.file).is_file() else f
            for f in findings
        ]
    return findings_github(findings) if format == "github" else findings_text(findings)
