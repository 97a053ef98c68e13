"""Measurements as a table, JSON, CSV, BRAT and MeasEval files, and as marks for the HTML page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from symlink_cli.document import Document, Entity, Paragraph, Relation
from symlink_cli.formats.brat import standoff
from symlink_cli.formats.json_text import dump_json, fields_of
from symlink_cli.formats.measeval import rows_of, tsv
from symlink_cli.formats.tables import csv_table, location, text_table
from symlink_cli.measurements.records import MODIFIERS, Magnitude, MeasuredDocument, Measurement, Phrase

SCHEMA_VERSION = 1
BRAT_CONFIGURATION = """\
[entities]
Quantity
MeasuredEntity
MeasuredProperty
Qualifier

[relations]
HasQuantity\tArg1:MeasuredEntity|MeasuredProperty, Arg2:Quantity
HasProperty\tArg1:MeasuredEntity, Arg2:MeasuredProperty
Qualifies\tArg1:Qualifier, Arg2:Quantity|MeasuredEntity|MeasuredProperty
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
""" + "".join(f"{name}\tArg:Quantity\n" for name in MODIFIERS)
_NUMBERS = tuple(fields_of(Magnitude()))
_CSV_COLUMNS = (
    *("paper", "quantity", *_NUMBERS, "unit", "modifiers", "entity", "property", "qualifiers"),
    *(*(f"si_{name}" for name in _NUMBERS), "si_unit", "file", "line", "section", "sentence"),
)


def measurement_records(measured: MeasuredDocument) -> list[dict[str, Any]]:
    return [_record(paragraph, measurement) for paragraph, measurement in measured.pairs()]


def _record(paragraph: Paragraph, measurement: Measurement) -> dict[str, Any]:
    def span(phrase: Phrase | None) -> dict[str, Any] | None:
        if phrase is None:
            return None
        source = paragraph.locate(phrase.start, phrase.end)
        return {**phrase._asdict(), "source": source and source._asdict()}

    source, si = paragraph.locate(*measurement.quantity[:2]), measurement.si
    return {
        "quantity": span(measurement.quantity),
        **fields_of(measurement.magnitude),
        "unit": measurement.unit,
        "si": si and {**fields_of(si.magnitude), "unit": si.unit},
        "modifiers": measurement.modifiers,
        "entity": span(measurement.entity),
        "property": span(measurement.property),
        "qualifiers": [{**(span(q.phrase) or {}), "qualifies": q.qualifies} for q in measurement.qualifiers],
        "file": source and source.file,
        "line": source and source.line,
        "section": paragraph.section,
        "paragraph": paragraph.id,
        "sentence": measurement.sentence,
    }


def measurements_json(papers: Sequence[MeasuredDocument]) -> str:
    """Several papers make JSON Lines."""
    records = (
        {
            "schema_version": SCHEMA_VERSION,
            "name": paper.document.name,
            "warnings": paper.document.warnings,
            "measurements": measurement_records(paper),
        }
        for paper in papers
    )
    return "".join(dump_json(record, depth=3 if len(papers) == 1 else 0) for record in records)


def measurements_csv(papers: Sequence[MeasuredDocument]) -> str:
    rows = (
        {**record, "paper": paper.document.name, **{f"si_{k}": v for k, v in (record["si"] or {}).items()}}
        for paper in papers
        for record in measurement_records(paper)
    )
    return csv_table(_CSV_COLUMNS, ([_cell(row.get(column)) for column in _CSV_COLUMNS] for row in rows))


def measurements_table(papers: Sequence[MeasuredDocument], *, width: int | None = None) -> str:
    """With a `width`, long lines are broken to fit it."""
    rows = [
        [
            m.quantity.text,
            m.unit or "",
            " ".join(re.sub("^Is|^Has", "", name).lower() for name in m.modifiers),
            _subject(m),
            (f"{paper.document.name}: " if papers[1:] else "") + _place(paragraph, m.quantity),
        ]
        for paper in papers
        for paragraph, m in paper.pairs()
    ]
    header = ["Quantity", "Unit", "Modifiers", "Entity: property (qualifier)", "Place"]
    return text_table(header, rows, wrap=3, width=width) if rows else ""


def _subject(measurement: Measurement) -> str:
    named = ": ".join(phrase.text for phrase in (measurement.entity, measurement.property) if phrase)
    return " ".join([named, *(f"({phrase.text})" for phrase, _ in measurement.qualifiers)]).strip()


def _place(paragraph: Paragraph, phrase: Phrase) -> str:
    source = paragraph.locate(phrase.start, phrase.end)
    return location(source.file, source.line) if source else paragraph.id


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "; ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:.15g}"
    return value["text"] if isinstance(value, dict) else "" if value is None else str(value)


def measurements_brat(measured: MeasuredDocument) -> tuple[str, str]:
    """The `.txt` and the `.ann` file. Modifiers are attributes, and a unit is a note."""
    paragraphs, remarks = [], []
    n_spans = 0
    for paragraph, measurements in zip(measured.document.paragraphs, measured.measurements, strict=True):
        entities: dict[tuple[str, int, int], Entity] = {}
        relations: dict[Relation, None] = {}
        for measurement in measurements:
            ids = []
            for kind, (start, end, _) in measurement.phrases():
                fresh = Entity(f"T{n_spans + len(entities) + 1}", kind, start, end)
                ids.append(entities.setdefault((kind, start, end), fresh).id)
            relations |= {Relation("", name, ids[a], ids[b]): None for name, a, b in measurement.links()}
            remarks += [("A", f"{name} {ids[0]}") for name in measurement.modifiers]
            remarks += [("#", f"AnnotatorNotes {ids[0]}\tunit: {measurement.unit}")] * bool(measurement.unit)
        n_spans += len(entities)
        paragraphs.append(replace(paragraph, entities=tuple(entities.values()), relations=tuple(relations)))
    text, annotations = standoff(paragraphs)
    return text, annotations + "".join(f"{kind}{n}\t{line}\n" for n, (kind, line) in enumerate(remarks, 1))


def measurements_measeval(measured: MeasuredDocument, name: str) -> tuple[str | None, str]:
    """The text that the offsets count in, or None if that is the plain text file itself; and the `.tsv`."""
    document = measured.document
    is_plain = _is_plain_text(document)
    text = _laid_out(document) if is_plain else "\n\n".join(p.text for p in document.paragraphs) + "\n"
    placed, offset = [], 0
    for paragraph, measurements in zip(document.paragraphs, measured.measurements, strict=True):

        def place(start: int, end: int, paragraph: Paragraph = paragraph, offset: int = offset) -> Phrase:
            source = paragraph.locate(start, end) if is_plain else None
            start, end = (source.start, source.end) if source else (offset + start, offset + end)
            return Phrase(start, end, text[start:end])

        placed += [measurement.moved(place) for measurement in measurements]
        offset += len(paragraph.text) + 2
    return None if is_plain else text, tsv(name, rows_of(placed))


def _is_plain_text(document: Document) -> bool:
    runs = [run for paragraph in document.paragraphs for run in paragraph.source_map.runs]
    copied = all(run.typed is None for run in runs) and runs == sorted(runs, key=lambda run: run.start)
    return len(document.files) == 1 and document.files[0].lower().endswith(".txt") and copied


def _laid_out(document: Document) -> str:
    """The text of the file, with a space for each character of white space."""
    parts, at = [], 0
    for paragraph in document.paragraphs:
        for run in paragraph.source_map.runs:
            parts += [" " * (run.start - at), paragraph.text[run.offset : run.offset + run.end - run.start]]
            at = run.end
    return "".join(parts)


def quantity_notes(measured: MeasuredDocument) -> Iterator[tuple[int, int, int, str]]:
    """Each quantity's paragraph and span, with a line on what it measures."""
    for index, measurements in enumerate(measured.measurements):
        for m in measurements:
            note = m.quantity.text if (m.unit or "") in m.quantity.text else f"{m.quantity.text} {m.unit}"
            yield index, m.quantity.start, m.quantity.end, " — ".join(filter(None, [note, _subject(m)]))
