"""Find the unit that follows a number."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from symlink_cli.measurements.rendering import DECLARED, ITALIC, PROSE
from symlink_cli.measurements.unit_names import SYMBOLS, WORDS

# Text that was copied from a PDF or a web page has lost its superscripts, as in `m s−1` and `cm3`.
_FACTOR = re.compile(
    r"""(?P<name>(?:wt|at|vol|mol)\.?\ ?%|p\.u\.|per\ cent|degrees?\ (?:Celsius|C)\b|°\ ?[CFK](?![a-zA-Z])
        |°[NSEW](?![a-zA-Z])|[kMG]?[tg](?=\ ?CO[2₂])|[MRL][☉⊕]|μ\ (?=[a-zA-Z]{1,3}\b)[a-zA-Z]+|Ω\ ?m\b
        |(?i:percentage\ points?|orders?\ of\ magnitude)|[a-zA-ZμΩÅ]+|[%‰°€$£¥])
    (?P<label>(?:_\w{1,8}?(?=[\W⁰¹²³]|$)|_\([^()]{1,12}\)|[₀-₉]){1,2}|\ ?CO[2₂](?:-?eq?\b)?)?
    (?P<power>⁻?[¹²³⁴-⁹]|\^\(−?\d[./]\d\)|[-−]\ ?[1-4](?![\w%]|\.\d)|[23](?!\w|\.\d))?(?![a-zA-Z\d'’])""",
    re.VERBOSE,
)
_JOINT = re.compile(r" ?/ ?\(?| per | ?[·⋅] ?| |")
_NEGATIVE = re.compile("[-−⁻]")
# After a number these are words or variables more often than units.
_NEVER_FIRST = frozenset(["a", "y", "pp", "second"])
_WORD_AFTER_PER = re.compile(r"(?:square|cubic|unit) ")


class Factor(NamedTuple):
    """`name` is in pint's terms: None for what is no known unit, "" for a unit whose size is in doubt."""

    end: int
    name: str | None
    power: float


def unit_end(text: str, fonts: str, start: int) -> int:
    """Where the unit that starts at `start` ends; `start` if none does."""
    end = start
    while end < len(text) and fonts[end] == DECLARED:
        end += 1
    return max([end, *(factor.end for factor in factors(text, fonts, start))])


def factors(text: str, fonts: str, start: int) -> Iterator[Factor]:
    """The factors of the unit at `start`, for as long as the text reads as one."""
    match = _FACTOR.match(text, start)
    if not match or not _opens(match, fonts):
        return
    sign, bracketed = 1, False
    while True:
        end = match.end()
        if bracketed and text.startswith(")", end):
            end, bracketed = end + 1, False
        yield Factor(end, _pint_name(match), sign * _power(match))
        joint = _JOINT.match(text, end)
        assert joint
        shape = _WORD_AFTER_PER.match(text, joint.end()) if joint[0] == " per " else None
        match = _FACTOR.match(text, shape.end() if shape else joint.end())
        divides = "/" in joint[0] or "per" in joint[0]
        if not match or not _continues(match, joint[0], fonts, divides=divides):
            return
        if shape or (sign < 0 and not divides and not bracketed):
            # `W/m K` may or may not divide by the kelvin.
            yield Factor(match.end(), "", 1)
        sign = -1 if divides or bracketed else 1
        bracketed = bracketed or "(" in joint[0]


def _opens(match: re.Match[str], fonts: str) -> bool:
    name = match["name"]
    if _pint_name(match) is None:
        # A count of things in each unit: `stems/ha`.
        below = match.string.startswith("/", match.end()) and _FACTOR.match(match.string, match.end() + 1)
        return bool(below and _pint_name(below) and fonts[match.start()] != ITALIC)
    if fonts[match.start()] == ITALIC and len(name) == 1 and name.isascii() and name.isalpha():
        return False
    if name in _NEVER_FIRST and fonts[match.start()] == PROSE:
        return name == "second" and match.string[match.start() - 1 : match.start()] == "-"
    return not (len(name) == 1 and name.isupper() and re.match("-[a-z]{3}", match.string[match.end() :][:4]))


def _continues(match: re.Match[str], joint: str, fonts: str, *, divides: bool) -> bool:
    known = _pint_name(match) is not None
    if divides:
        return known or joint == "/" or (joint == " per " and match["name"].islower())
    if not known or match["name"] in WORDS:
        return bool(known and match["power"])
    if joint != " " or match["power"] or fonts[match.start()] != PROSE:
        return True
    return match["name"] in ("m", "s", "K", "km", "cm", "h") or match.string.startswith("/", match.end())


def _pint_name(match: re.Match[str]) -> str | None:
    name = match["name"]
    if name.startswith("degree") and " " in name:
        name = "°C"
    if name.lower().startswith(("percentage ", "order ", "orders ")):
        return ""
    name = name.replace(" ", "")
    found = SYMBOLS.get(name, WORDS.get(name.lower()))
    # `ms⁻¹` is as often metres a second as it is per millisecond.
    doubtful = match["label"] or (name == "ms" and match["power"])
    return "" if found and doubtful else found


def _power(match: re.Match[str]) -> float:
    written = match["power"] or "1"
    digits = re.findall(r"[\d.]+", unicodedata.normalize("NFKC", written))
    size = float(digits[0]) / (float(digits[1]) or 1 if len(digits) > 1 else 1)
    return -size if _NEGATIVE.search(written) else size
