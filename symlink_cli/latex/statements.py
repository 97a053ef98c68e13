"""Cut a formula into its statements, such as the lines of an alignment."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from symlink_cli.latex.formula import Node, parse_formula
from symlink_cli.latex.math_commands import TEXT

_LAYOUT = re.compile(r"\\(?:label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag)\b")
_TRAILING = re.compile(r"(?:\s|\\[,;:! ]|(?<!\\right)(?<!\\)[.,;~])$")
_CONNECTIVES = frozenset(["and", "where", "with", "for", "if", "or", "so", "then", "when"])
_IMPLICATIONS = frozenset(["\\Rightarrow", "\\Leftrightarrow"])


class Statement(NamedTuple):
    """`left relation right`, at `start:end` of the formula. Without a relation, all is in `left`."""

    left: Sequence[Node]
    relation: str
    right: Sequence[Node]
    start: int
    end: int


def statements_in(latex: str) -> list[Statement]:
    """A comma ends a statement only after its relation, so that `a, b \\in X` is one."""
    statements: list[Statement] = []
    nodes = [node for node in parse_formula(latex) if node.text != "&"]
    first, relation = 0, None
    for at, node in enumerate([*nodes, None]):
        if node is None or _ends_statement(nodes, at, has_relation=relation is not None):
            if first < at:
                end = node.start if node else len(latex)
                sign = at if relation is None else relation
                left = [part for part in nodes[first:sign] if part.text != "\\\\"]
                name, right = nodes[sign].text if sign < at else "", nodes[sign + 1 : at]
                statements.append(Statement(left, name, right, nodes[first].start, end))
            first, relation = at + 1, None
        elif relation is None and node.kind == "relation":
            relation = at
    return statements


def _ends_statement(nodes: Sequence[Node], at: int, *, has_relation: bool) -> bool:
    node = nodes[at]
    if node.text in ("\\\\", "\\quad"):
        beside = [*nodes[max(0, at - 1) : at], *[n for n in nodes[at + 1 : at + 4] if n.text != "\\quad"][:1]]
        return not any(near.kind in ("relation", "operator") for near in beside)
    if node.kind == "separator":
        return has_relation
    if node.kind == "group" and node.children and node.children[0].font == TEXT:
        node = node.children[0]
    return (node.font == TEXT and node.text in _CONNECTIVES) or node.text in _IMPLICATIONS


def without_layout(latex: str) -> str:
    """A formula less its labels and tags."""
    return _LAYOUT.sub("", latex).strip()


def statement_latex(latex: str, statement: Statement) -> str | None:
    """A statement as a formula by itself; None where cutting it out would part `\\left` from `\\right`."""
    parts, at = [], statement.start
    for node in parse_formula(latex):
        if node.text in ("&", "\\\\") and statement.start <= node.start < statement.end:
            parts.append(latex[at : node.start])
            at = node.end
    text = " ".join(without_layout(" ".join([*parts, latex[at : statement.end]])).split())
    while trailing := _TRAILING.search(text, max(0, len(text) - 2)):
        text = text[: trailing.start()]
    text = text.removesuffix("\\")
    is_balanced = len(re.findall(r"\\left\b", text)) == len(re.findall(r"\\right\b", text))
    return text if is_balanced else None
