"""The format of the Symlink corpus (SemEval-2022 Task 12): paragraph ids mapped to text and labels."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from symlink_cli.document import Document, Entity, Paragraph, Relation
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.json_text import convert, dump_json
from symlink_cli.formats.validation import label_problems, refuse
from symlink_cli.latex.delimiters import find_formulas


@dataclass
class _Span:
    """An entity. Its `text` is not read: in the published corpus it often differs from the offsets' slice."""

    label: str
    start: int
    end: int
    eid: str = ""


@dataclass
class _Link:
    label: str
    arg0: str
    arg1: str


@dataclass
class _Record:
    text: str
    entity: dict[str, Any] = field(default_factory=dict)
    relation: dict[str, Any] = field(default_factory=dict)


def read_semeval(records: object, place: str, *, labels: bool = True) -> list[Paragraph]:
    """The paragraphs of a parsed corpus file. Without `labels`, only their text is read."""
    if not isinstance(records, dict) or not any(
        isinstance(r, dict) and "text" in r for r in records.values()
    ):
        raise SymlinkError(
            f"{place}: neither the JSON that `symlink annotate` writes nor a Symlink corpus file, "
            'which looks like {"id": {"text": "..."}}'
        )
    paragraphs = []
    problems: list[str] = []
    for name, record in records.items():
        if not labels and isinstance(record, dict):
            record = {"text": record.get("text")}
        try:
            paragraphs.append(_paragraph(name, record, f"{place}: {name}"))
        except SymlinkError as error:
            problems.append(str(error))
    refuse(problems)
    return paragraphs


def _paragraph(name: str, value: object, place: str) -> Paragraph:
    record = convert(value, _Record, place)
    spans = {key: convert(span, _Span, f"{place}: {key}") for key, span in record.entity.items()}
    links = {key: convert(link, _Link, f"{place}: {key}") for key, link in record.relation.items()}
    paragraph = Paragraph(
        name,
        record.text,
        formulas=find_formulas(record.text),
        entities=tuple(
            Entity(span.eid or key, span.label, span.start, span.end) for key, span in spans.items()
        ),
        relations=tuple(Relation(key, link.label, link.arg0, link.arg1) for key, link in links.items()),
    )
    refuse([f"{place}: {problem}" for problem in label_problems(paragraph)])
    return paragraph


def semeval_json(documents: Iterable[Document]) -> str:
    """One corpus file. Paragraphs from a corpus keep their ids; those of a paper become `name/id`."""
    records: dict[str, object] = {}
    for document in documents:
        for paragraph in document.paragraphs:
            name = f"{document.name}/{paragraph.id}" if paragraph.source_map.runs else paragraph.id
            if name in records:
                raise SymlinkError(f"two inputs have a paragraph {name}; give a folder as --output")
            records[name] = _record(name, paragraph)
    return dump_json(records, depth=3)


def _record(name: str, paragraph: Paragraph) -> dict[str, object]:
    text = paragraph.text
    entities = {
        e.id: {"eid": e.id, "label": e.label, "start": e.start, "end": e.end, "text": text[e.start : e.end]}
        for e in paragraph.entities
    }
    relations = {
        r.id: {"rid": r.id, "label": r.label, "arg0": r.arg0, "arg1": r.arg1} for r in paragraph.relations
    }
    return {"id": name, "text": text, "entity": entities, "relation": relations}
