"""A paper as the stages pass it on: paragraphs, their mathematics and their annotations.

Offsets count code points and exclude the end. Lines start at 1. Files are relative to the paper's root.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from symlink_cli.sourcemap import Source, SourceMap

SYMBOL = "SYMBOL"
PRIMARY = "PRIMARY"
ORDERED = "ORDERED"
ENTITY_LABELS = (SYMBOL, PRIMARY, ORDERED)

DIRECT = "Direct"
COUNT = "Count"
COREFER_SYMBOL = "Corefer-Symbol"
COREFER_DESCRIPTION = "Corefer-Description"
RELATION_LABELS = (DIRECT, COUNT, COREFER_SYMBOL, COREFER_DESCRIPTION)
DESCRIBING_LABELS = (DIRECT, COUNT)

ParagraphKind = Literal["prose", "heading", "caption", "footnote", "item", "table", "algorithm"]


@dataclass(frozen=True, slots=True)
class Entity:
    """A mention of a symbol or of a description, as a span of its paragraph's text."""

    id: str
    label: str
    start: int
    end: int
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Relation:
    """A link between two entity ids. `Direct` and `Count` run from the description to the symbol."""

    id: str
    label: str
    arg0: str
    arg1: str
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Formula:
    """Mathematics in a paragraph: `start:end` with its delimiters, `body_start:body_end` without."""

    start: int
    end: int
    body_start: int
    body_end: int
    display: bool = False
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A run of text with the paper's macros expanded. `section` is the title of the nearest heading."""

    id: str
    text: str
    section: str = ""
    kind: ParagraphKind = "prose"
    formulas: tuple[Formula, ...] = ()
    source_map: SourceMap = field(default_factory=SourceMap)
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    # Titles from the outermost division down to `section`, which is the last of them.
    headings: tuple[str, ...] = ()
    # The innermost theorem-like environment or proof and its serial number, such as "lemma:12".
    block: str = ""
    # The `\label`s outside formulas: those of its heading, theorem, item or caption.
    labels: tuple[str, ...] = ()

    def locate(self, start: int, end: int) -> Source | None:
        """Where a span of the text stands in the source; None for text that came from no file."""
        return self.source_map.locate(start, end)

    def spelling(self, start: int, end: int) -> str:
        """A span of the text as the author typed it, with macros unexpanded."""
        return self.source_map.spelling(self.text, start, end)


@dataclass(frozen=True, slots=True)
class Macro:
    """A command that the paper defines. `name` has no backslash."""

    name: str
    n_arguments: int
    body: str
    source: Source | None = None


@dataclass(frozen=True, slots=True)
class ListedSymbol:
    """A row of the authors' own list. `symbol` has macros expanded and no `$`; `spelling` is as typed."""

    symbol: str
    spelling: str
    description: str
    origin: Literal["nomenclature", "glossaries", "table"]
    source: Source | None = None
    unit: str = ""


@dataclass(frozen=True, slots=True)
class Ignore:
    """A `% symlink: ignore` comment, with the words that follow it."""

    file: str
    line: int
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    """One paper. `name` is the stem of its input, and names the files written for it."""

    name: str
    paragraphs: tuple[Paragraph, ...]
    title: str = ""
    macros: tuple[Macro, ...] = ()
    listed: tuple[ListedSymbol, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    warnings: tuple[str, ...] = ()
    # Whether a model or a person has marked entities and relations, so that no model need run.
    annotated: bool = False
    # Every file that was read, packages and empty includes too.
    files: tuple[str, ...] = ()
