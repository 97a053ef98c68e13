"""The authors' own lists of symbols: nomenclature commands, notation tables and typed lists."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symlink_cli.document import Document, ListedSymbol, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.readable import plain_text, readable
from symlink_cli.notation.coordination import share_out
from symlink_cli.notation.definitions import Definition, sentence_spans
from symlink_cli.notation.descriptions import mask_formulas
from symlink_cli.notation.legends import legends_in
from symlink_cli.notation.phrases import content_words
from symlink_cli.notation.shapes import Shape, is_symbol, shape_of, split_parts

Span = tuple[int, int]

_LIST_TITLE = re.compile(
    r"nomenclature|glossary|(?:list|index|table) of (?:\w+ )?(?:symbols|notation)|^symbols$", re.I
)
_NOTATION_TITLE = re.compile(rf"notation|{_LIST_TITLE.pattern}", re.I)
_MEANING_HEADER = re.compile(r"description|meaning|definition|interpretation|explanation", re.I)
_NAME_HEADER = re.compile(r"name|quantity|parameter|variable|property", re.I)
_SYMBOL_HEADER = re.compile(r"symbol|notation", re.I)
_UNIT_HEADER = re.compile(r"\bunits?\b", re.I)
# These read text in which each formula is masked as a run of `$`.
_SYMBOLS = re.compile(r"\$++(?:(?:,| or| and) \$++)*+")
_DASH = re.compile(r" ?(?:--+|[–—:]|- )\s*")
_PAGE = re.compile(r",? (?:see )?(?:pp?\.|page)[~ ]?\\pageref\{[^{}]*\}")
_ARTICLE = re.compile(r"^(?:[Tt]he|[Aa]n?) (?=[\w$])(?!priori|posteriori)")
_COMPARISON = re.compile(r"[<>]|\\[lg]eq?\b")
_FEWEST_ROWS = 3
_FEWEST_RUN_IN_ROWS = 8


class _Row(NamedTuple):
    symbols: Span
    description: Span
    whole: Span
    unit: Span = (0, 0)


def listed_definitions(document: Document) -> list[Definition]:
    """The rows of all lists, without repeats."""
    rows = [row for listed in document.listed for row in _declared(listed)]
    for index, paragraph in enumerate(document.paragraphs):
        if paragraph.formulas:
            rows += [*_typed(index, paragraph), *_displayed(index, paragraph)]
    unique: dict[tuple[str, str, str], Definition] = {}
    for row in rows:
        unique.setdefault((row.shape.key, row.shape.arguments, row.description.casefold()), row)
    return list(unique.values())


def _declared(listed: ListedSymbol) -> Iterator[Definition]:
    shapes = _shapes(listed.symbol, 0)
    for shape in shapes if (description := _description(listed.description)) else ():
        yield Definition(
            shape=shape,
            description=description,
            confidence=1.0,
            paragraph=None,
            listed=True,
            in_nomenclature=True,
            unit=readable(plain_text(listed.unit)),
            spelling=listed.spelling if len(shapes) == 1 else shape.latex,
            source=listed.source,
        )


def _typed(index: int, paragraph: Paragraph) -> Iterator[Definition]:
    text = paragraph.text
    is_table = paragraph.kind == "table"
    is_notation = _NOTATION_TITLE.search(paragraph.section) is not None
    if not is_table and not is_notation and len(paragraph.formulas) < _FEWEST_RUN_IN_ROWS:
        return
    masked = mask_formulas(paragraph)
    for row in _table_rows(paragraph, masked, is_notation) if is_table else _run_in_rows(paragraph, masked):
        shapes = _cell_shapes(paragraph, row.symbols)
        own = share_out(text, masked, row.description, len(shapes)) if len(shapes) > 1 else []
        for at, shape in enumerate(shapes):
            if description := _description(own[at] if own else text[slice(*row.description)]):
                yield Definition(
                    shape=shape,
                    description=description,
                    confidence=1.0,
                    paragraph=index,
                    sentence=row.whole,
                    listed=True,
                    in_nomenclature=not is_table or _LIST_TITLE.search(paragraph.section) is not None,
                    unit=readable(plain_text(text[slice(*row.unit)])).strip("[]-–— "),
                )


def _displayed(index: int, paragraph: Paragraph) -> Iterator[Definition]:
    for legend in legends_in(paragraph):
        if description := _description(legend.description):
            yield Definition(
                shape=legend.shape,
                description=description,
                confidence=1.0,
                paragraph=index,
                sentence=legend.span,
                listed=True,
                unit=readable(plain_text(legend.unit)),
            )


def _cell_shapes(paragraph: Paragraph, cell: Span) -> list[Shape]:
    return [
        shape
        for formula in formulas_touching(paragraph.formulas, *cell)
        for shape in _shapes(paragraph.text[formula.body_start : formula.body_end], formula.body_start)
    ]


def _shapes(latex: str, offset: int) -> list[Shape]:
    """The symbols of `a, b` or the `x` of `x \\in X`. Authors may also list a pattern such as `A \\cup B`."""
    nodes = parse_formula(latex)
    parts = split_parts(nodes)
    if parts and all(is_symbol(part) and not ends_side for part, ends_side in parts):
        return [shape_of(part, latex, offset) for part, _ in parts]
    if len(parts) == 2 and is_symbol(parts[0][0]) and not is_symbol(parts[1][0]):
        return [shape_of(parts[0][0], latex, offset)]
    return [shape_of(nodes, latex, offset)] if any(node.kind != "number" for node in nodes) else []


def _description(latex: str) -> str:
    description = _ARTICLE.sub("", plain_text(_PAGE.sub("", latex)).strip(" .,;:–—-"))
    return description if content_words(description) else ""


def _run_in_rows(paragraph: Paragraph, masked: str) -> list[_Row]:
    """Rows such as "$x$ --- position", whose line breaks the reader has turned into spaces."""
    if not masked.startswith("$"):
        return []
    heads = list(_SYMBOLS.finditer(masked))
    dashed = [head for head in heads if _DASH.match(masked, head.end())]
    is_titled = _LIST_TITLE.search(paragraph.section) is not None
    if len(dashed) >= _FEWEST_RUN_IN_ROWS or (
        dashed[:1] == heads[:1] and _NOTATION_TITLE.search(paragraph.section)
    ):
        heads = dashed
    elif is_titled:
        heads = [head for head in heads if _starts_line(paragraph, head.start())]
    else:
        return []
    ends = [head.start() for head in heads[1:]] + [len(masked)]
    return [
        _Row(head.span(), ((_DASH.match(masked, head.end()) or head).end(), end), (head.start(), end))
        for head, end in zip(heads, ends, strict=True)
    ]


def _starts_line(paragraph: Paragraph, at: int) -> bool:
    before, here = paragraph.locate(max(0, at - 2), max(1, at - 1)), paragraph.locate(at, at + 1)
    return at == 0 or (before is not None and here is not None and before.line != here.line)


def _table_rows(paragraph: Paragraph, masked: str, is_notation: bool) -> list[_Row]:
    """The rows of a table that has a column of symbols and one of their meanings, or several such pairs."""
    spans = sentence_spans(paragraph)
    table = [_cells(masked, *span) for span in spans]
    width = max(map(len, table), default=0)
    full = [(span, cells) for span, cells in zip(spans, table, strict=True) if len(cells) == width]
    if len(full) < _FEWEST_ROWS:
        return []
    columns = list(zip(*(cells for _, cells in full), strict=True))
    header = [masked[slice(*cell)] for cell in full[0][1]]
    symbolic = [
        at
        for at, column in enumerate(columns)
        if _mostly([_names_symbol(paragraph, masked, c) for c in column])
    ]
    if any(at in symbolic and _SYMBOLS.fullmatch(title) for at, title in enumerate(header)):
        header = [""] * width
    worded = [
        at for at, column in enumerate(columns) if _is_worded([masked[slice(*cell)] for cell in column])
    ]
    is_key = is_notation or any(map(_SYMBOL_HEADER.search, header)) or (width == 2 and not any(header))
    meanings = (
        [at for at in worded if _MEANING_HEADER.search(header[at]) and not is_notation]
        or [at for at in worded if _NAME_HEADER.search(header[at]) and not is_notation]
        or [at for at in worded if is_key and (at - 1 in symbolic or (at == 0 and 1 in symbolic))]
    )
    units = [at for at, title in enumerate(header) if _UNIT_HEADER.search(title)]
    rows: list[_Row] = []
    paired: set[int] = set()
    for meaning in meanings if symbolic else ():
        symbol = min(symbolic, key=lambda at: (not _SYMBOL_HEADER.search(header[at]), abs(at - meaning)))
        unit = next((at for at in units if at > symbol), None)
        if symbol not in paired:
            paired.add(symbol)
            rows += [
                _Row(cells[symbol], cells[meaning], span, (0, 0) if unit is None else cells[unit])
                for span, cells in full
                if _names_symbol(paragraph, masked, cells[symbol])
            ]
    return rows


def _cells(masked: str, start: int, end: int) -> list[Span]:
    cuts = [start - 1, *(cut.start() for cut in re.compile(r"(?<!\\)&").finditer(masked, start, end)), end]
    cells = []
    for left, right in pairwise(cuts):
        cell = masked[left + 1 : right]
        cells.append((right - len(cell.lstrip()), right - len(cell.lstrip()) + len(cell.strip())))
    return cells


def _names_symbol(paragraph: Paragraph, masked: str, cell: Span) -> bool:
    """A cell that is only symbols or ratios of them. Under "Notation" it may be any formula but a number."""
    if not _SYMBOLS.fullmatch(masked, *cell):
        return False
    shapes = _cell_shapes(paragraph, cell)
    if _NOTATION_TITLE.search(paragraph.section):
        return bool(shapes)
    is_comparison = _COMPARISON.search(paragraph.text, *cell) is not None
    parts = [part for shape in shapes for part in shape.key.split("/")]
    return bool(parts) and not is_comparison and all(is_symbol(parse_formula(part)) for part in parts)


def _is_worded(cells: Sequence[str]) -> bool:
    """Descriptions are words, and differ from row to row."""
    return _mostly([re.search(r"(?<![\\\w])[^\W\d]{4}", cell) is not None for cell in cells]) and 2 * len(
        set(cells)
    ) > len(cells)


def _mostly(truths: Sequence[bool]) -> bool:
    return sum(truths) >= 0.6 * len(truths)
