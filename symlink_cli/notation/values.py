"""The value and unit that a paper gives a symbol, read by form alone: no model runs."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from symlink_cli.document import Document, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.notation.entries import Entry, Use

if TYPE_CHECKING:
    from symlink_cli.measurements.records import Measurement

# A cheap test on the LaTeX after a symbol, so that most uses cost nothing more.
_MAY_FOLLOW = re.compile(
    r"(?:[\s$~}&]|\\[,;! )(])*+(?:(?:=|≈|\\approx|\\simeq|\\equiv)|\)? ?(?:is|was|of) )[^=\d]{0,40}\d"
)
_JOINT = re.compile(r" ?(?P<relation>[=≈≃≡]) ?|\)? (?:is|was|of) (?:(?:set|equal|fixed) (?:to|at) |about )?")
_ALONE = re.compile(r"(?:^|[,;(]|[^\W\d]{2} |[=≈])\s*$")
_CELL_END = re.compile(r"(?:\$|\\\)) ?&")
_REACH = 200


class _Value(NamedTuple):
    value: str
    unit: str


def with_values(entries: Iterable[Entry], document: Document) -> tuple[Entry, ...]:
    """Each gets a value if the paper gives its symbol just one, and a unit if all its values share one."""

    @cache
    def cells(index: int) -> list[Measurement]:
        from symlink_cli.measurements.tables import table_measurements

        return table_measurements(document.paragraphs[index])

    def values_at(use: Use) -> set[_Value]:
        paragraph = document.paragraphs[use.paragraph]
        if _MAY_FOLLOW.match(paragraph.text, use.end) and (stated := set(_stated(paragraph, use))):
            return stated
        if paragraph.kind == "table" and (row := _row_of(paragraph, use)):
            first, last = (
                bisect_left(cells(use.paragraph), at, key=lambda m: m.quantity.start) for at in row
            )
            return {_cell_value(cell) for cell in cells(use.paragraph)[first:last]}
        return set()

    return tuple(_with_value(entry, values_at) for entry in entries)


def _with_value(entry: Entry, values_at: Callable[[Use], set[_Value]]) -> Entry:
    defined = values_at(entry.definition) if entry.definition else set()
    values = defined | {value for use in entry.uses if not use.inherited for value in values_at(use)}
    units = {unit for _, unit in values}
    # Away from the definition, a bare number or a zero mostly picks a case, as in "n = 2" or "t = 0 s".
    if len(values) == 1 and (defined or all(unit and value != "0" for value, unit in values)):
        value, unit = values.pop()
        return replace(entry, value=_escaped(value), unit=_escaped(unit) or entry.unit)
    if len(units) == 1 and not entry.unit:
        return replace(entry, unit=_escaped(units.pop()) or None)
    return entry


def _escaped(text: str) -> str:
    return text.replace("$", "\\$")


def _cell_value(cell: Measurement) -> _Value:
    return _Value(cell.quantity.text.removesuffix(cell.unit or "").strip(), cell.unit or "")


def _stated(paragraph: Paragraph, use: Use) -> Iterator[_Value]:
    """As in `$T = 300$ K`, or with a unit in `$T$ is 300 K`."""
    from symlink_cli.measurements.amounts import find_amounts
    from symlink_cli.measurements.rendering import render

    for formula in formulas_touching(paragraph.formulas, use.start, use.end):
        ahead = formulas_touching(paragraph.formulas, formula.start, formula.end + _REACH)
        stop = min(len(paragraph.text), max(formula.end + _REACH, ahead[-1].end))
        rendering = render(paragraph.text, paragraph.formulas, formula.start, stop)
        start, end = rendering.span(use.start, use.end)
        joint = _JOINT.match(rendering.text, end)
        if not joint or not _ALONE.search(rendering.text[:start]):
            continue
        for amount in find_amounts(rendering):
            is_plain = joint["relation"] and len(amount.numbers) == 1
            if amount.start == joint.end() and (amount.unit or is_plain):
                yield _Value(rendering.text[amount.start : amount.numbers_end], amount.unit)


def _row_of(paragraph: Paragraph, use: Use) -> tuple[int, int] | None:
    """The rest of a table's row, if the symbol ends its cell and the row is not the first."""
    text = paragraph.text
    alone = text[max(0, use.start - 2) : use.start].endswith(("$", "\\(")) and _CELL_END.match(text, use.end)
    if not alone or text.rfind("\\\\", 0, use.start) < 0:
        return None
    end = text.find("\\\\", use.end)
    return use.end, len(text) if end < 0 else end
