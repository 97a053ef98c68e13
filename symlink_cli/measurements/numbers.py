"""Numbers as papers write them: in digits or words, with a power of ten and an uncertainty."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_SMALL_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_SMALL = _SMALL_WORDS.split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, start=2)}
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}

NUMBER_WORD = rf"(?i:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})\b"
_DIGITS = r"(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,6}|(?:\ \d{3}){1,6})(?!\d)|\d{1,30}+|(?=\.\d))(?:\.\d{1,30}+)?+"
_RAISED = r"[⁺⁻]?[⁰¹²³⁴-⁹]{1,3}+|\^\(?[-−+]?\d{1,3}+(?:\.\d{1,3}+)?+\)?+"
NUMBER = re.compile(
    rf"""(?:(?P<word>{NUMBER_WORD})
    | (?P<open>\((?=[-−]?[\d.]+\ ?(?:±|\+/?[-−])\ ?[\d.]+\)))?
      (?P<sign>(?:[-−+±]|(?<![^\s(])–)\ ?)?(?P<currency>[€$£¥]\ ?)?
      (?P<digits>{_DIGITS})
      (?:(?P<power>{_RAISED}|(?<=\b10)−\d{{1,2}}(?!\d|\.\d))(?!_\()
        |/(?P<denominator>[1-9]\d{{0,5}})(?![\d.]\d))?
      (?:\ ?(?:±|\+/?[-−])\ ?(?P<error>{_DIGITS})
        | \((?P<last_digits>\d{{1,2}})\)
        | (?P<lopsided>(?:[_^]\([-−+][\d.]{{1,12}}\)|[⁺⁻][⁰¹²³⁴-⁹]{{1,6}}){{2}}))?
      (?(open)\))
      (?:[eE](?P<e>[-−+]?\d{{1,3}})(?!\d)
        | \ ?[×x·⋅*]\ ?10(?P<exponent>{_RAISED}|[-−–]\ ?\d{{1,2}}(?!\d)|[1-9]\d?(?!\d|\.\d)))?)
    (?:(?P<scale>(?:\ (?:hundred|thousand|million|billion|trillion)){{1,2}}|\ ?bn|(?<=\d)k)(?![a-zA-Z]))?""",
    re.VERBOSE,
)


class Number(NamedTuple):
    """`shift` is the power of ten that was written after it, which the start of a range may share."""

    value: Decimal
    uncertainty: Decimal | None = None
    shift: int = 0


def parse_number(match: re.Match[str]) -> Number:
    """The value of a match of `NUMBER`. An uncertainty that differs up and down gives the larger."""
    if match["word"]:
        value = Decimal(sum(_WORDS[word] for word in re.split("[- ]", match["word"].casefold())))
    else:
        value = _decimal(match["digits"])
    uncertainty = None
    if match["error"]:
        uncertainty = _decimal(match["error"])
    elif match["last_digits"]:
        uncertainty = Decimal(match["last_digits"]).scaleb(-len(match["digits"].partition(".")[2]))
    elif match["lopsided"]:
        sides = re.findall(r"\d+(?:\.\d+)?", unicodedata.normalize("NFKC", match["lopsided"]))
        uncertainty = max(map(Decimal, sides), default=None)
    if match["power"] and value:
        value **= _decimal(match["power"])
    if match["denominator"]:
        value /= Decimal(match["denominator"])
    if (match["sign"] or "+")[0] in "-−–":
        value = -value
    shift = _decimal(match["e"] or match["exponent"] or "0")
    shift += sum(_SCALES[word] for word in (match["scale"] or "").split())
    return Number(value * 10**shift, uncertainty and uncertainty * 10**shift, int(shift))


def _decimal(written: str) -> Decimal:
    plain = re.sub("[−–]", "-", unicodedata.normalize("NFKC", written))
    return Decimal(re.sub(r"[ ,^()]", "", plain))
