"""The tree of a formula, with offsets. Any text parses, in time that is linear in its length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_letters, digits
from typing import Literal

from symlink_cli.latex import math_commands as commands
from symlink_cli.latex.math_commands import BOLD, TEXT
from symlink_cli.latex.math_tokens import tokenize

# Deeper nesting is read as a flat row, so that whatever walks the tree may recurse.
MAX_DEPTH = 40
PRIME = "\\prime"

Kind = Literal[
    "letter",  # x, \alpha, \mathbf{v}
    "word",  # letters set as one: \mathrm{Re}, \text{if}
    "number",
    "quantity",  # \SI{3}{m}, kept whole
    "accent",  # its children are what it stands on
    "fence",  # `text` opens it and `closer` closes it
    "group",  # braces around more or less than one node
    "command",  # \frac and the like, with a child for each argument
    "function",  # \sin, \max
    "big",  # \sum, \int
    "relation",
    "operator",
    "separator",  # , ; & \quad and the line break
    "sign",  # any other character or known command
    "unknown",  # a command that is not in the tables
]

_KINDS: dict[str, Kind] = {}
_PARTS: tuple[tuple[Kind, Sequence[str]], ...] = (
    ("sign", [*commands.CHARACTERS]),
    ("letter", [*ascii_letters, *commands.LETTERS]),
    ("number", digits),
    ("function", [*commands.FUNCTIONS]),
    ("big", [*commands.BIG_OPERATORS]),
    ("relation", [*"=<>:", *commands.RELATIONS]),
    ("operator", [*"+-*/", *commands.OPERATORS]),
    ("separator", [*",;&", "\\\\", "\\quad"]),
)
for _kind, _texts in _PARTS:
    _KINDS.update(dict.fromkeys(_texts, _kind))
_TAKES_ARGUMENTS = frozenset(
    ["{", *commands.FONTS, *commands.ACCENTS, *commands.WRAPPERS, *commands.N_ARGUMENTS]
)
_BRACKETS = frozenset([*commands.OPENERS, *commands.CLOSERS, *commands.BARS])


@dataclass(slots=True)
class Node:
    """A nucleus with its scripts, which span `start:end`. Trees are cached and shared: do not change one.

    Fonts are pushed down to the letters and scripts are lifted out of braces and accents, so that
    `\\mathbf{\\hat{v_i}}` and `\\hat{\\mathbf v}_i` give the same tree.
    """

    kind: Kind
    text: str
    start: int
    end: int
    font: str = ""
    children: Sequence[Node] = ()
    sub: Sequence[Node] = ()
    sup: Sequence[Node] = ()
    closer: str = ""


@lru_cache(maxsize=32768)
def parse_formula(latex: str) -> Sequence[Node]:
    """The top row of a formula that is given without its delimiters."""
    return _Parser(latex).row("", 0)


class _Parser:
    def __init__(self, latex: str) -> None:
        self.tokens = tokenize(latex)
        self.at = 0

    def row(self, font: str, depth: int) -> list[Node]:
        """The nodes up to the brace that closes this group, which is left unread."""
        nodes: list[Node] = []
        openers: list[int] = []
        tokens = self.tokens
        while self.at < len(tokens):
            text, start, end = tokens[self.at]
            if text == "}" and depth:
                break
            if text in ("_", "^") or (text == "'" and font != TEXT):
                if not nodes:
                    nodes.append(Node("group", "", start, start))
                self._script(nodes[-1], font, depth + len(openers))
            elif text in commands.FONT_SWITCHES:
                self.at += 1
                font = commands.FONT_SWITCHES[text]
            elif text in ("$", "\\(", "\\)", "}"):
                self.at += 1
                font = "" if font == TEXT else TEXT if depth else font
            elif text in _BRACKETS:
                self.at += 1
                _add_bracket(nodes, openers, Node("sign", text, start, end), MAX_DEPTH - depth)
            else:
                node = self._nucleus(font, depth + len(openers))
                if not (nodes and nodes[-1].end == start and _join(nodes[-1], node)):
                    nodes.append(node)
        return nodes

    def _nucleus(self, font: str, depth: int) -> Node:
        text, start, end = self.tokens[self.at]
        self.at += 1
        if text not in _TAKES_ARGUMENTS:
            kind = _KINDS.get(text) or (
                "quantity" if "{" in text[2:] else "unknown" if text[1:].isalpha() else "sign"
            )
            if kind == "letter" or kind == "number":
                return Node(kind, text, start, end, font)
            return Node("sign" if font == TEXT and kind == "operator" else kind, text, start, end)
        if depth >= MAX_DEPTH:
            return Node("group", "", start, end)
        if text == "{":
            children = self.row(font, depth + 1)
            self.at = min(self.at + 1, len(self.tokens))
            node = children[0] if len(children) == 1 else Node("group", "", start, end, children=children)
        elif text in commands.N_ARGUMENTS:
            self._skip_option()
            arguments = [self._argument(font, depth) for _ in range(commands.N_ARGUMENTS[text])]
            node = Node("command", text, start, end, children=arguments)
        elif text in commands.ACCENTS:
            base = self._argument(font, depth)
            node = Node("accent", text, start, end, children=[base], sub=base.sub, sup=base.sup)
            base.sub = base.sup = ()
        else:
            node = self._argument(commands.FONTS.get(text, "" if text == "\\ensuremath" else font), depth)
        node.start, node.end = start, self.tokens[self.at - 1][2]
        return node

    def _argument(self, font: str, depth: int) -> Node:
        while self.at < len(self.tokens) and self.tokens[self.at][0] in commands.FONT_SWITCHES:
            font = commands.FONT_SWITCHES[self.tokens[self.at][0]]
            self.at += 1
        if self.at == len(self.tokens) or self.tokens[self.at][0] in ("}", "_", "^", "$"):
            end = self.tokens[self.at - 1][2]
            return Node("group", "", end, end)
        first = self.at
        node = self._nucleus(font, depth + 1)
        # The braces of an argument are no part of the symbol inside them, unless they hold its font.
        tokens, last = self.tokens, self.at - 1
        is_braced = tokens[first][0] == "{" and tokens[last][0] == "}" and node.kind != "group"
        if is_braced and tokens[first + 1][0] not in commands.FONT_SWITCHES:
            node.start, node.end = tokens[first + 1][1], tokens[last - 1][2]
        return node

    def _skip_option(self) -> None:
        """Pass the degree of a root."""
        ahead = [token[0] for token in self.tokens[self.at : self.at + 8]]
        if ahead[:1] == ["["] and "]" in ahead:
            self.at += ahead.index("]") + 1

    def _script(self, base: Node, font: str, depth: int) -> None:
        text, start, end = self.tokens[self.at]
        self.at += 1
        if text == "'":
            script = Node("sign", PRIME, start, end)
        else:
            script = self._argument(font if font in (TEXT, commands.UPRIGHT) else "", depth)
        is_bare_group = script.kind == "group" and not script.sub and not script.sup
        row = base.sub if text == "_" else base.sup
        row = row if isinstance(row, list) else []
        row.extend(script.children if is_bare_group else [script])
        if text == "_":
            base.sub = row
        else:
            base.sup = row
        base.end = self.tokens[self.at - 1][2]


def _join(last: Node, node: Node) -> bool:
    """Extend a number by a digit, or a word by a letter, where nothing stands between them."""
    if node.end - node.start != 1 or last.font != node.font or last.sub or last.sup:
        return False
    if node.kind == "letter" and node.font not in ("", BOLD) and last.kind in ("letter", "word"):
        if len(node.text) > 1 or last.text[0] == "\\":
            return False
        last.kind = "word"
    elif not node.kind == last.kind == "number":
        return False
    last.text += node.text
    last.end = node.end
    return True


def _add_bracket(nodes: list[Node], openers: list[int], bracket: Node, room: int) -> None:
    """Close the innermost fence if this bracket can. Any closer fits any opener, as in `[0, 1)`."""
    if bracket.text in commands.CLOSERS:
        while openers and nodes[openers[-1]].text in commands.BARS:
            openers.pop()
        closes = bool(openers)
    else:
        closes = bracket.text in commands.BARS and bool(openers) and nodes[openers[-1]].text == bracket.text
    if closes and not (nodes[openers[-1]].sub or nodes[openers[-1]].sup):
        first = openers.pop()
        fence = nodes[first]
        fence.kind, fence.children, fence.closer = "fence", nodes[first + 1 :], bracket.text
        fence.end = bracket.end
        del nodes[first + 1 :]
        return
    if closes:
        openers.pop()
    if bracket.text not in commands.CLOSERS and len(openers) < room:
        openers.append(len(nodes))
    nodes.append(bracket)
