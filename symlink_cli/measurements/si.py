"""Convert a measurement to SI base units with pint, where that is certain."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from symlink_cli.measurements.records import Converted, Magnitude, Measurement
from symlink_cli.measurements.rendering import DECLARED
from symlink_cli.measurements.units import factors

if TYPE_CHECKING:
    import pint

# In a sentence with one of these words, degrees Celsius may be a difference, which has no offset.
_DIFFERENCE = re.compile(
    r"Δ|\b(?:by|within|step|differ|increas|decreas|ris[ei]|rose|drop|chang|warm|cool|higher|lower|hotter|colder"
    r"|error|uncertaint|accura|precis|deviat|anomal|lift|glide|superheat|subcool|offset|bias|resolution)",
    re.IGNORECASE,
)


class _Scale(NamedTuple):
    factor: float
    offset: float
    unit: str


def with_si(measurement: Measurement) -> Measurement:
    magnitude = measurement.magnitude
    scale = _scale(measurement.unit) if measurement.unit and magnitude != Magnitude() else None
    words = [measurement.sentence, *(phrase.text for _, phrase in measurement.phrases())]
    if not scale or (scale.offset and (_DIFFERENCE.search(" ".join(words)) or words[1].startswith("±"))):
        return measurement

    def convert(number: float | None, offset: float = scale.offset) -> Any:
        # Twelve digits drop the noise of binary fractions.
        return None if number is None else float(f"{number * scale.factor + offset:.12g}")

    converted = Magnitude(
        value=convert(magnitude.value),
        low=convert(magnitude.low),
        high=convert(magnitude.high),
        values=tuple(map(convert, magnitude.values)),
        uncertainty=convert(magnitude.uncertainty, 0),
    )
    if not all(map(math.isfinite, converted.numbers())):
        return measurement
    return replace(measurement, si=Converted(converted, scale.unit))


@lru_cache(maxsize=1024)
def _scale(unit: str) -> _Scale | None:
    parts = list(factors(unit, DECLARED * len(unit), 0))
    names = [part.name or "" for part in parts]
    # Beside a parsec, `h` is the Hubble parameter.
    hubble = "hour" in names and any(name.endswith("parsec") for name in names)
    if not parts or parts[-1].end < len(unit) or not all(names) or hubble or len(parts) > 8:
        return None
    registry = _registry()
    one, offset = registry.Quantity(1.0), 0.0
    for name, part in zip(names, parts, strict=True):
        if name.startswith("degree_"):
            if len(parts) == 1 and part.power == 1:
                offset = registry.Quantity(0.0, name).to_base_units().magnitude
            name = f"delta_{name}"
        one = one * registry.Quantity(1.0, name) ** part.power
    base = one.to_base_units()
    return _Scale(base.magnitude, offset, f"{base.units:~P}" or "1")


@cache
def _registry() -> pint.UnitRegistry[Any]:
    import pint

    return pint.UnitRegistry()
