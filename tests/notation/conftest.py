import re
from dataclasses import replace

import pytest

from symlink_cli.document import COUNT, DIRECT, PRIMARY, SYMBOL, Entity, Relation
from symlink_cli.sources import read_paper_bytes

MARK = re.compile(r"(?P<open>[«‹])(?P<name>\d?)(?P<count>#?)(?:@(?P<confidence>\.\d+) )?(?P<text>.*?)[»›]")


def annotated(source):
    """A paper with links marked in its source: `‹$m$› is the «mass»`.

    In a paragraph, a `‹symbol›` is linked to each `«description»` that starts with the same digit, or none.
    A description may go on with `#` for a Count link, and `@.3 ` for a confidence.
    """
    document = read_paper_bytes(MARK.sub(r"\g<text>", source).encode(), "paper.tex")
    marks, removed = [], 0
    for mark in MARK.finditer(source):
        marks.append((mark.start() - removed, mark))
        removed += len(mark[0]) - len(mark["text"])
    return replace(document, paragraphs=tuple(link(paragraph, marks) for paragraph in document.paragraphs))


def link(paragraph, marks):
    sources = [paragraph.locate(at, at + 1).start for at in range(len(paragraph.text))]
    found = {}
    for start, mark in marks:
        inside = [at for at, source in enumerate(sources) if start <= source < start + len(mark["text"])]
        if inside:
            found[
                Entity(f"T{start}", SYMBOL if mark["open"] == "‹" else PRIMARY, inside[0], inside[-1] + 1)
            ] = mark
    relations = [
        Relation(
            f"R{a.id}{b.id}",
            COUNT if mark["count"] else DIRECT,
            a.id,
            b.id,
            float(mark["confidence"] or 0.95),
        )
        for a, mark in found.items()
        for b, other in found.items()
        if (a.label, b.label) == (PRIMARY, SYMBOL) and mark["name"] == other["name"]
    ]
    return replace(paragraph, entities=tuple(found), relations=tuple(relations))


@pytest.fixture
def paper():
    return annotated
