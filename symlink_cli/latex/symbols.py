"""One spelling for each symbol, and the families that running indices make."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache

from symlink_cli.latex.formula import PRIME, Node, parse_formula
from symlink_cli.latex.math_commands import TEXT, UPRIGHT

ANY_INDEX = "#"
USUAL_INDICES = frozenset("ijklmntN") | {"\\ell"}

_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}")
_INNER_SYMBOL = re.compile(r"[A-Z]_\{\w+\}(?=[^{}]*\})")
_POWER = re.compile(
    r"\^\{(?:[-+]?(?:[1-9][\d./]*|0\.\d+|\\frac\{\d+\}\{\d+\})|-?(?:T|\\top|\\math(?:sf|tt)\{T\})|\\dagger)\}$"
)
_INDEX_TOKEN = re.compile(r"\\[A-Za-z]+|\S")
_INDEX_SIGNS = frozenset("0123456789+-/()[]:'=") | {"\\pm", "\\dots"}
_DECORATION = re.compile(r"\\(?:math[a-z]+|hat|tilde|bar|vec|d+ot|check|breve|underline|Delta |delta )|[{}]")


@lru_cache(maxsize=8192)
def canonical(latex: str) -> str:
    """LaTeX that is the same for all spellings of a symbol: `x_{i}` for `x_i`, `\\mathbf{v}` for `\\bm v`."""
    return write_row(parse_formula(latex))


def write_row(nodes: Sequence[Node], *, in_script: bool = False) -> str:
    """The canonical form of part of a tree. A script has no upright font: `T_\\text{eff}` is `T_{eff}`."""
    if len(nodes) == 1:
        return _write(nodes[0], in_script)
    return _concatenate(_write(node, in_script) for node in nodes)


def _concatenate(parts: Iterable[str]) -> str:
    written: list[str] = []
    for part in filter(None, parts):
        if written and part[0].isalpha() and _ENDS_IN_COMMAND.search(written[-1][-30:]):
            written.append(" ")
        written.append(part)
    return "".join(written)


def _write(node: Node, in_script: bool) -> str:
    text = node.text
    if node.font:
        font = UPRIGHT if node.font == TEXT else node.font
        is_plain = font in (UPRIGHT, "\\mathit") and (in_script or node.kind == "number")
        if not is_plain and not (font == "\\mathit" and node.kind == "letter"):
            text = f"{font}{{{text}}}"
    elif node.kind == "fence":
        text = _concatenate([text, write_row(node.children, in_script=in_script), node.closer])
    elif node.kind == "group":
        text = write_row(node.children, in_script=in_script)
        if node.sub or node.sup:
            text = f"{{{text}}}"
    elif node.children:
        text += "".join(f"{{{_write(child, in_script)}}}" for child in node.children)
    if not node.sub and not node.sup:
        return text
    sup = [child for child in node.sup if child.text != PRIME]
    text += "'" * (len(node.sup) - len(sup))
    for mark, script in (("_", node.sub), ("^", sup)):
        if written := write_row(script, in_script=True):
            text += f"{mark}{{{written}}}"
    return text


def without_power(symbol: str) -> str:
    """A canonical symbol less a numeric exponent or a transpose."""
    return _POWER.sub("", symbol)


def without_exponent(symbol: str) -> str:
    """As `without_power`, and also less a superscript that looks like a power: `x^{p}`, `e^{-t}`."""
    nodes = parse_formula(symbol) if "^" in symbol else ()
    sup = [node for node in nodes[-1].sup if node.text != PRIME] if nodes else []
    if not sup:
        return symbol
    is_variable = len(sup) == 1 and sup[0].kind == "letter" and sup[0].text.islower()
    is_arithmetic = len(sup) > 1 and any(node.kind in ("operator", "number") for node in sup)
    is_nested = any(node.kind == "command" or (node.kind == "fence" and node.sup) for node in sup)
    if is_variable or is_arithmetic or is_nested or symbol.startswith("e^") or symbol.endswith("^{th}"):
        return symbol.removesuffix(f"^{{{write_row(sup, in_script=True)}}}")
    return without_power(symbol)


def family(symbol: str, indices: Set[str] = USUAL_INDICES) -> str:
    """A canonical symbol with `#` for each running index: `k_{f,#}` for `k_{f,i}` and for `k_{f,2}`."""

    def generalise(script: re.Match[str]) -> str:
        parts = [ANY_INDEX if _is_running(part, indices) else part for part in script[2].split(",")]
        labels = [part for part in parts if part != ANY_INDEX]
        return f"{script[1]}{{{','.join(labels + [ANY_INDEX] * (len(labels) < len(parts)))}}}"

    # An index may have a subscript of its own, as the last of `Y_{1}`, ..., `Y_{N_{sp}}` has.
    symbol = _INNER_SYMBOL.sub(
        lambda inner: "i" if inner[0] in indices and inner.start() else inner[0], symbol
    )
    return _SCRIPT.sub(generalise, symbol)


def without_indices(symbol: str, indices: Set[str] = USUAL_INDICES) -> str:
    """The head of a symbol's family: `k_{f}` for `k_{f,i}`, `Y` for `Y_{k}`."""
    return re.sub(r"[_^]\{#\}|,#(?=\})", "", family(symbol, indices))


def _is_running(script: str, indices: Set[str]) -> bool:
    tokens = _INDEX_TOKEN.findall(script)
    letters = [token for token in tokens if token not in _INDEX_SIGNS]
    # Letters out of alphabetical order spell a label: `ijk` runs, `min` and `int` do not.
    is_label = script.isalpha() and (list(script) != sorted(script) if len(script) > 2 else script == "in")
    has_value = bool(letters) or any(token.isdigit() for token in tokens)
    return has_value and not is_label and all(letter in indices for letter in letters)


def stem(symbol: str) -> str:
    """A canonical symbol less its scripts and primes: `\\hat{x}` for `\\hat{x}'_{i}`."""
    return re.split(r"[_^']", symbol, maxsplit=1)[0]


def base_letter(symbol: str) -> str:
    """A canonical symbol less its scripts, accents and fonts: `x` for `\\hat{\\mathbf{x}}_{i}`."""
    return _DECORATION.sub("", stem(symbol))
