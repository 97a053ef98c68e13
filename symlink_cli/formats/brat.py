"""The standoff format of the brat annotation tool: a `.txt` and an `.ann` file for each paper.

A blank line parts paragraphs. Offsets count from the start of the text file.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from symlink_cli.document import Entity, Paragraph, Relation
from symlink_cli.formats.files import read_text
from symlink_cli.formats.validation import label_problems, refuse
from symlink_cli.latex.delimiters import find_formulas

CONFIGURATION = """\
[entities]
SYMBOL
PRIMARY
ORDERED

[relations]
Direct\tArg1:PRIMARY|ORDERED, Arg2:SYMBOL
Count\tArg1:PRIMARY|ORDERED, Arg2:SYMBOL
Corefer-Symbol\tArg1:SYMBOL, Arg2:SYMBOL
Corefer-Description\tArg1:PRIMARY|ORDERED, Arg2:PRIMARY|ORDERED
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""

# Line ends other than LF, and any LF that would make a blank line. Each becomes a space, so offsets hold.
_FALSE_BREAK = re.compile(r"[\r\v\f\x1c-\x1e\x85\u2028\u2029\ufeff]|\A\n|\n(?=\n|\Z)")
_FRAGMENT = re.compile(r"\S(?:[^\n\t]*\S)?")
_PARAGRAPH_BREAK = re.compile(r"(?:\r?\n){2,}|\r?\n\Z")
_ENTITY = re.compile(r"(T\S+)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\t(.*))?")
_RELATION = re.compile(r"(R\S+)\t(\S+) \w+:(\S+) \w+:(\S+)\s*")
# Notes, attributes and normalisations, which say nothing about spans or links.
_REMARKS = ("#", "A", "M", "N")


def standoff(paragraphs: Sequence[Paragraph]) -> tuple[str, str]:
    """The contents of the `.txt` and of the `.ann` file."""
    texts = [_FALSE_BREAK.sub(" ", paragraph.text) for paragraph in paragraphs]
    whole = "\n\n".join(texts) + "\n"
    spans: list[str] = []
    links: list[str] = []
    for paragraph, offset in zip(
        paragraphs, accumulate((len(t) + 2 for t in texts), initial=0), strict=False
    ):
        ids = {}
        for entity in paragraph.entities:
            if pieces := list(_FRAGMENT.finditer(whole, offset + entity.start, offset + entity.end)):
                ids[entity.id] = f"T{len(spans) + 1}"
                places = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
                spans.append(f"{ids[entity.id]}\t{entity.label} {places}\t{' '.join(p[0] for p in pieces)}\n")
        for link in paragraph.relations:
            if link.arg0 in ids and link.arg1 in ids:
                links.append(f"R{len(links) + 1}\t{link.label} Arg1:{ids[link.arg0]} Arg2:{ids[link.arg1]}\n")
    return whole, "".join(spans + links)


def read_brat(path: Path) -> list[Paragraph]:
    """The paragraphs of one `.ann` file and the `.txt` beside it, with ids `stem/1`, `stem/2` and so on."""
    text = read_text(path.with_suffix(".txt"))
    lines = read_text(path).replace("\r\n", "\n").split("\n")
    whole, problems = _parse(text, lines)
    if problems and "\r\n" in text:
        # brat counts carriage returns, but those that Git or an editor added later were never counted.
        whole, problems = min(
            (whole, problems), _parse(text.replace("\r\n", "\n"), lines), key=lambda r: len(r[1])
        )
    refuse([f"{path}: {problem}" for problem in problems])
    return list(_split(whole, path.stem))


def _parse(text: str, lines: Sequence[str]) -> tuple[Paragraph, list[str]]:
    entities, relations, problems = [], [], []
    for number, line in enumerate(lines, start=1):
        if match := _ENTITY.fullmatch(line):
            name, label, places, mention = match.groups()
            pieces = [tuple(map(int, piece.split())) for piece in places.split(";")]
            entities.append(Entity(name, label, min(pieces)[0], max(end for _, end in pieces)))
            found = " ".join(text[start:end] for start, end in pieces)
            if mention is not None and mention.split() != found.split():
                problems.append(f"{name}: its text is {mention!r}, but the .txt file has {found!r} there")
        elif match := _RELATION.fullmatch(line):
            relations.append(Relation(match[1], match[2], match[3], match[4]))
        elif line.strip() and not line.startswith(_REMARKS):
            problems.append(f"line {number}: not an entity or a relation: {line[:60]!r}")
    whole = Paragraph("", text, entities=tuple(entities), relations=tuple(relations))
    return whole, [*problems, *label_problems(whole)]


def _split(whole: Paragraph, stem: str) -> Iterator[Paragraph]:
    bounds = _paragraph_bounds(whole)
    starts = [start for start, _ in bounds]
    entities: list[list[Entity]] = [[] for _ in bounds]
    relations: list[list[Relation]] = [[] for _ in bounds]
    home = {}
    for entity in whole.entities:
        home[entity.id] = index = bisect_right(starts, entity.start) - 1
        entities[index].append(
            replace(entity, start=entity.start - starts[index], end=entity.end - starts[index])
        )
    for relation in whole.relations:
        relations[home[relation.arg0]].append(relation)
    for index, (start, end) in enumerate(bounds):
        if text := whole.text[start:end]:
            yield Paragraph(
                f"{stem}/{index + 1}",
                text,
                formulas=find_formulas(text),
                entities=tuple(entities[index]),
                relations=tuple(relations[index]),
            )


def _paragraph_bounds(whole: Paragraph) -> list[tuple[int, int]]:
    """Cut at every blank line that no span or link crosses."""
    spans = {entity.id: (entity.start, entity.end) for entity in whole.entities}
    ends = [(*spans[relation.arg0], *spans[relation.arg1]) for relation in whole.relations]
    held = sorted([*spans.values(), *((min(four), max(four)) for four in ends)], reverse=True)
    bounds = []
    start = reach = 0
    for gap in _PARAGRAPH_BREAK.finditer(whole.text):
        while held and held[-1][0] < gap.end():
            reach = max(reach, held.pop()[1])
        if reach <= gap.start():
            bounds.append((start, gap.start()))
            start = gap.end()
    return [*bounds, (start, len(whole.text))]
