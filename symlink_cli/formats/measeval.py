"""The format of SemEval-2021 Task 8: for each `.txt` file, a `.tsv` file with a row for each span."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.files import read_text
from symlink_cli.formats.json_text import convert, load_json
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.measurements.records import (
    ENTITY,
    PROPERTY,
    QUALIFIED,
    QUALIFIER,
    QUANTITY,
    ROLES,
    Measurement,
    Phrase,
    Qualifier,
)

COLUMNS = ("docId", "annotSet", "annotType", "startOffset", "endOffset", "annotId", "text", "other")
RELATIONS = ("HasQuantity", "HasProperty", "Qualifies")


@dataclass(frozen=True, slots=True)
class Row:
    """A span in the annotation set of one quantity. `relations` gives the id of each one's target."""

    group: str
    kind: str
    id: str
    phrase: Phrase
    unit: str | None = None
    modifiers: tuple[str, ...] = ()
    relations: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Labelled:
    paragraph: Paragraph
    rows: tuple[Row, ...]


def is_measeval(path: Path) -> bool:
    """Whether a file or folder holds labels in this format, and not just a `.tsv` file beside others."""
    return bool(_files(path, ".tsv")) and not any(file.suffix in (".json", ".ann") for file in path.glob("*"))


def read_rows(path: Path) -> dict[str, list[Row]]:
    """The rows of a `.tsv` file, or of those in a folder or its `tsv/`, by the stem of the file."""
    if not (files := _files(path, ".tsv")):
        raise SymlinkError(
            f"{path} holds no MeasEval .tsv file" if path.exists() else f"no such folder: {path}"
        )
    return {file.stem: _read_file(file) for file in files}


def read_measeval(path: Path) -> list[Labelled]:
    """Each text with its rows. A text without a `.tsv` file has no quantity."""
    rows = read_rows(path)
    texts = {file.stem: file for file in _text_files(path) if path.is_dir() or file.stem in rows}
    if missing := rows.keys() - texts.keys():
        raise SymlinkError(f"{path}: no {min(missing)}.txt beside the labels, or in text/ or txt/")
    return [_labelled(file, rows.get(name, [])) for name, file in sorted(texts.items())]


def text_names(path: Path) -> set[str]:
    return {file.stem for file in _text_files(path)}


def rows_of(measurements: Iterable[Measurement]) -> list[Row]:
    rows = []
    for group, measurement in enumerate(measurements, start=1):
        phrases, links = measurement.phrases(), measurement.links()
        ids = [f"T{index + 1}-{group}" for index in range(len(phrases))]
        rows.append(Row(str(group), QUANTITY, ids[0], phrases[0][1], measurement.unit, measurement.modifiers))
        for index, (kind, phrase) in enumerate(phrases[1:], start=1):
            relations = {name: ids[target] for name, source, target in links if source == index}
            rows.append(Row(str(group), kind, ids[index], phrase, relations=relations))
    return rows


def measurements_of(rows: Sequence[Row]) -> list[Measurement]:
    """A measurement for each quantity, with the first entity and property of its set."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    return [_measurement(row, groups[row.group]) for row in rows if row.kind == QUANTITY]


def tsv(name: str, rows: Iterable[Row]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        other = {"mods": list(row.modifiers), "unit": row.unit, **row.relations}
        other = {key: value for key, value in other.items() if value}
        start, end, text = row.phrase
        text = "".join(" " if character.isspace() else character for character in text)
        extra = json.dumps(other, ensure_ascii=False) if other else ""
        writer.writerow([name, row.group, row.kind, start, end, row.id, text, extra])
    return table.getvalue()


def _text_files(labels: Path) -> list[Path]:
    folder = labels if labels.is_dir() else labels.parent
    return _files(folder, ".txt") or _files(folder.parent if folder.name == "tsv" else folder, ".txt")


def _files(path: Path, suffix: str) -> list[Path]:
    if not path.is_dir():
        return [path] if path.suffix == suffix and path.exists() else []
    folders = [path / name for name in (("tsv",) if suffix == ".tsv" else ("text", "txt"))]
    folder = next((folder for folder in folders if folder.is_dir()), path)
    return sorted(file for file in folder.glob(f"*{suffix}") if not file.name.startswith("."))


def _read_file(path: Path) -> list[Row]:
    reader = csv.DictReader(io.StringIO(read_text(path), newline=None), delimiter="\t", restval="")
    try:
        if missing := [name for name in COLUMNS[1:-1] if name not in (reader.fieldnames or COLUMNS)]:
            raise SymlinkError(f"{path}:1: the header lacks the column {missing[0]}")
        return [_row(cells, f"{path}:{reader.line_num}") for cells in reader]
    except csv.Error as error:
        raise SymlinkError(f"{path}:{reader.line_num}: {error}") from error


def _row(cells: dict[str, str], place: str) -> Row:
    if cells["annotType"] not in (QUANTITY, *ROLES):
        raise SymlinkError(f"{place}: annotType must be one of {', '.join((QUANTITY, *ROLES))}")
    try:
        phrase = Phrase(int(cells["startOffset"]), int(cells["endOffset"]), cells["text"])
    except ValueError:
        raise SymlinkError(f"{place}: startOffset and endOffset must be whole numbers") from None
    if not 0 <= phrase.start < phrase.end or len(phrase.text) != phrase.end - phrase.start:
        raise SymlinkError(f"{place}: the text is not as long as the span {phrase.start} to {phrase.end}")
    other = convert(load_json(cells.get("other", "").strip() or "{}", place), dict[str, object], place)
    return Row(
        cells["annotSet"],
        cells["annotType"],
        cells["annotId"],
        phrase,
        convert(other.get("unit", ""), str, f"{place}: unit") or None,
        convert(other.get("mods", ()), tuple[str, ...], f"{place}: mods"),
        {name: convert(other[name], str, f"{place}: {name}") for name in RELATIONS if name in other},
    )


def _labelled(path: Path, rows: Sequence[Row]) -> Labelled:
    text = read_text(path)
    if any(text[row.phrase.start : row.phrase.end].split() != row.phrase.text.split() for row in rows):
        # Carriage returns that Git or an editor added later were never counted.
        text = text.replace("\r\n", "\n")
    for row in rows:
        start, end, given = row.phrase
        if text[start:end].split() != given.split():
            raise SymlinkError(
                f"{path}: {row.id} is labelled as {given!r}, but the text has {text[start:end]!r}"
            )
    return Labelled(Paragraph(path.stem, text, formulas=find_formulas(text)), tuple(rows))


def _measurement(quantity: Row, group: Sequence[Row]) -> Measurement:
    first = {row.kind: row.phrase for row in reversed(group)}
    kinds = {row.id: row.kind for row in group if row.kind in QUALIFIED}
    return Measurement(
        quantity=quantity.phrase,
        unit=quantity.unit,
        modifiers=quantity.modifiers,
        entity=first.get(ENTITY),
        property=first.get(PROPERTY),
        qualifiers=tuple(
            Qualifier(row.phrase, kinds.get(row.relations.get("Qualifies", ""), QUANTITY))
            for row in group
            if row.kind == QUALIFIER
        ),
    )
