"""Give every occurrence of a symbol to a meaning, or else to the undescribed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from symlink_cli.document import Document, Formula
from symlink_cli.latex.occurrences import Occurrence
from symlink_cli.latex.symbols import without_exponent, without_indices
from symlink_cli.notation.conventions import is_conventional
from symlink_cli.notation.entries import Use
from symlink_cli.notation.meanings import Meaning
from symlink_cli.notation.mentions import Indices, Mentions
from symlink_cli.notation.scopes import Resolver
from symlink_cli.notation.shapes import formula_at, has_suffix

_CAPITALS = re.compile("[A-Z]{3}")

Found = tuple[Use, Occurrence]


@dataclass(slots=True)
class Uses:
    """Uses in reading order. The undescribed are keyed by the head of their family."""

    described: dict[Meaning, list[Found]] = field(default_factory=lambda: defaultdict(list))
    undescribed: dict[str, list[Found]] = field(default_factory=lambda: defaultdict(list))


def assign_uses(
    document: Document, mentions: Iterable[Mentions], meanings: Sequence[Meaning], indices: Indices
) -> Uses:
    resolver = Resolver(document, meanings, indices.running)
    rows = _listed_formulas(document, meanings)
    defined_in = {(meaning, found.paragraph) for meaning in meanings for found in meaning.definitions}
    uses = Uses()

    @cache
    def head(symbol: str) -> str | None:
        name = without_exponent(symbol)
        is_quiet = is_conventional(symbol) or is_conventional(name) or name in indices.in_use
        return None if is_quiet else without_indices(name, indices.running)

    for index, formula, occurrences in mentions:
        if (index, formula) in rows:
            continue
        taken_to = 0
        for found in occurrences:
            if found.start < taken_to or found.role == "script":
                continue
            start, end = formula.body_start + found.start, formula.body_start + found.end
            if resolved := resolver.resolve(found.symbol, index, start, found.arguments):
                meaning, inherited = resolved
                if found.role != "index" or (meaning, index) in defined_in:
                    uses.described[meaning].append((Use(index, start, end, inherited), found))
                if found.role == "compound":
                    taken_to = found.end
            elif _is_unexplained(found) and not resolver.knows(found.symbol):
                name = head(found.symbol)
                if name and not has_suffix(document.paragraphs[index], formula):
                    uses.undescribed[name].append((Use(index, start, end), found))
    return uses


def _is_unexplained(found: Occurrence) -> bool:
    """A free symbol wants a description. So does a word in capitals, such as `LCOE`."""
    if found.role == "compound":
        return _CAPITALS.match(found.symbol) is not None
    return found.role == "free"


def _listed_formulas(document: Document, meanings: Sequence[Meaning]) -> set[tuple[int, Formula | None]]:
    """Where the authors' list names its symbols in the text: that is no use of them."""
    return {
        (row.paragraph, formula_at(document.paragraphs[row.paragraph], row.shape.start, row.shape.end))
        for meaning in meanings
        for row in meaning.definitions
        if row.listed and row.paragraph is not None
    }
