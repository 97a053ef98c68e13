"""LaTeX as Unicode text, for a terminal or a search box."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.latex.formula import PRIME, Node, parse_formula
from symlink_cli.latex.math_commands import ACCENTS, CHARACTERS, SILENT, TEXT
from symlink_cli.latex.siunitx import SIUNITX, siunitx_math
from symlink_cli.latex.statements import without_layout

_SUBSCRIPTS = dict(zip("0123456789+−=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
_SUPERSCRIPTS = dict(zip("0123456789+−=()ijkmntT⊤*∘†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏᵐⁿᵗᵀᵀ*°†", strict=True))
# The letters that Unicode had before its mathematical alphabets go by the second name.
_ALPHABETS = {
    "\\mathbf": ("MATHEMATICAL BOLD",),
    "\\mathcal": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    "\\mathscr": ("MATHEMATICAL SCRIPT", "SCRIPT"),
    "\\mathbb": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    "\\mathfrak": ("MATHEMATICAL FRAKTUR", "BLACK-LETTER"),
}
_WORDS = ("word", "function", "unknown")
_OPERANDS = (*_WORDS, "letter", "number", "accent", "fence", "group", "command")

_ARGUMENT = r"\{(?P<%s>(?:[^{}]|\{[^{}]*+\})*+)\}"
_OPTIONS = r"\*?(?:\[[^\[\]]{0,200}\]){0,2}"
_PROSE = re.compile(
    rf"""(?:[\s~]?\\[A-Za-z]*cite[A-Za-z]*
        | \\(?:label|index|footnote|[hv]space|begin|end|(?:text)?color|href))
        {_OPTIONS}{_ARGUMENT % "gone"}
    | \\(?P<reference>(?:eq|auto|page|name|[cCv])?ref)\*?{_ARGUMENT % "label"}
    | (?P<quantity>{SIUNITX.pattern})
    | \\(?P<accent>['`^"~=.]|[cuvHkr](?![A-Za-z]))\s?\{{?\\?(?P<letter>[A-Za-z])
    | (?P<command>\\[A-Za-z]+)\*?(?P<called>(?=\{{[^}}]))? | \\(?P<escaped>.) | ---? | `` | '' | [{{}}~$]""",
    re.VERBOSE | re.DOTALL,
)
_PROSE_SIGNS = {"--": "–", "---": "—", "``": "“", "''": "”", "~": " ", "$": "\\$", "{": "", "}": ""}
_PROSE_ACCENTS = dict(
    zip(
        "'`^\"~=.cuvHkr",
        "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u0306\u030c\u030b\u0328\u030a",
        strict=True,
    )
)
_ESCAPES = {"$": "\\$", **dict.fromkeys("\\,;: \n", " "), **dict.fromkeys("-/!@", "")}
_MATH = re.compile(r"\\\$|\$((?:\\.|[^$\\])++)\$", re.DOTALL)
_INNER_MATH = re.compile(r"(?<!\\)\$([^$]*)\$")
_ENVIRONMENT = re.compile(r"\\begin\s*\{(?:align|flalign|eqnarray|gather|multline|IEEE)")


@lru_cache(maxsize=4096)
def readable_math(latex: str) -> str:
    """A formula without its delimiters as Unicode: `α₁² ≤ T_eff`. An unknown command shows its name."""
    return " ".join(_show_row(parse_formula(latex), tight=False).split()).strip("; ")


def plain_text(latex: str) -> str:
    """Prose as Unicode, without citations. Mathematics stays LaTeX between `$`; a dollar is `\\$`."""
    parts: list[str] = []
    at = 0
    for formula in find_formulas(latex):
        body = without_layout(latex[formula.body_start : formula.body_end])
        body = _INNER_MATH.sub(r"\\(\1\\)", body)
        if _ENVIRONMENT.match(latex, formula.start) and ("&" in body or "\\\\" in body):
            body = f"\\begin{{aligned}}{body}\\end{{aligned}}"
        if body.endswith("\\") and not body.endswith("\\\\"):
            body = body[:-1]
        math = f"${body}$" if body else ""
        parts += [
            _PROSE.sub(_show_prose, latex[at : formula.start]),
            f" {math} " if formula.display else math,
        ]
        at = formula.end
    parts.append(_PROSE.sub(_show_prose, latex[at:]))
    return " ".join("".join(parts).split())


def split_math(description: str) -> list[tuple[str, bool]]:
    """The pieces of what `plain_text` gave, each with whether it is mathematics (then without its `$`)."""
    pieces: list[tuple[str, bool]] = []
    at = 0
    for match in _MATH.finditer(description):
        if match[1]:
            pieces += [(description[at : match.start()], False), (match[1], True)]
            at = match.end()
    pieces.append((description[at:], False))
    return [(text if is_math else text.replace("\\$", "$"), is_math) for text, is_math in pieces if text]


def readable(description: str) -> str:
    """What `plain_text` gave, with its mathematics as Unicode too."""
    return "".join(readable_math(text) if is_math else text for text, is_math in split_math(description))


def _show_prose(match: re.Match[str]) -> str:
    if match["gone"] is not None:
        return ""
    if match["reference"]:
        return f"({match['label']})" if match["reference"] == "eqref" else match["label"]
    if match["quantity"]:
        return _show_quantity(match[0]).replace("$", "\\$")
    if match["escaped"]:
        return _ESCAPES.get(match["escaped"], match["escaped"])
    if command := match["command"]:
        if match["called"] is not None or command in SILENT:
            return ""
        return "/" if command == "\\slash" else CHARACTERS.get(command) or _look_up(command)
    if match["accent"]:
        return unicodedata.normalize("NFC", match["letter"] + _PROSE_ACCENTS[match["accent"]])
    return _PROSE_SIGNS[match[0]]


def _show_quantity(latex: str) -> str:
    siunitx = SIUNITX.match(latex)
    return readable_math(SIUNITX.sub("", siunitx_math(siunitx)) if siunitx else latex[latex.index("{") :])


def _look_up(command: str) -> str:
    """A rarer command's character, or else its name."""
    return _rare_characters().get(command, command[1:])


@cache
def _rare_characters() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    return {
        latex.removeprefix("\\ensuremath").strip("{}"): chr(code).replace("$", "\\$")
        for code, latex in sorted(get_builtin_uni2latex_dict().items(), reverse=True)
    }


def _show_row(nodes: Sequence[Node], *, tight: bool) -> str:
    parts: list[str] = []
    previous: Node | None = None
    for node in nodes:
        text = _show(node, tight)
        follows_operand = previous is not None and previous.kind in _OPERANDS
        if tight:
            pass
        elif node.kind == "relation" or (node.kind == "operator" and follows_operand and node.text != "/"):
            text = f" {text} "
        elif node.kind in ("separator", "big"):
            text += " "
        if previous is not None and follows_operand and node.kind in _OPERANDS:
            is_word = node.kind in _WORDS or node.font == TEXT
            if is_word or (node.kind != "fence" and (previous.kind in _WORDS or _runs_on(parts[-1]))):
                text = " " + text if not tight or previous.kind in _WORDS else text
        parts.append(text)
        previous = node
    return "".join(parts)


def _runs_on(text: str) -> bool:
    """Whether a letter after this would read as part of its script or denominator."""
    return any(mark in text for mark in "_^/")


def _show(node: Node, tight: bool) -> str:
    text = _show_nucleus(node, tight)
    sup = [child for child in node.sup if child.text != PRIME]
    text += "′" * (len(node.sup) - len(sup))
    return text + _show_script(node.sub, "_", _SUBSCRIPTS) + _show_script(sup, "^", _SUPERSCRIPTS)


def _show_nucleus(node: Node, tight: bool) -> str:
    if node.kind == "accent":
        base = _show_row(node.children, tight=True)
        return base + ACCENTS[node.text] if len(base) <= 3 else f"{node.text[1:]}({base})"
    if node.kind == "command":
        return _show_command(node, tight)
    if node.kind in ("fence", "group"):
        inner = _show_row(node.children, tight=tight).strip("; ")
        return CHARACTERS.get(node.text, "") + inner + CHARACTERS.get(node.closer, "")
    if node.kind == "unknown":
        return _look_up(node.text)
    if node.kind == "quantity":
        return _show_quantity(node.text)
    text = CHARACTERS.get(node.text) or {"&": "", "\\quad": "", "\\\\": ";"}.get(
        node.text, node.text.lstrip("\\")
    )
    if node.kind == "operator" and text == "-":
        return "−"
    return "".join(_in_font(letter, node.font) for letter in text) if node.font in _ALPHABETS else text


def _show_command(node: Node, tight: bool) -> str:
    shown = [_show(child, tight).strip() for child in node.children]
    if node.text == "\\binom":
        return f"C({shown[0]}, {shown[1]})"
    if node.text not in ("\\frac", "\\sqrt"):
        return shown[-1]
    wrapped = [f"({text})" if re.search(r"[ +−/]", text) else text for text in shown]
    return "√" + wrapped[0] if node.text == "\\sqrt" else "/".join(wrapped)


def _show_script(nodes: Sequence[Node], mark: str, small: dict[str, str]) -> str:
    text = _show_row(nodes, tight=True)
    if all(character in small for character in text) and not re.search("[a-z]{3}", text):
        return "".join(small[character] for character in text)
    return mark + (text if len(text) == 1 or re.fullmatch(r"[\w,]+|\([^()]*\)", text) else f"({text})")


def _in_font(letter: str, font: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for alphabet in _ALPHABETS[font]:
        try:
            return unicodedata.lookup(f"{alphabet} {name}")
        except KeyError:
            continue
    return letter
