"""A glossary as LaTeX for its own paper: nomencl entries, glossaries entries or a longtable."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from math_core import LatexError, LatexToMathML
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from symlink_cli.document import Macro
from symlink_cli.latex.readable import readable_math, split_math
from symlink_cli.notation.entries import Entry, Glossary

_ESCAPES = {character: "\\" + character for character in "#$%&_"} | {
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
}
# The character that quotes for makeindex differs between releases of nomencl (`"` or `%`). Commands that
# print the special characters need no quoting in either.
_INDEX_TEXT = _ESCAPES | {"!": r"\symbol{33}", "%": r"\symbol{37}", "@": r"\symbol{64}"}
_INDEX_MATH = {
    # `\nomenclature` reads its arguments verbatim, and so counts escaped braces too.
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    "|": r"\vert ",
    r"\|": r"\Vert ",
    "!": r"{\symbol{33}}",
    r"\!": r"{\mskip-\thinmuskip}",
    "@": r"{\symbol{64}}",
    '"': r"{\symbol{34}}",
    r"\"": r"\ddot ",
    r"\%": r"{\symbol{37}}",
}
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\?.", re.DOTALL)
# What reads, writes, defines or changes how TeX reads, and what has no place in one formula of a list.
_FORBIDDEN = re.compile(
    r"[%#$&\\]|\\[\\()\[\]]"
    r"|\\(?:[gex]?def|let|futurelet|global|begin|end|par|read|readline|label|tag|special|stop|dump"
    r"|[Gg]ls\w*|(?:begin|end)group|[be]group|\w*(?:mode|code)|(?:open|close)(?:in|out))"
    r"|(?i:\\\w*(?:input|include|write|csname|command|environment|tokens|file|lua|shell|usename"
    r"|package|makeat|explsyntax|expandargs)\w*)"
)
# TeX reads `^^5c` as a backslash, and stops at a script that is a space.
_BAD_SCRIPT = re.compile(r"\^\^|(?<!\\)[_^]\s*(?:~|\\\W)")
_MAX_FORMULA = 1000


def nomencl(glossary: Glossary) -> str:
    r"""`\nomenclature` lines whose sort prefixes keep the glossary's order."""
    lines = [r"% Needs \usepackage{nomencl} and \makenomenclature; \printnomenclature prints the list."]
    symbols = _symbols(glossary, indexed=True)
    for number, (entry, symbol) in enumerate(zip(glossary.entries, symbols, strict=True), 1):
        description = _description(entry, indexed=True)
        lines.append(rf"\nomenclature[a{number:05}]{{{symbol}}}{{{description}}}")
    return "\n".join(lines) + "\n"


def glossaries(glossary: Glossary) -> str:
    r"""`\newglossaryentry` definitions with keys such as `sym:theta-0`, sorted as the glossary is."""
    lines = [
        r"% Needs \usepackage{glossaries} and \makeglossaries; \glsaddall\printglossaries prints the list."
    ]
    seen: Counter[str] = Counter()
    for number, (entry, symbol) in enumerate(zip(glossary.entries, _symbols(glossary), strict=True), 1):
        key = "-".join(re.findall(r"[a-zA-Z0-9]+", entry.symbol)) or "symbol"
        seen[key] += 1
        suffix = f":{seen[key]}" if seen[key] > 1 else ""
        lines.append(
            rf"\newglossaryentry{{sym:{key}{suffix}}}{{name={{{symbol}}}, sort={{a{number:05}}},"
            f"\n  description={{{_description(entry)}}}}}"
        )
    return "\n".join(lines) + "\n"


def longtable(glossary: Glossary) -> str:
    """A table that breaks across pages, with a column for values or units if any entry has one."""
    entries = glossary.entries
    columns = {
        "Symbol": _symbols(glossary),
        "Description": [_text(entry.description) for entry in entries],
    }
    optional = {
        "Value": [_text(entry.value or "") for entry in entries],
        "Unit": [_text(entry.unit or "") for entry in entries],
    }
    optional = {title: cells for title, cells in optional.items() if any(cells)}
    columns |= optional
    width = 0.7 - 0.15 * len(optional)
    lines = [
        r"% Needs \usepackage{longtable}.",
        rf"\begin{{longtable}}{{lp{{{width:.2f}\linewidth}}{'l' * len(optional)}}}",
        r"\hline",
        " & ".join(columns) + r" \\",
        r"\hline",
        r"\endhead",
        *(" & ".join(row) + r" \\" for row in zip(*columns.values(), strict=True)),
        r"\hline",
        r"\end{longtable}",
    ]
    return "\n".join(lines) + "\n"


def _symbols(glossary: Glossary, *, indexed: bool = False) -> list[str]:
    prose_macros = _prose_macros(glossary.macros)
    return [_symbol(entry, prose_macros, indexed) for entry in glossary.entries]


def _prose_macros(macros: Sequence[Macro]) -> set[str]:
    """The commands that open mathematics, themselves or through another, and so cannot stand inside it."""
    callers = defaultdict(list)
    for macro in macros:
        for token in set(_TOKEN.findall(macro.body)):
            callers[token].append("\\" + macro.name)
    found: set[str] = set()
    pending = ["$", r"\("]
    while pending:
        found.add(command := pending.pop())
        pending += callers.pop(command, [])
    return found


def _symbol(entry: Entry, prose_macros: set[str], indexed: bool) -> str:
    for latex in (*entry.spellings, entry.symbol):
        if _is_contained(latex) and prose_macros.isdisjoint(_TOKEN.findall(latex)):
            return rf"\ensuremath{{{_math(latex, indexed)}}}"
    return rf"\mbox{{{_escape(readable_math(entry.symbol), indexed)}}}"


def _description(entry: Entry, *, indexed: bool = False) -> str:
    quantity = " ".join(part for part in (entry.value, entry.unit) if part)
    return _text(entry.description, indexed) + (f" ({_text(quantity, indexed)})" if quantity else "")


def _text(description: str, indexed: bool = False) -> str:
    """Prose is escaped. So is mathematics, in its readable form, unless it is known to be only that."""
    pieces = []
    for piece, is_math in split_math(description):
        if is_math and _is_contained(piece) and _is_standard(piece):
            pieces.append(f"${_math(piece, indexed)}$")
        else:
            pieces.append(_escape(readable_math(piece) if is_math else piece, indexed))
    return "".join(pieces)


def _is_contained(latex: str) -> bool:
    """Whether a formula stays between its delimiters and has no command that acts outside them."""
    if not latex.strip() or len(latex) > _MAX_FORMULA or not latex.isprintable() or _BAD_SCRIPT.search(latex):
        return False
    depth = 0
    for token in _TOKEN.findall(latex):
        depth += (token == "{") - (token == "}")
        if depth < 0 or _FORBIDDEN.fullmatch(token):
            return False
    return depth == 0


def _is_standard(latex: str) -> bool:
    """Whether a formula is well formed and made of known mathematical commands."""
    try:
        LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state(latex, displaystyle=False)
    except LatexError:
        return False
    return True


def _math(latex: str, indexed: bool) -> str:
    tokens = _TOKEN.findall(re.sub(r"\s+", " ", latex))
    special = _INDEX_MATH if indexed else {}
    return "".join(
        special.get(token) or (token if token.isascii() else rf"{{\mbox{{{_escape(token, indexed)}}}}}")
        for token in tokens
    )


def _escape(text: str, indexed: bool) -> str:
    escapes = _INDEX_TEXT if indexed else _ESCAPES
    pieces = []
    for script, run in groupby(re.sub(r"\s+", " ", text), key=_script):
        characters = unicodedata.normalize("NFKC" if script else "NFC", "".join(run))
        escaped = "".join(escapes.get(character) or _portable(character) for character in characters)
        pieces.append(rf"\text{script}script{{{escaped}}}" if script else escaped)
    return "".join(pieces)


def _script(character: str) -> str:
    match = re.match("<(super|sub)>", unicodedata.decomposition(character))
    return match[1] if match else ""


def _portable(character: str) -> str:
    """pdfLaTeX reads accented letters as they are, but not Greek or mathematical signs."""
    if unicodedata.category(character) in ("Cc", "Cf", "Mn"):
        return ""
    if character.isascii() or unicodedata.name(character, "").startswith(("LATIN", "CYRILLIC")):
        return character
    command: str = get_builtin_uni2latex_dict().get(ord(character), character)
    return command + "{}" if command[0] == "\\" and command[-1].isalpha() else command
