"""The places where a paper says what a symbol means, from the links in its paragraphs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from symlink_cli.document import COUNT, DESCRIBING_LABELS, Document, Entity, Paragraph
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.sentences import split_sentences
from symlink_cli.notation.coordination import own_phrase
from symlink_cli.notation.descriptions import (
    as_count,
    clean,
    completed,
    counts_what_follows,
    is_stated,
    mask_formulas,
    whole_words,
)
from symlink_cli.notation.shapes import Shape, formula_at, shape_of, snap
from symlink_cli.sourcemap import Source

# A symbol in plain text: a letter, perhaps with a subscript.
_BARE_SYMBOL = re.compile(r"[^\W\d_](?:_\{?\w+\}?|[₀-₉ᵢⱼₖₙ]+)?")
# The letters that say how many before a plural; "$S_N$ methods" are not counted.
_COUNT_LETTERS = "JKLMNkmn"


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    """One description of one symbol. `paragraph` is None for a row of a list that is not in the text."""

    shape: Shape
    description: str
    confidence: float
    paragraph: int | None
    sentence: tuple[int, int] = (0, 0)
    # Whether the sentence is there to define it, as "where $m$ is the mass" is and "a mass $m$" is not.
    is_stated: bool = False
    listed: bool = False
    # The rest is known only of listed symbols. A nomenclature is a list that is meant to be whole.
    in_nomenclature: bool = False
    unit: str = ""
    spelling: str = ""
    source: Source | None = None


def linked_definitions(document: Document) -> list[Definition]:
    """A definition for each link from a description to a symbol, however unsure, in reading order."""
    is_plain = not any(paragraph.formulas for paragraph in document.paragraphs)
    return [
        definition
        for index, paragraph in enumerate(document.paragraphs)
        if paragraph.relations
        for definition in sorted(
            _definitions(index, paragraph, is_plain), key=lambda found: found.shape.start
        )
    ]


def sentence_spans(paragraph: Paragraph) -> list[tuple[int, int]]:
    """The sentences of a paragraph, or the rows of a table."""
    if paragraph.kind == "table":
        rows = re.finditer(r"\\\\|(?P<row>(?=\S)(?:[^\\]|\\(?!\\))++)", mask_formulas(paragraph))
        return [row.span() for row in rows if row["row"]]
    return split_sentences(paragraph.text, paragraph.formulas)


def span_around(spans: list[tuple[int, int]], at: int) -> tuple[int, int]:
    return spans[max(0, bisect_right(spans, at, key=lambda span: span[0]) - 1)]


def _definitions(index: int, paragraph: Paragraph, is_plain: bool) -> Iterator[Definition]:
    entities = {entity.id: entity for entity in paragraph.entities}
    links = [
        (relation, shape)
        for relation in paragraph.relations
        if relation.label in DESCRIBING_LABELS
        for shape in _shapes(paragraph, entities[relation.arg1], is_plain)
    ]
    if not links:
        return
    text, masked, sentences = paragraph.text, mask_formulas(paragraph), sentence_spans(paragraph)
    starts = sorted({shape.start for _, shape in links})
    for relation, shape in links:
        formula = formula_at(paragraph, shape.start, shape.end)
        symbol = range(formula.start, formula.end) if formula else range(shape.start, shape.end)
        phrase = entities[relation.arg0]
        start, end = whole_words(masked, phrase.start, phrase.end, symbol)
        latex = own_phrase(text, masked, starts, shape.start, range(start, end))
        if latex is None:
            # A span that a person marked is taken as it is.
            latex = (
                text[start:end] if relation.confidence == 1 else completed(text, masked, start, end, symbol)
            )
        if start < end and (description := clean(latex)):
            is_count = relation.label == COUNT or (
                shape.key[0] in _COUNT_LETTERS and counts_what_follows(masked, start, end, symbol)
            )
            yield Definition(
                shape=shape,
                description=as_count(description) if is_count else description,
                is_stated=is_stated(masked, start, end, symbol),
                confidence=relation.confidence,
                paragraph=index,
                sentence=span_around(sentences, shape.start),
            )


def _shapes(paragraph: Paragraph, entity: Entity, is_plain: bool) -> list[Shape]:
    if formula_at(paragraph, entity.start, entity.end):
        return snap(paragraph, entity.start, entity.end)
    text = paragraph.text[entity.start : entity.end]
    if _BARE_SYMBOL.fullmatch(text) and (is_plain or not text.isascii()) and (nodes := parse_formula(text)):
        return [shape_of(nodes, text, entity.start)]
    return []
