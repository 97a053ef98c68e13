"""The symbols that occur in a formula, with their spans and the part that each plays there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from symlink_cli.latex.formula import Node, parse_formula
from symlink_cli.latex.math_commands import BOLD, LIMITS, TEXT, UPRIGHT
from symlink_cli.latex.symbols import without_power, write_row

Role = Literal[
    "free",
    "bound",  # the variable of an integral, a limit, a quantifier or a set
    "index",  # the variable of a sum or a product
    "script",  # a bare letter in a script, which may be an index or just a label
    "name",  # a symbol only if the paper says so: a word, an upright letter, an unknown command
    "compound",  # several nodes that may be one symbol; the occurrences inside it follow it
]
_LONGEST_COMPOUND = 8

_ATOMS = ("letter", "word", "accent", "unknown")
_BINDERS = frozenset(["\\forall", "\\exists"])
_INTEGRALS = frozenset(["\\int", "\\iint", "\\iiint", "\\oint"])
_SHORTEST_WORD = 3


class Occurrence(NamedTuple):
    """`symbol` is canonical and keeps its exponent. `arguments` is the bracket that follows it, if any."""

    symbol: str
    start: int
    end: int
    role: Role
    arguments: Node | None = None


class Compounds:
    """Symbols of several parts, such as `\\Delta t` and `[X]`, by the outlines of their nodes."""

    def __init__(self, symbols: Iterable[str] = ()) -> None:
        rows = [nodes for nodes in map(parse_formula, symbols) if 0 < len(nodes) <= _LONGEST_COMPOUND]
        self._outlines = {
            tuple(map(_outline, nodes)) for nodes in rows if len(nodes) > 1 or not is_atom(nodes[0])
        }
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for outlines in self._outlines:
            self._lengths[outlines[0]].add(len(outlines))

    def ends(self, nodes: Sequence[Node], at: int) -> list[int]:
        """Where those that may start at a node end, the longest first."""
        lengths = self._lengths.get(_outline(nodes[at]))
        if not lengths:
            return []
        ends = [at + length for length in sorted(lengths, reverse=True) if at + length <= len(nodes)]
        return [end for end in ends if tuple(map(_outline, nodes[at:end])) in self._outlines]


def symbols_in(latex: str, compounds: Compounds | None = None) -> list[Occurrence]:
    """The occurrences in a formula's body, from left to right. Differentials and units are left out."""
    walk = _Walk(compounds or Compounds())
    walk.row(parse_formula(latex), "free")
    if not walk.bound:
        return walk.found
    return [
        found._replace(role=walk.bound[name])
        if found.role in ("free", "script") and (name := without_power(found.symbol)) in walk.bound
        else found
        for found in walk.found
    ]


def _outline(node: Node) -> str:
    """What a node looks like without its scripts, to find compound symbols cheaply."""
    return node.text + node.children[0].text if node.children else node.text


def is_atom(node: Node) -> bool:
    """Whether a node is one symbol by itself."""
    while node.kind == "accent":
        node = node.children[0]
    return node.kind in _ATOMS


def is_arguments(node: Node) -> bool:
    """Whether a node could be what the symbol before it is applied to."""
    return node.kind == "fence" and node.text in "(["


class _Walk:
    def __init__(self, compounds: Compounds) -> None:
        self.compounds = compounds
        self.found: list[Occurrence] = []
        self.bound: dict[str, Role] = {}
        self.in_integral = False

    def row(self, nodes: Sequence[Node], role: Role) -> None:
        word_end = 0
        for at, node in enumerate(nodes):
            if role == "free":
                for end in self.compounds.ends(nodes, at):
                    self._add(nodes, at, end, "compound")
            if node.kind != "letter" and not is_atom(node):
                self._structure(nodes, at, role)
            elif self._is_differential(nodes, at):
                if self.in_integral:
                    self._bind(nodes[at + 1 : at + 2], "bound")
                continue
            elif node.font in (UPRIGHT, TEXT) or node.kind == "unknown":
                if role == "free" and not (at and nodes[at - 1].kind == "number" and node.kind != "unknown"):
                    self._add(nodes, at, at + 1, "name")
            else:
                if role == "free" and at >= word_end and (end := _end_of_run(nodes, at)) > at + 1:
                    word_end = end
                    self._add(nodes, at, end, "compound")
                # What an unknown command does to its argument is unknown too.
                is_argument = at > 0 and nodes[at - 1].kind == "unknown" and nodes[at - 1].end == node.start
                if role == "free" and (at < word_end or node.kind == "word" or is_argument):
                    self._add(nodes, at, at + 1, "name")
                else:
                    self._add(nodes, at, at + 1, "free" if node.sub else role)
            if node.sub or node.sup:
                self._scripts(node)

    def _structure(self, nodes: Sequence[Node], at: int, role: Role) -> None:
        node = nodes[at]
        if node.text in _INTEGRALS:
            self.in_integral = True
        elif node.kind == "big":
            self._bind(node.sub, "index")
        elif node.text in LIMITS:
            self._bind(node.sub, "bound")
        elif node.text in _BINDERS:
            self._bind(nodes[at + 1 : at + 8], "bound")
        elif node.text == "\\{" and any(child.text in (":", "|", "\\mid") for child in node.children):
            self._bind(node.children, "bound")
        elif node.text == "\\frac" and all(_starts_with_d(child) for child in node.children):
            for child in node.children:
                self.row(child.children[1:], role)
            return
        if node.kind == "command":
            for child in node.children:
                self.row([child], role)
        elif node.children:
            self.row(node.children, role)

    def _scripts(self, node: Node) -> None:
        is_labelled = node.kind in _ATOMS or node.text in ("\\underbrace", "\\overbrace")
        is_limit = node.kind == "big" or node.text in LIMITS
        self.row(node.sub, "free" if is_limit else "script")
        is_power = not is_labelled or node.text == "e" or any(child.kind == "operator" for child in node.sup)
        is_transpose = len(node.sup) == 1 and node.sup[0].text in ("T", "H") and node.kind != "big"
        self.row(node.sup, "free" if is_power and not is_transpose else "script")

    def _add(self, nodes: Sequence[Node], first: int, end: int, role: Role) -> None:
        last = nodes[end - 1]
        arguments = nodes[end] if end < len(nodes) and is_arguments(nodes[end]) else None
        self.found.append(
            Occurrence(write_row(nodes[first:end]), nodes[first].start, last.end, role, arguments)
        )

    def _bind(self, nodes: Sequence[Node], role: Role) -> None:
        for node in _variables(nodes):
            self.bound[write_row([node])] = role

    def _is_differential(self, nodes: Sequence[Node], at: int) -> bool:
        node = nodes[at]
        if node.text != "d" or node.sub or at + 1 == len(nodes):
            return False
        after = nodes[at + 1]
        if node.font in (UPRIGHT, TEXT):
            return True
        is_operator = after.text == "/" and at + 2 < len(nodes) and nodes[at + 2].text == "d"
        is_variable = is_atom(after) or is_operator or after.text in ("\\ln", "\\log")
        return is_variable and not node.font and (self.in_integral or not node.sup)


def _variables(nodes: Sequence[Node]) -> Iterator[Node]:
    """The variables that `i, j = 1`, `x \\in X` or `1 \\le i < j \\le n` introduce."""
    is_chain = sum(node.text in ("<", "\\leq") for node in nodes) > 1
    for node in nodes[1:-1] if is_chain else nodes:
        if is_atom(node):
            yield node
        elif node.kind == "fence":
            yield from _variables(node.children)
        elif node.text not in (",", "\\dots") and not is_chain:
            return


def _starts_with_d(node: Node) -> bool:
    first = node.children[0] if node.kind == "group" and node.children else node
    return first.text in ("d", "D")


def _end_of_run(nodes: Sequence[Node], at: int) -> int:
    """Where letters that may be one symbol end: `\\Delta t`, or a word typed in italics such as `LCOE`."""
    node = nodes[at]
    if node.sub or node.sup or at + 1 == len(nodes):
        return at + 1
    if node.text == "\\Delta":
        return at + 1 + is_atom(nodes[at + 1])
    end = at + 1
    while end < len(nodes) and _continues_word(nodes[end - 1], nodes[end]):
        end += 1
    return end if end - at >= _SHORTEST_WORD else at + 1


def _continues_word(last: Node, node: Node) -> bool:
    are_letters = last.kind == node.kind == "letter" and len(last.text) == len(node.text) == 1
    return are_letters and last.end == node.start and not (last.sub or last.sup) and node.font in ("", BOLD)
