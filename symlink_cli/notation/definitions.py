"""The places where a paper says what a symbol means, from the links in its paragraphs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from symlink_cli.document import COUNT, DESCRIBING_LABELS, Document, Entity, Paragraph
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.sentences import split_sentences
from symlink_cli.notation.coordination import own_phrase
from symlink_cli.notation.descriptions import (
    as_count,
    clean,
    is_concluded,
    is_counted,
    is_stated,
    mask_formulas,
    read_description,
    whole_words,
)
from symlink_cli.notation.phrases import has_plural_head, is_generic, names_a_group
from symlink_cli.notation.shapes import Shape, formula_at, shape_of, snap
from symlink_cli.sourcemap import Source

# A symbol in plain text: a letter, perhaps with a subscript.
_BARE_SYMBOL = re.compile(r"[^\W\d_](?:_\{?\w+\}?|[₀-₉ᵢⱼₖₙ]+)?")
# The letters that say how many before a plural; "$S_N$ methods" are not counted.
_COUNT_LETTERS = "JKLMNkmn"
_DEFINING_SIGN = re.compile(r"[\s&]*(?::=|\\(?:coloneq|equiv|triangleq))")
_EQUALS_FORMULA = re.compile(r"[\s&]*=[\s&]*[A-Za-z\\]")
_ASIDES = ("caption", "footnote", "table", "algorithm")
_LASTING_BLOCKS = ("def", "notation", "convention", "assum")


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
    # Whether it comes with a formula for the symbol, or stands in a numbered definition.
    is_formal: bool = False
    # Whether it is said of several symbols at once ("the coefficients $a$ and $b$"), or as a conclusion.
    is_passing: bool = False
    is_local: bool = False
    # The title of the outermost section or chapter.
    division: str = ""
    listed: bool = False
    # The rest is known only of listed symbols. A nomenclature is a list that is meant to be whole.
    in_nomenclature: bool = False
    unit: str = ""
    spelling: str = ""
    source: Source | None = None

    @property
    def is_vague(self) -> bool:
        """Whether it gives way to any description that is the symbol's own and specific."""
        return self.is_passing or is_generic(self.description) or names_a_group(self.description)


def is_local(paragraph: Paragraph) -> bool:
    """Whether what a paragraph defines lapses after it: in a theorem, a proof, a caption."""
    is_block = bool(paragraph.block) and not paragraph.block.lower().startswith(_LASTING_BLOCKS)
    return is_block or paragraph.kind in _ASIDES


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
    masked, sentences = mask_formulas(paragraph), sentence_spans(paragraph)
    starts = sorted({shape.start for _, shape in links})
    n_symbols = Counter(phrase for phrase, _ in {(relation.arg0, shape.key) for relation, shape in links})
    for relation, shape in links:
        formula = formula_at(paragraph, shape.start, shape.end)
        symbol = range(formula.start, formula.end) if formula else range(shape.start, shape.end)
        phrase = entities[relation.arg0]
        start, end = whole_words(masked, phrase.start, phrase.end, symbol)
        own = own_phrase(paragraph.text, masked, starts, shape.start, range(start, end))
        if own or relation.confidence == 1:
            # A span that a person marked is taken as it is.
            description = clean(own or paragraph.text[start:end])
        else:
            description = read_description(paragraph.text, masked, start, end, symbol)
        if relation.label == COUNT or (
            shape.key[0] in _COUNT_LETTERS and is_counted(masked, start, end, symbol)
        ):
            description = as_count(description) if _can_count(shape, description) else ""
        if start < end and description:
            has_sign = _DEFINING_SIGN.match(paragraph.text, shape.end) is not None
            has_formula = has_sign or _EQUALS_FORMULA.match(paragraph.text, shape.end) is not None
            is_shared = not own and n_symbols[relation.arg0] > (1 if has_plural_head(description) else 2)
            yield Definition(
                shape=shape,
                description=description,
                is_stated=has_sign or is_stated(masked, start, end, symbol),
                is_formal=has_formula or (bool(paragraph.block) and not is_local(paragraph)),
                is_passing=is_shared or is_concluded(masked, start),
                is_local=is_local(paragraph),
                division=next(iter(paragraph.headings), ""),
                # A sign of definition bears out an unsure link: it halves the doubt.
                confidence=(1 + relation.confidence) / 2 if has_sign else relation.confidence,
                paragraph=index,
                sentence=span_around(sentences, shape.start),
            )


def _can_count(shape: Shape, description: str) -> bool:
    """The symbol in "$\\delta$ functions" or "$C_l$ spectra" is a name, not a number."""
    is_letter = shape.key[0] in _COUNT_LETTERS or (len(shape.key) == 1 and shape.key.isascii())
    return is_letter or as_count(description) == description


def _shapes(paragraph: Paragraph, entity: Entity, is_plain: bool) -> list[Shape]:
    if formula_at(paragraph, entity.start, entity.end):
        return snap(paragraph, entity.start, entity.end)
    text = paragraph.text[entity.start : entity.end]
    if _BARE_SYMBOL.fullmatch(text) and (is_plain or not text.isascii()) and (nodes := parse_formula(text)):
        return [shape_of(nodes, text, entity.start)]
    return []
