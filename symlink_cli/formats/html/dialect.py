"""Rewrite the mathematics that papers contain into the part of LaTeX that math-core reads."""

from __future__ import annotations

import re

from symlink_cli.latex.patterns import GROUP, OPTION
from symlink_cli.latex.readable import plain_text
from symlink_cli.latex.siunitx import SIUNITX, siunitx_math

# math-core has no command that tags an element, so a span travels through it as a colour. Until the author's
# own colours are gone, the span is a group that begins with one private-use character.
FIRST_TAG = 0xF0000
TAG = re.compile("[\U000f0000-\U0010ffff]")

# Commands of amsmath, physics and the like that rearrange their arguments.
MACROS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "abs": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
    "dv": r"\frac{\mathrm{d}#1}{\mathrm{d}#2}",
    "pdv": r"\frac{\partial#1}{\partial#2}",
}
# A replacement's argument, if it has one, stays behind as a group.
_COMMANDS = {
    "\\" + name: replacement
    for replacement, names in {
        "": """nonumber notag protect xspace allowbreak displaybreak qedhere qed nobreak hfill hfil hss strut
            centering noindent unskip ignorespaces boldmath unboldmath normalfont upshape itshape tiny
            scriptsize footnotesize small normalsize large Large LARGE huge Huge ensuremath smash vcenter
            lefteqn mathclap mathllap mathrlap clap llap rlap shoveleft shoveright hline toprule midrule
            bottomrule par newline linebreak nolinebreak footnotemark leavevmode mathlarger mathsmaller
            qty / - @""",
        r"\left": "mleft",
        r"\right": "mright",
        r"\mathbb": "mathbbm mathds Bbb",
        r"\boldsymbol": "pmb",
        r"\frac": "nicefrac sfrac",
        r"\rm": "sc",
        r"\it": "sl em",
        r"\dots": "dotsc dotsb dotsm dotsi dotso hdots",
        r"\\": "cr",
        r"\mathsf": "mathsfit",
        r"\hat": "Hat",
        r"\overline": "widebar",
        r"\cdot": "centerdot",
        r"\bigcirc": "ocircle",
        r"\times": "cross",
        "_": "sb",
        "^": "sp",
    }.items()
    for name in names.split()
}
_ENVIRONMENTS = {
    name: replacement
    for replacement, names in {
        "{aligned}": "align flalign split alignat alignedat xalignat",
        "{gathered}": "gather multline multlined equation dmath displaymath",
        "{darray}{rcl}": "eqnarray IEEEeqnarray",
        "{cases}": "dcases cases numcases",
        "{array}": "array tabular",
        "{matrix}": "smallmatrix",
        "{pmatrix}": "psmallmatrix",
        "{bmatrix}": "bsmallmatrix",
    }.items()
    for name in names.split()
}
_TEXT_STYLES = frozenset(["textbf", "textit", "textsc", "textsf", "texttt"])
_REWRITTEN = re.compile(
    rf"""(?:\\(?:label|tag|index|vspace|footnote|noalign|cline|(?:text)?color|colorbox|raisebox
            |scalebox|href|hyperlink|hypertarget)\*?{OPTION}?{GROUP}
        | \\(?:hyperref|smash){OPTION} | \\penalty\s*-?\d+)
    | (?P<quantity>{SIUNITX.pattern})
    | \\(?P<style>text(?:rm|normal|up|sl|bf|it|sc|sf|tt)?|emph|[mh]box|(?:short)?intertext)(?P<text>{GROUP})
    | \\ce(?P<chemical>{GROUP})
    | (?P<sized>\\(?:m?left|m?right|[bB]igg?[lr]?)\s*)(?P<angle>[<>])
    | (?P<rule>\\inferrule\*?{OPTION}?)
    | (?P<operator>\\operatorname\*?)(?=\s*\{{[^}}]*[{{^_])
    | (?P<reference>\\(?:eq|auto|[cC])?ref{GROUP})
    | \\begin\s*\{{(?:array|tabular)\}}{OPTION}?(?P<columns>{GROUP})
    | \\multicolumn(?:{GROUP}){{2}}
    | \\(?P<side>begin|end)\s*\{{(?P<environment>[A-Za-z]+)\*?\}}
        (?:\[[tbc]\])?(?:(?:(?<=at\}})|(?<=at\*\}}))\{{\d+\}} | \{{r[cC]?l\}})?
    | (?P<row>\\\\)\*?(?:\[\s*-?[\d.]+\s*\\?[a-z]+\s*\])?
    | (?P<command>\\[A-Za-z]+ | \\.)""",
    re.VERBOSE | re.DOTALL,
)
_INNER_MATH = re.compile(
    rf"(?<!\\)\$((?:\\.|[^$\\])*+)\$|\\\((.*?)\\\)|\\ensuremath({GROUP})"
    rf"|\{{(?P<tag>{TAG.pattern})(?P<tagged>[^{{}}$]*)\}}"
)
_TEXT_ESCAPES = {ord(sign): "\\" + sign for sign in "#%&_{}"} | {ord("^"): "ˆ", ord("~"): "∼"}


def to_dialect(latex: str) -> str:
    """A formula as math-core reads it, in which the group with tag number `n` has colour `n`."""
    # The second column of `cases*` is text, with `$` around its mathematics.
    latex = re.sub(r"(?<!\\)\$", r"\\ ", _rewritten(latex))
    return TAG.sub(lambda tag: rf"\color[HTML]{{{ord(tag[0]) - FIRST_TAG:06X}}}", latex)


def in_environment(body: str, name: str) -> str:
    """A display's body inside what lays out its lines, given the name of its own environment, if any."""
    if "&" not in body and "\\\\" not in body:
        return body
    body = re.sub(r"\\\\\s*$", "", body)
    if _ENVIRONMENTS.get(name, "{gathered}") == "{gathered}":
        name = "gather"
    return rf"\begin{{{name}}}{body}\end{{{name}}}"


def as_text(text: str, style: str = "text") -> str:
    """What `plain_text` gave, as text in a formula."""
    escaped = re.sub(r"\\(?!\$)", "∖", text).translate(_TEXT_ESCAPES)
    return rf"\{style}{{{escaped}}}" if text else ""


def _rewritten(latex: str) -> str:
    return _REWRITTEN.sub(_rewrite, latex)


def _rewrite(match: re.Match[str]) -> str:
    if command := match["command"]:
        return _COMMANDS[command] + " " if command in _COMMANDS else command
    if match["quantity"]:
        return "{" + _rewritten(SIUNITX.sub(siunitx_math, match[0])) + "}"
    if match["text"]:
        text = _text(match["text"].strip()[1:-1], match["style"])
        return rf"{text}\\" if match["style"].endswith("intertext") else text
    if match["chemical"]:
        return _chemical(match["chemical"].strip()[1:-1])
    if match["angle"]:
        return _rewritten(match["sized"]) + (r"\langle " if match["angle"] == "<" else r"\rangle ")
    if match["operator"] or match["rule"]:
        return r"\mathrm" if match["operator"] else r"\frac"
    if match["reference"]:
        return as_text(plain_text(match[0]))
    if match["columns"]:
        columns = re.sub(rf"[@!<>]{GROUP}", "", re.sub(rf"[pmb]{GROUP}", "l", match["columns"]))
        columns = re.sub(r"\*\{?(\d\d?)\}?\{([^{}]*)\}", lambda many: many[2] * int(many[1]), columns)
        return r"\begin{array}{" + re.sub(r"[^lcr|]", "", columns) + "}"
    if name := match["environment"]:
        known = _ENVIRONMENTS.get(name, f"{{{name}}}")
        return rf"\{match['side']}{known.removesuffix('{rcl}') if match['side'] == 'end' else known}"
    return match["row"] or " "


def _chemical(formula: str) -> str:
    """The commonest of mhchem's notation: counts of atoms, and arrows."""
    formula = re.sub(r"(?<=[A-Za-z)])\d+", r"_{\g<0>}", formula.replace("$", ""))
    formula = formula.replace("<=>", r"\rightleftharpoons ").replace("->", r"\to ")
    return re.sub(r"\\[A-Za-z]+|([A-Za-z]+)", lambda word: as_text(word[1]) if word[1] else word[0], formula)


def _text(content: str, command: str) -> str:
    """Text inside a formula. math-core cannot return to mathematics within it, so it is cut there."""
    style = command if command in _TEXT_STYLES else "text"
    pieces, at = [], 0
    for inner in _INNER_MATH.finditer(content):
        found = inner[inner.lastindex or 0]
        math = inner["tag"] + _words(found, style) if inner["tag"] else _rewritten(found)
        pieces += [_words(content[at : inner.start()], style), f"{{{math}}}"]
        at = inner.end()
    return "{" + "".join(pieces) + _words(content[at:], style) + "}"


def _words(latex: str, style: str) -> str:
    # The bars keep the spaces at either end, which `plain_text` would strip.
    return as_text(plain_text(f"|{latex}|")[1:-1], style)
