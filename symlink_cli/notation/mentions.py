"""Every occurrence of a symbol in a paper."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symlink_cli.document import Document, Formula
from symlink_cli.latex.occurrences import Compounds, Occurrence, symbols_in
from symlink_cli.latex.symbols import USUAL_INDICES


class Mentions(NamedTuple):
    """The occurrences in one formula of the paragraph with this index. Their spans count from its body."""

    paragraph: int
    formula: Formula
    occurrences: list[Occurrence]


class Indices(NamedTuple):
    """What may stand for a number in a script, what sums run over, and what the paper uses either way."""

    running: frozenset[str]
    summed: frozenset[str]
    in_use: frozenset[str]


def find_mentions(document: Document, symbols: Iterable[str] = ()) -> Iterator[Mentions]:
    """The formulas in reading order. Those of `symbols` that have several parts are looked for too."""
    compounds = Compounds(symbols)
    seen: dict[str, list[Occurrence]] = {}
    for index, paragraph in enumerate(document.paragraphs):
        for formula in paragraph.formulas:
            body = paragraph.text[formula.body_start : formula.body_end]
            if body not in seen:
                seen[body] = symbols_in(body, compounds)
            yield Mentions(index, formula, seen[body])


def find_indices(mentions: Iterable[Mentions], counts: Iterable[str]) -> Indices:
    """`counts` are the symbols that say how many there are of something, and so end a run of indices."""
    summed: Counter[str] = Counter()
    in_scripts: set[str] = set()
    for found in mentions:
        summed.update({occurrence.symbol for occurrence in found.occurrences if occurrence.role == "index"})
        in_scripts.update(
            occurrence.symbol for occurrence in found.occurrences if occurrence.role == "script"
        )
    letters = USUAL_INDICES | {symbol for symbol, count in summed.items() if count > 1 and symbol.islower()}
    return Indices(
        running=letters | {symbol for symbol in counts if symbol[0].isupper()},
        summed=letters & {"i", "j", *summed},
        in_use=frozenset(filter(str.islower, letters & {*summed, *in_scripts})),
    )
