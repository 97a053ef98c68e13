"""The symbol tokenizer: cuts text so that a symbol's edges fall on token edges.

Markup that only shapes a token becomes a flag on it, so `\\hat{\\mathbf{v}}_{i}` is two tokens, and
every way of typing one symbol gives the same ones.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from symlink_cli.document import Formula
from symlink_cli.linking import commands
from symlink_cli.runtime.vocabulary import Token

INLINE = 1 << 0
DISPLAY = 1 << 1
COMMAND = 1 << 2
CAPITAL = 1 << 3
FORMULA_START = 1 << 4
FORMULA_END = 1 << 5
SUBSCRIPT = 1 << 6
SUPERSCRIPT = 1 << 7
DECORATED = 1 << 8
UPRIGHT = 1 << 9
ROW_START = 1 << 10
SEPARATOR = 1 << 11
SYMBOL_LETTER = 1 << 12

_WITH_ARGUMENT = (
    rf"\\ ?(?P<whole>{commands.OPAQUE})\*?(?:\s?\[[^\[\]]{{0,80}}\]){{0,2}}\s?\{{[^{{}}]{{0,400}}\}}"
)
# The Symlink corpus has white space after some backslashes.
_SPLIT_MARKUP = rf"\\ (?:{commands.SPLIT_IN_CORPUS})\b"
_NUMBER = r"\d+(?:\.\d+)?"
_PROSE_TOKEN = re.compile(
    rf"{_WITH_ARGUMENT}|{_SPLIT_MARKUP}|\\[A-Za-z]+|\\.|{_NUMBER}"
    r"|[A-Z]+[a-zß-öø-ɏ]*|[a-zß-öø-ɏ]+|[^\s{}~$]",
    re.DOTALL,
)
_MATH_TOKEN = re.compile(
    rf"{_WITH_ARGUMENT}|{_SPLIT_MARKUP}|\\[A-Za-z]+|\\.|(?<=[_^])\w|{_NUMBER}|[A-Z]?[a-z]{{3,}}|[^\s~&$]",
    re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def symbol_tokens(text: str, formulas: Sequence[Formula], start: int, end: int) -> list[Token]:
    """The tokens of `text[start:end]`, which holds `formulas` whole."""
    tokens: list[Token] = []
    for formula in formulas:
        tokens += _prose_tokens(text, start, formula.start)
        tokens += _math_tokens(text, formula)
        start = formula.end
    tokens += _prose_tokens(text, start, end)
    return tokens


def _prose_tokens(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _PROSE_TOKEN.finditer(text, start, end):
        word = match[0]
        if word[0] == "\\":
            if word := _command_word(match):
                yield Token(*match.span(), word, COMMAND, 1)
        elif word in (",", "and", "or", ";", "&"):
            yield Token(*match.span(), "|" if word == "&" else word, SEPARATOR)
        else:
            yield Token(
                *match.span(), word, CAPITAL if word[0].isupper() else 0, 1 if word[0].isdigit() else 6
            )


def _math_tokens(text: str, formula: Formula) -> list[Token]:
    tokens: list[Token] = []
    groups = [DISPLAY if formula.display else INLINE]
    pending = 0  # Flags for the next token or group.
    position = FORMULA_START | ROW_START
    prefix_start: int | None = None
    for match in _MATH_TOKEN.finditer(text, formula.body_start, formula.body_end):
        word = match[0]
        if word == "{":
            groups.append(groups[-1] | pending)
            pending = 0
        elif word == "}":
            groups = groups[:-1] or groups
            prefix_start = None
        elif word in ("_", "^"):
            pending |= SUBSCRIPT if word == "_" else SUPERSCRIPT
        elif word == "\\\\":
            position |= ROW_START
        elif word[1:] in commands.PREFIXES and word[0] == "\\":
            pending |= UPRIGHT if word[1:] in commands.UPRIGHT else DECORATED
            prefix_start = match.start() if prefix_start is None else prefix_start
        else:
            flags = groups[-1] | pending | position
            if word[0] == "\\":
                word = _command_word(match)
                flags |= COMMAND if len(word) > 1 else 0
            if word:
                flags |= (CAPITAL if word[0].isupper() else 0) | (SEPARATOR if word == "," else 0)
                flags |= SYMBOL_LETTER if len(word) == 1 and word.isalpha() else 0
                start = match.start() if prefix_start is None else prefix_start
                tokens.append(Token(start, match.end(), word, flags, 1))
                pending, position, prefix_start = 0, 0, None
        if len(groups) > 64:
            del groups[1]
    if tokens:
        tokens[-1] = tokens[-1]._replace(flags=tokens[-1].flags | FORMULA_END)
    return tokens


def _command_word(match: re.Match[str]) -> str:
    """What the encoder reads for a command; nothing for mere markup."""
    if match["whole"]:
        return "1" if "ref" in match["whole"] else ""
    name = match[0][1:]
    if name in commands.WORDS:
        return commands.WORDS[name]
    if name[:1] in ("", " ") or name in commands.SILENT or name in commands.PREFIXES:
        return ""
    return unicodedata.normalize("NFKC", name)


def mend_edges(text: str, formulas: Sequence[Formula], start: int, end: int) -> tuple[int, int]:
    """Widen a span of tokens over the braces and delimiters that belong to it but are no tokens.

    `formulas` are those that the span touches.
    """
    for formula in formulas:
        if formula.body_start <= start and end <= formula.body_end:
            return _balance(text, start, end, formula.body_start, formula.body_end)
    if formulas:
        return min(start, formulas[0].start), max(end, formulas[-1].end)
    return start, end


def _balance(text: str, start: int, end: int, low: int, high: int) -> tuple[int, int]:
    depth = 0
    for brace in _BRACE.finditer(text, start, min(high, end + 200)):
        if brace.start() >= end and depth == 0:
            break
        if brace[0] == "}" and depth == 0:
            opening = text.rfind("{", max(low, start - 200), start)
            start = start if opening < 0 else opening
        else:
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
        end = max(end, brace.end()) if depth == 0 else end
    return start, end
