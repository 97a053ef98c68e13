"""Cut a formula into tokens, with one spelling for each and without what only affects the layout."""

from __future__ import annotations

import re
import unicodedata

from symlink_cli.latex.math_commands import ALIASES, SILENT
from symlink_cli.latex.patterns import GROUP
from symlink_cli.latex.siunitx import SIUNITX

Token = tuple[str, int, int]

_SIZE = r"\\(?:m?left|m?right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*"
_TOKEN = re.compile(
    rf"""(?P<plain>[A-Za-z0-9_^{{}}()+,=](?<!=(?=:)))
    | \\(?:label|tag|[hv]space|[hv]?phantom|color|textcolor|(?:eq|c|C|auto)?ref|cite[pt]?|index|mspace
          |raisebox|scalebox|hyperlink|hypertarget)\*?{GROUP}
    | \\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{{2}} | {_SIZE}\. | \\\s
    | (?P<quantity>{SIUNITX.pattern} | \\ce{GROUP})
    | (?P<edge>\\begin\s*\{{(?:(?:sub)?array|alignat\*?|alignedat|IEEEeqnarray\*?)\}}(?:\[[tcb]\])?{GROUP}
          | \\(?:begin|end){GROUP} | \\\\(?:\[-?[\d.]+\s*[a-z]{{2}}\])?)
    | (?P<starred>\\operatorname)\*
    | (?:{_SIZE})?(?P<other>\\[A-Za-z]+ | \\. | := | =: | \.\.\. | [^\s~])""",
    re.VERBOSE,
)
_UNICODE_FONTS = {
    "DOUBLE-STRUCK": "\\mathbb",
    "SCRIPT": "\\mathcal",
    "FRAKTUR": "\\mathfrak",
    "BLACK-LETTER": "\\mathfrak",
    "BOLD": "\\mathbf",
    "SANS-SERIF": "\\mathsf",
}


def tokenize(latex: str) -> list[Token]:
    """Each token's text, start and end."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(latex):
        group = match.lastgroup
        if group == "plain":
            tokens.append((match[0], match.start(), match.end()))
        elif group == "edge":
            tokens += [(part, match.start(), match.end()) for part in _edge(match[0])]
        elif group and (text := ALIASES.get(match[group], match[group])) not in SILENT:
            if text.isascii() or len(text) > 1:
                tokens.append((text, match.start(), match.end()))
            else:
                tokens += [(part, match.start(), match.end()) for part in _spell_out(text)]
    return tokens


def _edge(command: str) -> list[str]:
    """A matrix, an array or a list of cases is a group; the edge of another environment is a line break."""
    is_opening = command.startswith("\\begin")
    if "matrix" in command:
        return ["{", "["] if is_opening else ["]", "}"]
    if "cases" in command or "{array" in command or "{subarray" in command:
        return ["{" if is_opening else "}"]
    return ["\\\\"]


def _spell_out(character: str) -> list[str]:
    """The LaTeX for a character that has its font or position built in, such as `ℝ` or `²`."""
    plain = unicodedata.normalize("NFKC", character)
    if plain == character or len(plain) != 1 or plain.isspace():
        return [character]
    plain = ALIASES.get(plain, plain)
    position = unicodedata.decomposition(character).partition(" ")[0]
    if position in ("<sub>", "<super>"):
        return ["_" if position == "<sub>" else "^", plain]
    name = unicodedata.name(character, "")
    return [*[font for word, font in _UNICODE_FONTS.items() if word in name][:1], plain]
