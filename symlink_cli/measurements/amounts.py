"""Find what could be a quantity by its form: a number, range or list, with its unit.

The model decides which amounts without a known unit are quantities. Values come from here alone.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from symlink_cli.measurements.numbers import NUMBER, NUMBER_WORD, Number, parse_number
from symlink_cli.measurements.records import Magnitude
from symlink_cli.measurements.rendering import DECLARED, PROSE, Rendering
from symlink_cli.measurements.units import unit_end

HAS_NUMBER = re.compile(rf"\d|\b{NUMBER_WORD}")
_OPENING = re.compile(rf"(?:(?<![\w)%°.])[-−+±(–] ?)?(?:[€$£¥] ?)?(?<![\w.^])(?<!\d,)\.?\d|\b{NUMBER_WORD}")
_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_NAMES_IT = re.compile(
    rf"""(?:\b(?i:fig(?:ure)?|tab(?:le)?|eqn?|equation|sec(?:t|tion)?|chap(?:ter)?|appendix|ref(?:erence)?|step
        |theorem|lemma|corollary|proposition|definition|example|exercise|remark|algorithm|listing|phase|case
        |scenario|experiment|version|panel|page|pp?|no|vol|item|type|class|tier|assumption|part|line|row|column
        )s?\.?\ \(?|{_MONTH}\ |[§#]\ ?|[^\W\d][-/]|\w_\(?|\^\(|\d:)$""",
    re.VERBOSE,
)
_IS_A_NAME = re.compile(
    rf"(?:\^?(?:st|nd|rd|th)|s|-?[Dd]|-th|[A-N])\b|\.\d|,\d|:\d|/\d|[_₀-₉]| {_MONTH}"
    r"|[- ](?:half|third|quarter)s?\b| \+ \d"
)
_PRONOUN = re.compile(
    r" (?:of|can|could|may|might|must|should|would|will|has|is|another|hand|that|which|with|to|by"
    r"|needs?)\b|[,.;:)]"
)
_BRACKETED = re.compile(
    r"\[\d{1,3}(?:[,–-] ?\d{1,3}){0,30}\]|\(\d{1,2}(?:[,–] ?\d{1,2}){0,30}\)|^\(?\d{1,2}[.)] "
    r"|(?:(?<=[:;.] )|(?<=[,;] and ))\d\) "
)
_PLURAL = re.compile(r"[\d ,]+00s|(?:1[89]|20)\d0s")
# A figure's panel or an isotope, as in `3H` and `14C`.
_PANEL = re.compile(r"\d[A-JL-N]\b|\d\d[CFHNS]\b")
_YEAR = re.compile(r"(?!2000 [a-z]+s\b)(?:(?:1[89]|20)\d\d|2100)(?!\d|\.\d)")
_RELATION = re.compile("[=≈∼<>≤≥] ?$")
_RANGE = re.compile(r" ?[-–−] ?| (?:up )?to (?:about |around |over )?[∼≈<>]? ?| ?(?:…|\.\.\.) ?")
_LIST = re.compile(r",? (?:and|or) (?:at |of |the )?[∼≈<>]? ?|, | ?[×x] ?")
_LISTED = re.compile(r"\d, $")
_BETWEEN = re.compile(r"\b[Bb]etween (?:about |around |approximately )?[∼≈]? ?$")
_BOUND = re.compile(
    r"""(?:(?P<high>[<≤≲≪⩽]=?|\b(?:(?:less|fewer|lower|smaller)\ than|up\ to|at\ most|below
        |not?\ more\ than))
    | (?P<low>[>≥≳≫⩾]=?|\b(?:(?:more|greater|higher|larger)\ than|at\ least|above|exceed(?:s|ing)?
        |not?\ less\ than))
    )\ ?$""",
    re.VERBOSE | re.IGNORECASE,
)
_APPROXIMATE = re.compile(
    r"(?:[∼≈≃]|\b(?:about|around|approx(?:\.|imately)|roughly|nearly|almost|ca\.|circa|near)) ?$",
    re.IGNORECASE,
)
_FROM = re.compile(r"\b(?:between|from) $", re.IGNORECASE)
# In `3 < x` the number is a lower bound.
_BOUND_AFTER = re.compile(
    r"(?P<low> ?[<≤≲] ?[^\d ]| or (?:more|higher|above)\b)|(?P<high> or (?:less|fewer|lower|below)\b)"
)
# In a formula, a value stands alone between relations. Any other number is arithmetic, and a bare 0 or 1
# states a condition.
_BEFORE_VALUE = re.compile(r"(?:^[ (\[]*|[=≈∼≃≡≅<>≤≥≲≳≪≫∈][ (\[{]*|(?:^| )[a-z]{2,} )$")
_AFTER_VALUE = re.compile(r"[ )\]}]*(?:$|[,.;<>≤≥≲≳=≈]|(?<= )[a-z]{3,}\b)")
_REACH = 32


@dataclass(frozen=True, slots=True)
class Amount:
    """A span of a rendering. `unit` is "" if no known one follows the numbers, which end at `numbers_end`."""

    start: int
    end: int
    numbers_end: int
    numbers: tuple[Number, ...]
    unit: str
    is_range: bool = False
    bound: str | None = None
    approximate: bool = False
    # How many characters before it say that it is a bound or approximate.
    lead: int = 0

    def modifiers(self) -> tuple[str, ...]:
        """Those that its form makes certain."""
        holds = {
            "IsApproximate": self.approximate,
            "IsRange": self.is_range or self.bound,
            "IsList": len(self.numbers) > 1 and not self.is_range,
            "HasTolerance": self.numbers[0].uncertainty,
        }
        return tuple(name for name in holds if holds[name])

    def magnitude(self) -> Magnitude:
        values = [float(number.value) for number in self.numbers]
        if not all(map(math.isfinite, values)):
            return Magnitude()
        if self.is_range and len(values) == 2:
            return Magnitude(low=min(values), high=max(values))
        if len(values) > 1:
            return Magnitude(values=tuple(values))
        error = self.numbers[0].uncertainty
        uncertainty = float(error) if error is not None and math.isfinite(error) else None
        if self.bound:
            low, high = (values[0], None) if self.bound == "low" else (None, values[0])
            return Magnitude(low=low, high=high, uncertainty=uncertainty)
        return Magnitude(value=values[0], uncertainty=uncertainty)


def find_amounts(rendering: Rendering, *, years: bool = False) -> list[Amount]:
    """Without citations, the numbers of figures and equations, arithmetic, and by default years."""
    text = rendering.text
    cited = {
        at
        for match in _BRACKETED.finditer(text)
        if rendering.fonts[match.start()] == PROSE
        for at in range(*match.span())
    }
    return [
        _hedged(text, amount)
        for amount in _joined(text, list(_terms(rendering)))
        if amount.start not in cited and not _is_name(text, amount) and _stands_alone(rendering, amount)
        if years or not _is_year(text, amount)
    ]


def _terms(rendering: Rendering) -> Iterator[Amount]:
    text, at = rendering.text, 0
    while opening := _OPENING.search(text, at):
        start = opening.start()
        # A dash after a quantity makes a range, and a spaced one in prose is punctuation.
        if text[start] in "-–−" and ((at and start - at <= 1) or text[start : start + 2] in ("- ", "– ")):
            start += 2 if text[start + 1] == " " else 1
        if not (match := NUMBER.match(text, start)):
            at = start + 1
            continue
        unit_start = match.end() + (text[match.end() : match.end() + 1] in (" ", "-"))
        end = unit_end(text, rendering.fonts, unit_start)
        if _PANEL.match(text, start) and end == match.end() + 1:
            end = unit_start
        unit = (match["currency"] or "").strip() + text[unit_start:end].strip()
        at = end if end > unit_start else match.end()
        if match["currency"] and text.startswith(("/", " per "), at):
            end = unit_end(f"€{text[at : at + _REACH]}", PROSE * (_REACH + 1), 0) + at - 1
            unit, at = unit + text[at:end], end
        yield Amount(start, at, match.end(), (parse_number(match),), unit)


def _joined(text: str, terms: Sequence[Amount]) -> Iterator[Amount]:
    """Join the terms of ranges and lists, from the right, where the unit stands."""
    joined: list[Amount] = []
    for term in reversed(terms):
        if joined and (whole := _join(text, term, joined[-1])):
            joined[-1] = whole
        else:
            joined.append(term)
    return reversed(joined)


def _join(text: str, left: Amount, right: Amount) -> Amount | None:
    gap = text[left.end : right.start]
    if len(gap) > _REACH or len(right.numbers) > _REACH or left.unit not in ("", right.unit):
        currency = left.unit and text[left.start] == left.unit[0] and not right.unit and _RANGE.fullmatch(gap)
        if not currency:
            return None
    is_label = _is_name(text, left) or (_is_year(text, left) and gap.startswith(","))
    if not left.unit and right.unit and is_label and not _RANGE.fullmatch(gap):
        return None
    first = left.numbers[0]
    whole = replace(right, start=left.start, unit=right.unit or left.unit)
    if len(right.numbers) == 1 and text[right.start] == "±" and not gap.strip():
        return replace(whole, numbers=(first._replace(uncertainty=right.numbers[0].value),))
    is_range = bool(_RANGE.fullmatch(gap) or (" and " in gap and _before(_BETWEEN, text, left.start)))
    is_list = _LIST.fullmatch(gap) and (
        gap != ", " or len(right.numbers) > 1 or not right.unit or _before(_LISTED, text, left.start)
    )
    if not (is_range and len(right.numbers) == 1) and not (is_list and not right.is_range):
        return None
    last = right.numbers[-1]
    if last.shift and not first.shift and 0 < abs(first.value) * 10 ** Decimal(last.shift) <= abs(last.value):
        # `2–3 million` and `3.5–6.1×10⁻⁴`.
        first = Number(first.value.scaleb(last.shift), None, last.shift)
    return replace(whole, numbers=(first, *right.numbers), is_range=is_range)


def _is_name(text: str, amount: Amount) -> bool:
    written = text[amount.start : amount.numbers_end]
    if amount.unit:
        glued_letter = amount.end - amount.numbers_end == 1 and amount.unit.isalpha()
        # `3d`, `1990s` and `Figure 3A`.
        named = (
            amount.unit == "d"
            or _PLURAL.fullmatch(text, amount.start, amount.end)
            or _before(_NAMES_IT, text, amount.start)
        )
        return bool(glued_letter and named)
    if _before(_NAMES_IT, text, amount.start) or _IS_A_NAME.match(text, amount.end):
        return True
    return written.lower() == "zero" or (written.lower() == "one" and bool(_PRONOUN.match(text, amount.end)))


def _is_year(text: str, amount: Amount) -> bool:
    return (
        not amount.unit
        and bool(_YEAR.match(text, amount.start))
        and not _before(_RELATION, text, amount.start)
    )


def _stands_alone(rendering: Rendering, amount: Amount) -> bool:
    text = rendering.text
    if rendering.fonts[amount.end - 1] == DECLARED:
        return True
    opening, closing = rendering.formula_span(amount.start), rendering.formula_span(amount.end - 1)
    if opening and not amount.unit and text[amount.start : amount.end].lstrip("−± ") in ("0", "1"):
        return False
    if opening and not _BEFORE_VALUE.search(text[max(opening[0], amount.start - _REACH) : amount.start]):
        return False
    return not closing or bool(_AFTER_VALUE.match(text, amount.end, closing[1]))


def _hedged(text: str, amount: Amount) -> Amount:
    """With what the words around it say, as in "less than about 5"."""
    about = _before(_APPROXIMATE, text, amount.start)
    start = about.start() if about else amount.start
    bound = _before(_BOUND, text, start)
    if opening := bound or (amount.is_range and _before(_FROM, text, start)):
        start = opening.start()
    bound = bound or _BOUND_AFTER.match(text, amount.end)
    return replace(
        amount, bound=bound.lastgroup if bound else None, approximate=bool(about), lead=amount.start - start
    )


def _before(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, at - _REACH), at)
