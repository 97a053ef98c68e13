"""A paragraph as a reader sees it: Unicode text, with the way back to the LaTeX for each character."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from symlink_cli.document import Formula
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.latex.math_commands import ALIASES, CHARACTERS, FUNCTIONS
from symlink_cli.latex.patterns import GROUP
from symlink_cli.latex.siunitx import SIUNITX, siunitx_math
from symlink_cli.linking.tokenizer import mend_edges
from symlink_cli.measurements.records import Phrase

# How a character is set. A declared unit is the argument of a unit macro.
PROSE, ITALIC, UPRIGHT, DECLARED = "piud"
# What stands for a cross-reference, and for a formula that is too long to state a value.
_REFERENCE, _FORMULA = "N", "X"
_MAX_FORMULA = 160
_MAX_DEPTH = 8

_SUPERSCRIPTS = dict(zip("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", strict=True))
_SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
_RAISERS = ("^", "\\textsuperscript")
_MARKUP = re.compile(
    rf"""\\unit(?:frac)?\[(?P<number>[^\[\]=]{{1,80}})\](?P<unit>(?:{GROUP}){{1,2}})
    | (?P<siunitx>{SIUNITX.pattern})
    | (?P<gone>(?<![\d.])[\d.]{{1,8}}\s?\\(?:text|line|column)(?:width|height)
        | ~?\\(?:[a-zA-Z]*cite[a-zA-Z]*|label|tag|index|[hv]space|[hv]?phantom|begin|end|color|[a-z]+color|url
        |href|includegraphics|cline|cmidrule|addlinespace|[a-z]{{3,6}}rule)(?![a-zA-Z])\*?
        (?:\[[^\[\]]{{0,200}}\]|\([lr]{{1,2}}\)){{0,2}}(?:{GROUP})?)
    | (?P<reference>\\[a-zA-Z]*ref\*?{GROUP})
    | (?P<script>\ ?[_^]|\\text(?:sub|super)script)\s?
        (?P<raised>{GROUP}|\\(?:math[a-z]*|text[a-z]*|ce|ch){GROUP}|\\[a-zA-Z]+|[-−]\d|[^\s\\{{}}$])
    | \\(?:[dts]|nice)?frac\s?(?P<above>{GROUP}|\d)\s?(?P<below>{GROUP}|\d)
    | (?P<upright>\\(?:mathrm|text|textrm|textnormal|mbox|hbox|mathsf|operatorname|mathup)\s?\{{)
    | (?P<sign>\\r\s?(?:\{{A\}}|A)|\\mathring\s?\{{A\}}|\{{[,.]\}}|---?|``|''
        |\\[a-zA-Z]+|\\.|[-~{{}}&\u00b5\u2126\u212b℃º˚])""",
    re.VERBOSE | re.DOTALL,
)
_SIGNS = {
    **dict.fromkeys(
        ["\\,", "\\;", "\\:", "\\ ", "\\\\", "\\quad", "\\qquad", "\\thinspace", "\\xspace"], " "
    ),
    **dict.fromkeys(["\\textdegree", "\\degree", "\\arcdeg", "\\circ", "º", "˚"], "°"),
    **dict.fromkeys(["\\euro", "\\texteuro", "\\EUR", "\\officialeuro", "\\geneuro"], "€"),
    **dict.fromkeys(["\\AA", "\\r{A}", "\\r A", "\\mathring{A}", "\\angstrom", "\u212b"], "Å"),
    **dict.fromkeys(["\\celsius", "\\textcelsius", "℃"], "°C"),
    **dict.fromkeys(["\\textmu", "\\micro", "\u00b5"], "μ"),
    **dict.fromkeys(["\\textohm", "\\ohm", "\u2126"], "Ω"),
    **dict.fromkeys(["\\textperthousand", "\\permil", "\\perthousand"], "‰"),
    **dict.fromkeys(["\\textasciitilde", "\\texttildelow"], "∼"),
    "\\textpm": "±",
    "\\texttimes": "×",
    "\\textminus": "−",
    "\\textless": "<",
    "\\textgreater": ">",
    "\\textendash": "–",
    "\\pounds": "£",
    "\\percent": "%",
    "\\arcsec": " arcsec",
    "\\arcmin": " arcmin",
    "\\micron": " μm",
    "\\odot": "☉",
    "\\sun": "☉",
    "\\cdot": "·",
    "\\sqrt": "√",
    "\\slash": "/",
    "--": "–",
    "---": "—",
    "``": "“",
    "''": "”",
    "{,}": ",",
    "{.}": ".",
}
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}\})|(?<=\{0),")
_ABOUT = re.compile(r"(?<![^\s(=<>–])~\s?[-−]?\d")


@dataclass(frozen=True, slots=True)
class Rendering:
    """Character `i` of `text` is set as `fonts[i]` and stands for `starts[i]:ends[i]` of the paragraph."""

    text: str
    fonts: str
    starts: Sequence[int]
    ends: Sequence[int]
    latex: str
    formulas: Sequence[Formula]

    def phrase(self, start: int, end: int) -> Phrase:
        """A span of the rendering, placed in the paragraph. It takes the delimiters that it ends at."""
        left, right = self.starts[start], self.ends[end - 1]
        touched = formulas_touching(self.formulas, left, right)
        if touched and touched[0].body_start <= left and right <= touched[0].body_end:
            left, right = mend_edges(self.latex, touched, left, right)
        elif touched:
            if start == 0 or self.starts[start - 1] < touched[0].start:
                left = min(left, touched[0].start)
            if end == len(self.text) or self.starts[end] >= touched[-1].end:
                right = max(right, touched[-1].end)
        return Phrase(left, right, self.text[start:end])

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The part of the rendering that stands for a span of the paragraph."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def formula_span(self, at: int) -> tuple[int, int] | None:
        """The rendering of the formula that a character lies in."""
        for formula in formulas_touching(self.formulas, self.starts[at], self.ends[at]):
            return self.span(formula.start, formula.end)
        return None


def render(text: str, formulas: Sequence[Formula], start: int = 0, end: int | None = None) -> Rendering:
    """Render `text[start:end]`. Plain text comes through as it is, but for runs of white space."""
    end = len(text) if end is None else end
    formulas = [f for f in formulas_touching(formulas, start, end) if start <= f.start and f.end <= end]
    page = _Page()
    for formula in formulas:
        page.typeset(text, start, formula.start, PROSE)
        if formula.display:
            page.put(" ", PROSE, formula.start, formula.start)
        if formula.body_end - formula.body_start > _MAX_FORMULA:
            page.put(_FORMULA, ITALIC, formula.start, formula.end)
        else:
            page.typeset(text, formula.body_start, formula.body_end, ITALIC)
        start = formula.end
    page.typeset(text, start, end, PROSE)
    return Rendering("".join(page.text), "".join(page.fonts), page.starts, page.ends, text, formulas)


@dataclass(slots=True)
class _Page:
    depth: int = 0
    text: list[str] = field(default_factory=list)
    fonts: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def put(self, shown: str, font: str, start: int, end: int, *, copied: bool = False) -> None:
        for offset, character in enumerate(shown):
            if character.isspace():
                if not self.text or self.text[-1] == " ":
                    continue
                character = " "
            self.text.append(character)
            self.fonts.append(font)
            self.starts.append(start + offset if copied else start)
            self.ends.append(start + offset + 1 if copied else end)

    def typeset(self, text: str, start: int, end: int, font: str) -> None:
        fonts = [font]
        for match in _MARKUP.finditer(text, start, end):
            self.put(text[start : match.start()], fonts[-1], start, match.start(), copied=True)
            start = match.end()
            if match["upright"] or match[0] == "{":
                fonts.append(UPRIGHT if match["upright"] and fonts[-1] == ITALIC else fonts[-1])
            elif match[0] == "}":
                del fonts[max(1, len(fonts) - 1) :]
            elif match[0] == "\\rm" and fonts[-1] == ITALIC:
                fonts[-1] = UPRIGHT
            elif match["siunitx"] or match["unit"]:
                number, unit = _number_and_unit(match)
                self.put(self._inner(number, ITALIC), font, *match.span())
                self.put(unit and f" {self._inner(unit, UPRIGHT)}", DECLARED, *match.span())
            elif not match["gone"]:
                shown = self._show(match, fonts[-1])
                self.put(shown, fonts[-1], *match.span())
                # The space that ends a command's name is not printed: `\mu m`.
                start += (
                    shown in ("μ", "Δ", "δ", "°")
                    and match[0][-1].isalpha()
                    and text.startswith(" ", start, end)
                )
        self.put(text[start:end], fonts[-1], start, end, copied=True)

    def _inner(self, latex: str, font: str) -> str:
        page = _Page(self.depth + 1)
        if self.depth < _MAX_DEPTH:
            latex = latex.replace("$", "")
            page.typeset(latex, 0, len(latex), font)
        return "".join(page.text).strip()

    def _show(self, match: re.Match[str], font: str) -> str:
        if match["reference"]:
            return _REFERENCE
        if match["script"]:
            return _script(self._inner(match["raised"], ITALIC), raised=match["script"].strip() in _RAISERS)
        if match["above"]:
            parts = (self._inner(match[name], font) for name in ("above", "below"))
            return "/".join(f"({part})" if re.search("[ +−/]", part) else part for part in parts)
        sign = match[0]
        if sign == "~":
            return "∼" if font == PROSE and _ABOUT.match(match.string, match.start()) else " "
        if sign in ("-", "&"):
            return sign if font != ITALIC else "−" if sign == "-" else " "
        command = ALIASES.get(sign, sign)
        shown = _SIGNS.get(sign) or CHARACTERS.get(command, "")
        return f" {command[1:]} " if command in FUNCTIONS else unicodedata.normalize("NFC", shown)


def _number_and_unit(match: re.Match[str]) -> tuple[str, str]:
    """The LaTeX of each, from a command of the siunitx or the units package."""
    if match["unit"]:
        return match["number"], match["unit"].replace("}{", "}/{")
    call = SIUNITX.match(_DECIMAL_COMMA.sub(".", match[0]))
    assert call
    number, upright, unit = siunitx_math(call).partition("\\mathrm{")
    return " and ".join(number.rsplit(",\\ ", 1)), upright + unit


def _script(text: str, *, raised: bool) -> str:
    text = text.replace(" ", "")
    small = _SUPERSCRIPTS if raised else _SUBSCRIPTS
    if text in ("°", "☉", "⊕", "′", "*") or (raised and text == "o"):
        return text.replace("o", "°")
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return ("^" if raised else "_") + (text if text.isalnum() else f"({text})")
