"""Which pieces of a formula are symbols, and which symbol a roughly marked span means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from symlink_cli.document import Formula, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.latex.formula import Node, parse_formula
from symlink_cli.latex.math_commands import TEXT
from symlink_cli.latex.occurrences import is_arguments, is_atom
from symlink_cli.latex.symbols import canonical, write_row

_INCREMENTS = ("\\Delta", "\\delta")
_NOT_SYMBOLS = frozenset(["\\dots", "\\infty", "\\%", "\\pm", "\\times", "\\sim", "\\approx", "\\to"])
_ARITHMETIC = frozenset(["+", "-", "/", "*", "\\cdot", "\\times", "\\pm", "\\mp"])
_DERIVATIVE = re.compile(r"\\frac\{(?:d|\\partial) ?\\?\w+\}\{(?:d|\\partial)")
_IN_FENCES = (",", "\\cdot", "\\infty")
_LONGEST_FENCE = 7
_MOST_MARKED = 30
_NEEDLESS_BRACES = re.compile(r"^\{((?:\\math\w+ ?)?(?:\{\w+\}|\\?\w+))\}")
# Text that is glued to a formula makes it an ordinal or a unit: `$i$th`, `$\mu$m`.
_SUFFIX = re.compile(r"(?!s\b)[A-Za-z]|-?\s?(?:th|st|nd|rd)\b|\^?\{(?:th|st)\}")
# An ordinal, a power law, an exponential or an order of growth.
_COMPUTED = re.compile(
    r"\^\{(?:th|st|-?\d/\d|-[2-9])\}|^e\^|^(?:O|\\mathcal\{O\}|\\exp|\\log|\\ln|\\sin|\\cos)\("
)


class Shape(NamedTuple):
    """A symbol as it is written. `key` is canonical and leaves out the `arguments` that it is applied to."""

    key: str
    arguments: str
    latex: str
    start: int
    end: int
    # Where the arguments begin.
    head_end: int


def formula_at(paragraph: Paragraph, start: int, end: int) -> Formula | None:
    """The last formula that overlaps a span."""
    touching = formulas_touching(paragraph.formulas, start, end)
    return touching[-1] if touching else None


def has_suffix(paragraph: Paragraph, formula: Formula) -> bool:
    return not formula.display and _SUFFIX.match(paragraph.text, formula.end) is not None


def snap(paragraph: Paragraph, start: int, end: int) -> list[Shape]:
    """The symbols that a span marks: `x` for `x \\in X`, both for `a, b`, none for `2` or `a + b`."""
    formula = formula_at(paragraph, start, end - 1) or formula_at(paragraph, start, end)
    if formula is None or has_suffix(paragraph, formula):
        return []
    body = paragraph.text[formula.body_start : formula.body_end]
    nodes = parse_formula(body)
    if len(nodes) == 1 and _is_operator_symbol(nodes[0]):
        parts = [nodes]
    else:
        parts = _marked_parts(nodes, start - formula.body_start, end - formula.body_start)
    shapes = [shape_of(part, body, formula.body_start) for part in parts[:_MOST_MARKED]]
    return [shape for shape in shapes if not _COMPUTED.search(shape.key + shape.arguments)]


def shape_of(nodes: Sequence[Node], latex: str, offset: int = 0) -> Shape:
    """The shape of some nodes of the formula `latex`, which stands at `offset`."""
    head = without_arguments(nodes)
    written = write_row(nodes)
    typed = latex[nodes[0].start : nodes[-1].end]
    return Shape(
        key=write_row(head),
        arguments=write_row(nodes[len(head) : len(head) + 1]),
        latex=tidy(typed, written),
        start=offset + nodes[0].start,
        end=offset + nodes[-1].end,
        head_end=offset + head[-1].end,
    )


def tidy(typed: str, written: str) -> str:
    """A piece of a formula as LaTeX of its own: as typed, unless only its canonical form says the same."""
    unbraced = _NEEDLESS_BRACES.sub(r"\1", typed).replace("^{}", "").replace("_{}", "")
    whole = (latex for latex in (unbraced, typed) if "\\label" not in latex and canonical(latex) == written)
    return next(whole, written)


def without_arguments(nodes: Sequence[Node]) -> Sequence[Node]:
    end = len(nodes)
    while end > 1 and is_arguments(nodes[end - 1]) and not (nodes[end - 1].sub or nodes[end - 1].sup):
        end -= 1
    return nodes[:end] if _is_name(nodes[:end]) else nodes


def is_symbol(nodes: Sequence[Node]) -> bool:
    """Whether nodes name one thing, as `x_i`, `f(x)`, `\\Delta t`, `LCOE` and `\\|x\\|` do."""
    if len(nodes) == 1 and nodes[0].kind == "fence":
        inner = nodes[0].children
        are_plain = all(is_atom(node) or is_arguments(node) or node.text in _IN_FENCES for node in inner)
        return are_plain and 0 < len(inner) <= _LONGEST_FENCE
    return bool(nodes) and _is_name(without_arguments(nodes))


def split_parts(nodes: Sequence[Node]) -> list[tuple[list[Node], bool]]:
    """The pieces between separators and relations, each with whether a relation ends it."""
    parts: list[tuple[list[Node], bool]] = []
    part: list[Node] = []
    for node in nodes:
        is_words = node.kind == "group" and bool(node.children) and node.children[0].font == TEXT
        is_connective = node.font == TEXT and node.text in ("and", "where", "with")
        if node.kind in ("separator", "relation") or node.text == "." or is_words or is_connective:
            if part and (node.text != "&" or node is nodes[-1]):
                parts.append((part, node.kind == "relation"))
                part = []
        else:
            part.append(node)
    return [*parts, (part, False)] if part else parts


def _marked_parts(nodes: Sequence[Node], start: int, end: int) -> list[Sequence[Node]]:
    marked: list[Sequence[Node]] = []
    for part, ends_side in split_parts(nodes):
        if part[-1].end <= start or end <= part[0].start:
            continue
        last = part[-1]
        inner = last.children if last.kind in ("fence", "group") else ()
        is_inside = last.start < start and end < last.end and (len(part) > 1 or len(inner) > 1)
        if inner and (
            is_inside or (last.kind == "group" and len(part) == 1 and not last.sub and not last.sup)
        ):
            marked += _marked_parts(inner, start, end)
        elif (is_symbol(part) and not _is_evaluated(part)) or _is_operation(part):
            marked.append(part)
        elif any(map(is_atom, part)) and ends_side:
            break
        if marked and ends_side:
            break
    return marked


def _is_evaluated(nodes: Sequence[Node]) -> bool:
    """`f(a + b)` and `f(x)(g)` are values worked out from a symbol."""
    brackets = nodes[len(without_arguments(nodes)) :]
    return len(brackets) > 1 or any(
        node.kind == "operator" and node.text != "\\cdot" for bracket in brackets for node in bracket.children
    )


def _is_operation(nodes: Sequence[Node]) -> bool:
    """Notation that is shown on letters: `A \\cup B`, `\\sup E`, `\\int_a^b f`, `D_u f`, `\\frac{df}{dx}`."""
    if len(nodes) == 1:
        return nodes[0].text == "\\frac" and _DERIVATIVE.match(write_row(nodes)) is not None
    *_, sign, operand = nodes
    if not is_atom(operand):
        return False
    if len(nodes) == 3:
        return is_atom(nodes[0]) and sign.kind == "operator" and sign.text not in _ARITHMETIC
    is_derivative = sign.text in ("\\partial", "\\nabla") or (sign.text == "D" and bool(sign.sub))
    return len(nodes) == 2 and (is_derivative or sign.kind == "function" or sign.text == "\\int")


def _is_name(nodes: Sequence[Node]) -> bool:
    if len(nodes) == 1:
        return is_atom(nodes[0]) or nodes[0].kind == "function"
    if not all(map(is_atom, nodes)) or any(node.sub or node.sup for node in nodes[:-1]):
        return False
    if len(nodes) == 2:
        if nodes[0].text in _INCREMENTS:
            return True
        if nodes[0].text == "d":
            return False
    are_letters = all(len(node.text) == 1 for node in nodes)
    return are_letters and all(left.end == right.start for left, right in pairwise(nodes))


def _is_operator_symbol(node: Node) -> bool:
    """A sign that a paper may explain, such as `\\odot`."""
    is_command = node.text[1:].isalpha() and node.text not in _NOT_SYMBOLS
    return is_command and node.kind in ("operator", "relation", "sign", "big")
