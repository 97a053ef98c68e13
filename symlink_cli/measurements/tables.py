"""The quantities in a table, which its layout explains without a model."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symlink_cli.document import Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.measurements.amounts import Amount, find_amounts
from symlink_cli.measurements.records import Measurement, Phrase
from symlink_cli.measurements.rendering import DECLARED, ITALIC, UPRIGHT, Rendering, render
from symlink_cli.measurements.units import unit_end

_CUT = re.compile(r"\\\\|\\.|&")
_NOTE = re.compile(r"[\s*†‡∼≈<>≤≥]*(?:\^\w)?\s*")
_UNIT_PLACE = re.compile(r"[(\[] ?(?:in )?|(?: /|,| in) ")
_SCALED = re.compile(r"10[⁻⁰¹²³⁴-⁹^]|×|\b(?:thousand|million|billion|log)", re.IGNORECASE)
# A cell that reads as a unit, but is more likely a title.
_TITLE = re.compile(r"[A-Z](?:[a-z]{3,}.*|ay|it)?|min|year|day")
_UNIT_TITLE = re.compile(r"\W*units?\W*", re.IGNORECASE)
_NO_VALUES = re.compile(
    r"\W*(?:$|no\b|nr\b|#|ref|source|year|index|id\b|eq|sec|page|note|step|case)", re.IGNORECASE
)
_MAX_TITLE = 200


@dataclass(frozen=True, slots=True)
class _Cell:
    """`number` is set if the cell is one amount and no more; `unit` if it gives a unit to other cells."""

    rendering: Rendering
    amounts: Sequence[Amount]
    number: Amount | None
    title: Phrase | None
    unit: str


def table_measurements(paragraph: Paragraph) -> list[Measurement]:
    """Cells with a unit of their own, or one from their column's header, a column of units or their row."""
    measurements: list[Measurement] = []
    headers: list[list[_Cell]] = []
    in_body = False
    above: list[_Cell] = []
    for spans in table_cells(paragraph):
        row = [_cell(render(paragraph.text, paragraph.formulas, *span)) for span in spans]
        if in_body and len(row) == len(above) and not row[0].rendering.text:
            # A label that spans rows stands in the first of them.
            row[0] = replace(above[0], amounts=(), number=None)
        above = row
        has_numbers = any(cell.number for cell in row)
        if not has_numbers and in_body and any(cell.unit and cell.title for cell in row[1:]):
            headers, in_body = [], False
        # A header with more or fewer cells than the row spans columns, and which ones is not known.
        measurements += _row_measurements(row, [header for header in headers[:3] if len(header) == len(row)])
        if not in_body and not has_numbers:
            headers.append(row)
        in_body = in_body or has_numbers
    return measurements


def table_cells(paragraph: Paragraph) -> Iterator[list[tuple[int, int]]]:
    """The spans of each row's cells."""
    row, start = [], 0
    for cut in _CUT.finditer(paragraph.text):
        if cut[0] in ("&", "\\\\") and not formulas_touching(paragraph.formulas, *cut.span()):
            row.append((start, cut.start()))
            start = cut.end()
            if cut[0] != "&":
                yield row
                row = []
    yield [*row, (start, len(paragraph.text))]


def _row_measurements(row: Sequence[_Cell], headers: Sequence[Sequence[_Cell]]) -> Iterator[Measurement]:
    titles = [next((h[at].title for h in headers if h[at].title), None) for at in range(len(row))]
    names = [title.text if title else "" for title in titles]
    row_unit = next((c.unit for c, name in zip(row, names, strict=True) if _UNIT_TITLE.fullmatch(name)), "")
    label = None if row[0].number else row[0].title
    sentence = " | ".join(cell.rendering.text.strip() for cell in row)
    for at, cell in enumerate(row):
        column_unit = "" if row_unit else next((h[at].unit for h in reversed(headers) if h[at].unit), "")
        is_value = not (names[at] and _NO_VALUES.match(names[at]))
        given = column_unit or (is_value and (row_unit or (label and row[0].unit))) or ""
        by_row = bool(given and not column_unit)
        for amount in [cell.number] if cell.number else cell.amounts:
            if unit := amount.unit or (given if cell.number else ""):
                yield Measurement(
                    quantity=cell.rendering.phrase(amount.start, amount.end),
                    unit=unit,
                    modifiers=amount.modifiers(),
                    entity=(titles[at] if by_row else label) if at else None,
                    property=label if by_row else titles[at],
                    magnitude=amount.magnitude(),
                    sentence=sentence[: 2 * _MAX_TITLE],
                )


def _cell(rendering: Rendering) -> _Cell:
    text = rendering.text.rstrip()
    amounts = find_amounts(rendering, years=True)
    if amounts and _NOTE.fullmatch(text, 0, amounts[0].start) and _NOTE.fullmatch(text, amounts[0].end):
        return _Cell(rendering, amounts, amounts[0], None, "")
    end, unit = _title_and_unit(text, rendering.fonts) if len(text) <= _MAX_TITLE else (0, "")
    end = len(text[:end].rstrip())
    # `(10³ kg)` scales a column.
    amounts = [a for a in amounts if not re.match(r"[(\[]10[⁻⁰¹²³⁴-⁹]", text[max(0, a.start - 1) : a.end])]
    return _Cell(rendering, amounts, None, rendering.phrase(0, end) if end else None, unit)


def _title_and_unit(text: str, fonts: str) -> tuple[int, str]:
    """Where the title ends, and the unit after it: `Mass (kg)`, `Mass / kg`, `Mass in kg` or just `kg`."""
    if (
        text
        and unit_end(text, fonts, 0) == len(text)
        and (fonts[0] == DECLARED or not _TITLE.fullmatch(text))
    ):
        return 0, text
    for place in _UNIT_PLACE.finditer(text):
        cut, start = place.span()
        bracketed = place[0][0] in "([" and text[-1] in ")]"
        if place[0][0] == "(" and fonts[cut] == ITALIC and text[:cut][-1:].strip():
            # An argument, as in `f(s)`.
            continue
        inner = text[:-1].rstrip() if bracketed else text
        # Between square brackets even an italic letter is a unit.
        read_as = fonts.replace(ITALIC, UPRIGHT) if place[0][0] == "[" else fonts
        if start < len(inner) == unit_end(inner, read_as, start) and not _SCALED.search(text, 0, cut):
            return cut, inner[start:].strip()
    return len(text), ""
