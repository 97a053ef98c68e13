"""Formulas as MathML, in which chosen spans carry attributes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from symlink_cli.formats.html.brackets import has_runaway_brackets
from symlink_cli.formats.html.dialect import FIRST_TAG, MACROS, TAG, as_text, in_environment, to_dialect
from symlink_cli.latex.readable import readable_math, split_math

# math-core recurses on the machine's stack, and the whole process dies when that runs out. A formula
# with more commands than this, or with a definition that could multiply them, is not given to it.
_MAX_COMMANDS = 1500
_DEFINITION = re.compile(r"\\(?:g?def|let|[a-z]*command)(?![A-Za-z])")
_MAX_REPAIRS = 20
_LONG_INLINE = 24

_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, macros=MACROS)
_DOUBLE_SCRIPT = re.compile(r"(\d+): Duplicate subscript")
_UNKNOWN = re.compile(r'Unknown command "(\\[A-Za-z]+)"')
_COLOURED = re.compile(r'<mrow style="color:#([0-9A-F]{6});">(?:<mi>([^<]*)</mi></mrow>)?')
# math-core leaves out the space after a function's name before a group, and a tagged span is a group.
_APPLIED = re.compile(r'<mo>(?=&ApplyFunction;</mo>(?:<ms[a-z]+>)?<mrow style="color)')


class Span(NamedTuple):
    """Part of a formula, and the attributes of the element that is to hold it."""

    start: int
    end: int
    attributes: Markup


def mathml(latex: str, spans: Sequence[Span] = (), *, environment: str | None = None) -> Markup:
    """A formula's body as MathML, or as Unicode if it cannot be converted.

    `environment` is None for inline mathematics, else the name of the display's environment or "".
    """
    return _convert(latex, tuple(spans), environment)


def described(description: str) -> Markup:
    """Plain text with mathematics between `$` signs, as in an entry."""
    return Markup().join(mathml(piece) if is_math else piece for piece, is_math in split_math(description))


@lru_cache(maxsize=16384)
def _convert(latex: str, spans: tuple[Span, ...], environment: str | None) -> Markup:
    latex = TAG.sub("\ufffd", latex)
    spans = _nested(spans, len(latex))
    for tried in (spans, ()) if spans else ((),):
        if (converted := _try(_tagged(latex, tried), environment)) is not None:
            html = _with_attributes(converted, tried)
            break
    else:
        return _as_unicode(latex, spans)
    # MathML does not wrap, so a long formula scrolls by itself on a narrow screen.
    is_long = environment is None and html.count("</m") > _LONG_INLINE
    return Markup('<span class="long">{}</span>').format(html) if is_long else html


def _nested(spans: Sequence[Span], length: int) -> tuple[Span, ...]:
    """The spans, outermost first, less those that cross an earlier one."""
    kept: list[Span] = []
    ends = [length]
    for start, end, attributes in sorted(spans, key=lambda span: (span.start, -span.end)):
        while len(ends) > 1 and ends[-1] <= start:
            ends.pop()
        if 0 <= start < end <= ends[-1]:
            kept.append(Span(start, end, attributes))
            ends.append(end)
    return tuple(kept[:_MAX_COMMANDS])


def _tagged(latex: str, spans: Sequence[Span]) -> str:
    edges = [(span.start, 1, "{" + chr(FIRST_TAG + number)) for number, span in enumerate(spans)]
    edges += [(span.end, 0, "}") for span in spans]
    pieces, at = [], 0
    for offset, _, edge in sorted(edges):
        pieces += [latex[at:offset], edge]
        at = offset
    return "".join(pieces) + latex[at:]


def _try(latex: str, environment: str | None) -> str | None:
    if latex.count("\\") > _MAX_COMMANDS or latex.count("{") > 2 * _MAX_COMMANDS:
        return None
    latex = to_dialect(latex if environment is None else in_environment(latex, environment))
    if _DEFINITION.search(latex) or has_runaway_brackets(latex):
        return None
    for _ in range(_MAX_REPAIRS):
        try:
            return _CONVERTER.convert_with_local_state(latex, displaystyle=environment is not None)
        except LatexError as error:
            if (repaired := _repair(latex, str(error))) is None:
                break
            latex = repaired
    return None


def _repair(latex: str, error: str) -> str | None:
    """An unknown command is shown by its name; a second subscript gets an empty base of its own."""
    if unknown := _UNKNOWN.search(error):
        shown = as_text(readable_math(unknown[1]))
        return re.sub(re.escape(unknown[1]) + "(?![A-Za-z])", lambda _: f"{{{shown}}}", latex)
    if double := _DOUBLE_SCRIPT.match(error):
        data, at = latex.encode(), int(double[1])
        return (data[:at] + b"{}" + data[at:]).decode(errors="replace")
    return None


def _with_attributes(converted: str, spans: Sequence[Span]) -> Markup:
    def replace(match: re.Match[str]) -> str:
        number = int(match[1], 16)
        attributes = spans[number].attributes if number < len(spans) else ""
        return f"<mi {attributes}>{match[2]}</mi>" if match[2] else f"<mrow {attributes}>"

    return Markup(_COLOURED.sub(replace, _APPLIED.sub('<mo lspace="0.1667em">', converted)))


def _as_unicode(latex: str, spans: Sequence[Span]) -> Markup:
    pieces, at = [], 0
    for start, end, attributes in spans:
        if start >= at:
            symbol = Markup("<span {}>{}</span>").format(attributes, readable_math(latex[start:end]))
            pieces += [escape(readable_math(latex[at:start])), symbol]
            at = end
    pieces.append(escape(readable_math(latex[at:])))
    return Markup('<span class="unparsed" title="{}">{}</span>').format(latex, Markup(" ").join(pieces))
