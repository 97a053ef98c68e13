"""The JSON that `symlink annotate` writes: a whole `Document`, which reads back equal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from symlink_cli.document import DESCRIBING_LABELS, SYMBOL, Document, Entity, Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.json_text import check_version, convert, dump_json, fields_of
from symlink_cli.formats.validation import label_problems, refuse
from symlink_cli.latex.delimiters import find_formulas

SCHEMA_VERSION = 1


def annotations_json(document: Document) -> str:
    return dump_json(annotations_record(document), depth=4)


def annotations_line(document: Document) -> str:
    return dump_json(annotations_record(document), depth=0)


def annotations_record(document: Document) -> dict[str, Any]:
    fields = fields_of(document)
    del fields["paragraphs"]
    paragraphs = [_paragraph_record(paragraph) for paragraph in document.paragraphs]
    return {"schema_version": SCHEMA_VERSION, **fields, "paragraphs": paragraphs}


def _paragraph_record(paragraph: Paragraph) -> dict[str, Any]:
    def source(start: int, end: int) -> dict[str, Any] | None:
        place = paragraph.locate(start, end)
        return place._asdict() if place else None

    record = fields_of(paragraph)
    # What a person corrects comes before the long tables.
    del record["formulas"], record["source_map"]
    record["entities"] = [
        {**fields_of(e), "text": paragraph.text[e.start : e.end], "source": source(e.start, e.end)}
        for e in paragraph.entities
    ]
    record["formulas"] = [{**fields_of(f), "source": source(f.start, f.end)} for f in paragraph.formulas]
    record["source_map"] = paragraph.source_map
    return record


def is_annotations(value: object) -> bool:
    return isinstance(value, dict) and (
        "schema_version" in value or isinstance(value.get("paragraphs"), list)
    )


def read_annotations(value: dict[str, Any], name: str, place: str) -> Document:
    """The document in parsed JSON, which a person may have edited. `name` serves if it has none."""
    check_version(value, SCHEMA_VERSION, place)
    if "paragraphs" not in value:
        raise SymlinkError(f"{place} has no paragraphs; give the paper, or the JSON of `symlink annotate`")
    document = convert({"name": name, "annotated": True, **value}, Document, place)
    pairs = list(zip(document.paragraphs, value["paragraphs"], strict=True))
    refuse(
        [f"{place}: paragraph {p.id}: {problem}" for p, record in pairs for problem in _problems(p, record)]
    )
    paragraphs = (
        p if "formulas" in record else replace(p, formulas=find_formulas(p.text)) for p, record in pairs
    )
    return replace(document, paragraphs=tuple(paragraphs))


def _problems(paragraph: Paragraph, record: dict[str, Any]) -> Iterator[str]:
    yield from label_problems(paragraph)
    for entity, written in zip(paragraph.entities, record.get("entities", ()), strict=True):
        found = paragraph.text[entity.start : entity.end]
        if (wanted := written.get("text", found)) != found:
            yield (
                f"{entity.id}: its text is {wanted!r}, but {entity.start}:{entity.end} holds {found!r}"
                + _hint(paragraph.text, str(wanted), entity)
            )
    symbols = {entity.id for entity in paragraph.entities if entity.label == SYMBOL}
    for link in paragraph.relations:
        if link.label in DESCRIBING_LABELS and link.arg0 in symbols and link.arg1 not in symbols:
            yield f"{link.id}: {link.label} runs from the description (arg0) to the symbol (arg1)"
    edges = [edge for f in paragraph.formulas for edge in (f.start, f.body_start, f.body_end, f.end)]
    if not _ascending([0, *edges, len(paragraph.text)]):
        yield "its formulas are out of order or outside the text"
    offsets = [run.offset for run in paragraph.source_map.runs]
    if not _ascending([0, *offsets, len(paragraph.text)]):
        yield "its source_map is out of order or outside the text"


def _hint(text: str, wanted: str, entity: Entity) -> str:
    starts = (text.rfind(wanted, 0, entity.start + len(wanted)), text.find(wanted, entity.start))
    start = min((at for at in starts if at >= 0), key=lambda at: abs(at - entity.start), default=None)
    return "" if start is None else f"; set start to {start} and end to {start + len(wanted)}"


def _ascending(numbers: list[int]) -> bool:
    return all(left <= right for left, right in pairwise(numbers))
