"""Sort and filter a glossary."""

from __future__ import annotations

import math
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeVar

from symlink_cli.errors import SymlinkError
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.readable import plain_text, readable, readable_math
from symlink_cli.latex.symbols import base_letter, canonical, family, without_indices, write_row
from symlink_cli.notation.entries import Entry, Glossary, Undescribed
from symlink_cli.notation.shapes import without_arguments

Sort = Literal["first-use", "frequency", "alphabet"]
Row = TypeVar("Row", Entry, Undescribed)


def select(
    glossary: Glossary,
    *,
    sort: Sort = "first-use",
    section: str | None = None,
    min_confidence: float | None = None,
    symbol: str | None = None,
) -> Glossary:
    """Some rows, in order. The meanings of a symbol stay together, the likeliest first.

    `section` is part of a title, in any case. `symbol` is LaTeX, Unicode or one of the paper's macros;
    where it has no row of its own, its family's rows are given.
    """
    if sort not in ("first-use", "frequency", "alphabet"):
        raise SymlinkError(f"cannot sort by {sort!r}: choose first-use, frequency or alphabet")
    entries, undescribed = list(glossary.entries), list(glossary.undescribed)
    if symbol is not None:
        entries, undescribed = _look_up(entries, undescribed, symbol.strip().strip("$"))
    if min_confidence is not None:
        entries = [entry for entry in entries if entry.confidence >= min_confidence]
    if section is not None:
        entries, undescribed = _in_section(entries, section), _in_section(undescribed, section)
    return replace(glossary, entries=_sorted(entries, sort), undescribed=_sorted(undescribed, sort))


def symbol_key(latex: str) -> str:
    """The canonical form of a symbol without its arguments."""
    nodes = parse_formula(latex)
    return write_row(without_arguments(nodes)) if nodes else ""


def _look_up(
    entries: list[Entry], undescribed: list[Undescribed], symbol: str
) -> tuple[list[Entry], list[Undescribed]]:
    key = symbol_key(symbol)
    tests = (
        lambda row: symbol_key(row.symbol) == key or canonical(symbol) in map(canonical, row.spellings[:1]),
        lambda row: key in map(symbol_key, row.spellings),
        lambda row: family(symbol_key(row.symbol)) == family(key),
        lambda row: symbol_key(row.symbol) == without_indices(key),
        lambda row: without_indices(symbol_key(row.symbol)) == key,
        lambda row: _plain(symbol_key(row.symbol)) in (_plain(key), _plain("\\" + symbol)),
    )
    for test in tests:
        found = list(filter(test, entries)), list(filter(test, undescribed))
        if any(found):
            return found
    return [], []


def _plain(latex: str) -> str:
    """Unicode with the variants of a letter made one: `ϵ` and `ε`, `𝐯` and `v`."""
    return unicodedata.normalize("NFKC", readable_math(latex))


def _in_section(rows: list[Row], section: str) -> list[Row]:
    wanted = section.casefold()
    return [row for row in rows if wanted in _titles(row)]


def _titles(row: Entry | Undescribed) -> str:
    return "\n".join(readable(plain_text(title)) for title in (row.section, *row.headings)).casefold()


def _sorted(rows: Sequence[Row], sort: Sort) -> tuple[Row, ...]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[symbol_key(row.symbol)].append(row)
    if sort == "alphabet":
        keys = sorted(groups, key=_alphabetical)
    elif sort == "frequency":
        keys = sorted(groups, key=lambda key: -sum(len(row.uses) for row in groups[key]))
    else:
        keys = sorted(groups, key=lambda key: min(_first_use(row) for row in groups[key]))
    return tuple(row for key in keys for row in groups[key])


def _first_use(row: Entry | Undescribed) -> tuple[float, int]:
    return (row.uses[0].paragraph, row.uses[0].start) if row.uses else (math.inf, 0)


def _alphabetical(key: str) -> tuple[int, str, bool, int, str]:
    """Latin, then Greek, then signs; a capital before its small letter, and a plain letter first."""
    letters = "".join(filter(str.isalpha, _plain(base_letter(key) or key)))
    script = 2 if not letters else 1 if "GREEK" in unicodedata.name(letters[0], "") else 0
    return script, letters.casefold(), letters.islower(), key != base_letter(key), _plain(key)
