"""What the notation stage yields: a glossary's entries and a check's findings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from symlink_cli.document import Macro
from symlink_cli.sourcemap import Source


class Use(NamedTuple):
    """An occurrence of a symbol: a span of the paragraph with that index in the document.

    It is `inherited` when it takes its meaning from its family (`Y_k` from `Y_i`), not its exact form.
    """

    paragraph: int
    start: int
    end: int
    inherited: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One meaning of a symbol.

    `symbol` has macros expanded and no `$`; `spellings` are as typed, commonest first. `description` and
    `sentence` are plain Unicode text, except that mathematics in them stays LaTeX between `$` signs and
    a literal dollar is written `\\$`. `file` and `line` are where the symbol stands in its definition.
    """

    symbol: str
    spellings: tuple[str, ...]
    description: str
    confidence: float
    file: str | None
    line: int | None
    section: str
    sentence: str
    origin: Literal["text", "authors"] = "text"
    formula: str | None = None
    equation: str | None = None
    value: str | None = None
    unit: str | None = None
    first_use: Source | None = None
    definition: Use | None = None
    uses: tuple[Use, ...] = ()
    # Titles from the outermost division down to `section`.
    headings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Undescribed:
    """A symbol that the paper uses and does not describe; `file` and `line` are its first use."""

    symbol: str
    spellings: tuple[str, ...]
    file: str | None
    line: int | None
    section: str
    uses: tuple[Use, ...] = ()
    headings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Glossary:
    entries: tuple[Entry, ...]
    undescribed: tuple[Undescribed, ...] = ()
    title: str = ""
    warnings: tuple[str, ...] = ()
    # The paper's macros, which the spellings use.
    macros: tuple[Macro, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    symbol: str
    file: str | None
    line: int | None
    message: str
