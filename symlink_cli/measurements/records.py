"""What the measurement stage yields. Offsets count in the paragraph's text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from symlink_cli.document import Document, Paragraph

QUANTITY = "Quantity"
ENTITY = "MeasuredEntity"
PROPERTY = "MeasuredProperty"
QUALIFIER = "Qualifier"
ROLES = (ENTITY, PROPERTY, QUALIFIER)
QUALIFIED = (QUANTITY, ENTITY, PROPERTY)

MODIFIERS = (
    "IsCount",
    "IsApproximate",
    "IsRange",
    "IsList",
    "IsMean",
    "IsMedian",
    "HasTolerance",
    "IsMeanHasSD",
    "IsMeanHasTolerance",
    "IsMeanIsRange",
    "IsRangeHasTolerance",
)


class Phrase(NamedTuple):
    """A span of a paragraph, and the Unicode text that a reader sees there."""

    start: int
    end: int
    text: str


class Qualifier(NamedTuple):
    """`qualifies` is one of `QUALIFIED`."""

    phrase: Phrase
    qualifies: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Magnitude:
    """One `value`, a range or bound from `low` to `high`, or a list of `values`; or none, if in doubt."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    values: tuple[float, ...] = ()
    uncertainty: float | None = None

    def numbers(self) -> list[float]:
        return [n for n in (self.value, self.low, self.high, self.uncertainty, *self.values) if n is not None]


class Converted(NamedTuple):
    magnitude: Magnitude
    unit: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Measurement:
    """`unit` is as the text has it. `si` is the same quantity in SI base units, where that is certain."""

    quantity: Phrase
    unit: str | None = None
    modifiers: tuple[str, ...] = ()
    entity: Phrase | None = None
    property: Phrase | None = None
    qualifiers: tuple[Qualifier, ...] = ()
    magnitude: Magnitude = Magnitude()
    si: Converted | None = None
    sentence: str = ""

    def moved(self, place: Callable[[int, int], Phrase]) -> Measurement:
        """With each span replaced by what `place` makes of its offsets."""
        return replace(
            self,
            quantity=place(*self.quantity[:2]),
            entity=self.entity and place(*self.entity[:2]),
            property=self.property and place(*self.property[:2]),
            qualifiers=tuple(Qualifier(place(*phrase[:2]), target) for phrase, target in self.qualifiers),
        )

    def phrases(self) -> list[tuple[str, Phrase]]:
        """Each span with its class, the quantity first."""
        found = [(QUANTITY, self.quantity), (ENTITY, self.entity), (PROPERTY, self.property)]
        found += [(QUALIFIER, qualifier.phrase) for qualifier in self.qualifiers]
        return [(kind, phrase) for kind, phrase in found if phrase]

    def links(self) -> list[tuple[str, int, int]]:
        """Each relation's name, with its source and target as indices into `phrases()`."""
        kinds = [kind for kind, _ in self.phrases()]
        links = []
        if self.entity and self.property:
            links.append(("HasProperty", 1, 2))
        if self.entity or self.property:
            links.append(("HasQuantity", kinds.index(PROPERTY if self.property else ENTITY), 0))
        for index, (_, target) in enumerate(self.qualifiers, start=len(kinds) - len(self.qualifiers)):
            links.append(("Qualifies", index, kinds.index(target) if target in kinds else 0))
        return links


@dataclass(frozen=True, slots=True)
class MeasuredDocument:
    """`measurements` has an item for each paragraph of the document."""

    document: Document
    measurements: tuple[tuple[Measurement, ...], ...]

    def pairs(self) -> list[tuple[Paragraph, Measurement]]:
        """Each measurement with its paragraph, in reading order."""
        both = zip(self.document.paragraphs, self.measurements, strict=True)
        return [(paragraph, measurement) for paragraph, found in both for measurement in found]
