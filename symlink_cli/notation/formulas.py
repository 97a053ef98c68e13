"""The formula that defines a symbol."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symlink_cli.document import Document, Formula, Paragraph
from symlink_cli.latex.delimiters import LABEL, formulas_touching
from symlink_cli.latex.formula import parse_formula
from symlink_cli.latex.occurrences import symbols_in
from symlink_cli.latex.statements import Statement, statement_latex, statements_in
from symlink_cli.latex.symbols import without_power, write_row
from symlink_cli.notation.definitions import Definition
from symlink_cli.notation.entries import Use
from symlink_cli.notation.shapes import formula_at, is_symbol, without_arguments

_BY_DEFINITION = ("\\coloneqq", "\\equiv", "\\triangleq", "\\doteq", "\\leftarrow")
_LONGEST_CHAIN = 4
# A cheap test on what follows a use: perhaps its arguments, and then a sign.
_MAY_FOLLOW = re.compile(
    r"(?:[\s&{}~]|\\[,;:! ])*+(?:(?:\\m?left|\\[bB]ig\w*|[(\[])[^=]{0,200}?)?"
    r"(?:[=≔≡≜]|:=|\\(?:coloneq|equiv|triangleq|doteq|defeq|gets|leftarrow|vcentcolon))"
)


class Equation(NamedTuple):
    """A statement with a use alone on its left side."""

    use: Use
    formula: Formula
    statement: Statement
    # Whether the right side is only a number, as in `T = 300`.
    is_value: bool


def equation_at(paragraph: Paragraph, use: Use) -> Equation | None:
    formula = _MAY_FOLLOW.match(paragraph.text, use.end) and formula_at(paragraph, use.start, use.end)
    if not formula:
        return None
    body = paragraph.text[formula.body_start : formula.body_end]
    found = _equations(body).get((use.start - formula.body_start, use.end - formula.body_start))
    return found and Equation(use, formula, *found)


def defining_formula(
    document: Document, definition: Definition, uses: Iterable[Use]
) -> tuple[str | None, str | None]:
    """The formula and its equation's label. A plain `=` away from the definition must be the only one."""
    found = (equation_at(document.paragraphs[use.paragraph], use) for use in uses)
    equations = [equation for equation in found if equation and not equation.is_value]
    equations.sort(
        key=lambda equation: equation.use.start != equation.formula.body_start + equation.statement.start
    )
    near = [equation for equation in equations if equation.use.paragraph == definition.paragraph]

    def is_in_section(use: Use) -> bool:
        section = document.paragraphs[use.paragraph].section
        return not use.inherited and (
            definition.paragraph is None
            or definition.listed
            or section == document.paragraphs[definition.paragraph].section
        )

    candidates = (
        [equation for equation in near if equation.use.start in range(*definition.sentence)]
        or [e for e in equations if e.statement.relation in _BY_DEFINITION and not e.use.inherited]
        or [equation for equation in near if equation.formula.display]
        or [equation for equation in equations if len(equations) == 1 and is_in_section(equation.use)]
    )
    if not candidates:
        return None, _label_of_sentence(document, definition)
    use, formula, statement, _ = candidates[0]
    body = document.paragraphs[use.paragraph].text[formula.body_start : formula.body_end]
    own_label = LABEL.search(body, statement.start, statement.end)
    label = own_label[1] if own_label else formula.labels[0] if len(formula.labels) == 1 else None
    return statement_latex(body, statement), label


def _label_of_sentence(document: Document, definition: Definition) -> str | None:
    """The label of the equation that a "where" explains."""
    if definition.paragraph is None:
        return None
    formulas = formulas_touching(document.paragraphs[definition.paragraph].formulas, *definition.sentence)
    return next((formula.labels[0] for formula in formulas if formula.labels), None)


@lru_cache(maxsize=8192)
def _equations(body: str) -> dict[tuple[int, int], tuple[Statement, bool]]:
    """By the span of the symbol on the left of a sign. An update such as `x = x + 1` defines nothing."""
    equations: dict[tuple[int, int], tuple[Statement, bool]] = {}
    for statement in statements_in(body):
        nodes = [*statement.left, *parse_formula(statement.relation), *statement.right]
        relations = [at for at, node in enumerate(nodes) if node.kind == "relation"][:_LONGEST_CHAIN]
        for before, at in pairwise([-1, *relations]):
            left, right = nodes[before + 1 : at], nodes[at + 1 :]
            if nodes[at].text in ("=", *_BY_DEFINITION) and right and is_symbol(left):
                head = without_arguments(left)
                found = symbols_in(body[right[0].start : right[-1].end])
                is_update = any(without_power(symbol) == write_row(head) for symbol, *_ in found)
                if not is_update or nodes[at].text not in ("=", "\\leftarrow"):
                    is_value = all(occurrence.role in ("name", "script") for occurrence in found)
                    equations[head[0].start, head[-1].end] = statement, is_value
    return equations
