"""Descriptions that are set inside a display, line by line: `v &= \\text{flow speed [m/s]}`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from symlink_cli.document import Formula, Paragraph
from symlink_cli.latex.patterns import GROUP
from symlink_cli.latex.statements import statements_in, without_layout
from symlink_cli.notation.shapes import Shape, is_symbol, shape_of

_TEXT = re.compile(rf"\\(?:text|mbox|textrm|textnormal)({GROUP})")
_WORDS_AFTER_SIGN = re.compile(r"[=:][\s&]*\\(?:text|mbox|textrm|textnormal)\s*\{\s*[^\W\d_]{3}")
_SIGN = re.compile(r"[\s&]*[=:][\s&]*")
_LAYOUT = re.compile(r"\\\\|\\q?quad\b|\\[,;: ]|(?<!\\)&")
_UNIT = re.compile(r"\s*\[([^\[\]]*)\][\s.,;]*(?:and)?\s*$")


class Legend(NamedTuple):
    """`description` and `unit` are LaTeX prose. `span` is the line's place in the paragraph."""

    shape: Shape
    description: str
    unit: str
    span: tuple[int, int]


def legends_in(paragraph: Paragraph) -> Iterator[Legend]:
    for formula in paragraph.formulas:
        if formula.display and _WORDS_AFTER_SIGN.search(paragraph.text, formula.start, formula.end):
            legends = list(_lines(paragraph, formula))
            follows_where = "where" in paragraph.text[max(0, formula.start - 10) : formula.start]
            if len(legends) > 1 or follows_where:
                yield from legends


def _lines(paragraph: Paragraph, formula: Formula) -> Iterator[Legend]:
    """A line runs up to the next one with a relation, so that a description may be broken."""
    offset = formula.body_start
    body = paragraph.text[offset : formula.body_end]
    heads = [statement for statement in statements_in(body) if statement.relation and statement.left]
    ends = [head.start for head in heads[1:]] + [len(body)]
    for head, end in zip(heads, ends, strict=False):
        sign = _SIGN.match(body, head.left[-1].end)
        if sign and is_symbol(head.left) and _WORDS_AFTER_SIGN.search(body, sign.start(), sign.end() + 30):
            prose = _as_prose(without_layout(body[sign.end() : end])).partition("$=")[0]
            unit = _UNIT.search(prose)
            yield Legend(
                shape=shape_of(head.left, body, offset),
                description=prose[: unit.start()] if unit else prose,
                unit=unit[1] if unit else "",
                span=(offset + head.start, offset + end),
            )


def _as_prose(latex: str) -> str:
    """Turn mathematics with words in it inside out."""
    pieces = []
    for at, piece in enumerate(_TEXT.split(latex)):
        math = _LAYOUT.sub(" ", piece).strip(" .,;")
        pieces.append(piece.strip()[1:-1] if at % 2 else f"${math}$" if math else " ")
    return "".join(pieces)
