"""Find quantities with the default network, which encodes a window once for all of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symlink_cli.measurements.amounts import Amount
from symlink_cli.measurements.decoding import likeliest_span, tagged_spans
from symlink_cli.measurements.finding import SMALL_WORD, Found, Span, modifiers_of, span_of
from symlink_cli.measurements.marks import Pieces, marks
from symlink_cli.measurements.passages import Passage
from symlink_cli.measurements.records import ENTITY, MODIFIERS, PROPERTY, QUALIFIED, QUALIFIER, ROLES
from symlink_cli.runtime.backends import Backend
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

# Memory holds the states of this many windows at a time.
_CHUNK_WINDOWS = 128
_STRAY = " ,.;:=()-"
_REST_OF_WORD = re.compile(r"[a-zA-Z]{2,}")
# An entity or property without the small words and punctuation at its edges.
_CORE = re.compile(rf"(?:{SMALL_WORD} |[-,;:.=)( ])*(.+?)(?: {SMALL_WORD}|[-,;:.=( ])*")


@dataclass(frozen=True, kw_only=True)
class SharedSettings:
    """A span is given if its expected overlap with the right one reaches its threshold."""

    max_pieces: int = 128
    modifier_threshold: float = 0.6
    entity_threshold: float = 0.4
    property_threshold: float = 0.5
    qualifier_threshold: float = 0.5


@dataclass(frozen=True)
class SharedFinder:
    vocabulary: Vocabulary
    settings: SharedSettings

    def find(self, backend: Backend, passages: Sequence[Passage]) -> list[Found]:
        size = self.settings.max_pieces
        windows = [(p, w) for p in passages for w in p.windows(self.vocabulary, size)]
        found: dict[tuple[Passage, Amount | None], Found] = {}
        for at in range(0, len(windows), _CHUNK_WINDOWS):
            for quantity in self._find(backend, windows[at : at + _CHUNK_WINDOWS]):
                found.setdefault((quantity.passage, quantity.amount), quantity)
        return list(found.values())

    def _find(self, backend: Backend, windows: Sequence[tuple[Passage, Window]]) -> list[Found]:
        encoded = backend.run("quantities", [{"ids": w.ids, "features": w.features()} for _, w in windows])
        found, examples = [], []
        for (passage, window), (emissions, transitions, states) in zip(windows, encoded, strict=True):
            tagged = [span_of(window, span) for span in tagged_spans(emissions[: len(window)], transitions)]
            for span, amount in _reconcile(passage, window, tagged):
                if pieces := window.cover(*span):
                    found.append(Found(passage, window, span, pieces, amount, amount.unit or None))
                    examples.append({"states": states[: len(window)], "marks": marks(window, pieces)})
        for quantity, (spans, modifiers, targets) in zip(
            found, backend.run("context", examples), strict=True
        ):
            certain = quantity.amount.modifiers() if quantity.amount else ()
            guessed = modifiers_of(modifiers, self.settings.modifier_threshold)
            quantity.modifiers = tuple(name for name in MODIFIERS if name in (*certain, *guessed))
            self._place_roles(quantity, np.exp(spans[:, : len(quantity.window)]))
            # What is counted is an entity, not a unit.
            counted = quantity.roles.get(ENTITY, (-1, -1))[0] in range(*quantity.span)
            if quantity.unit is None and (counted or "IsCount" in quantity.modifiers):
                quantity.unit = ""
            if qualifier := quantity.roles.pop(QUALIFIER, None):
                quantity.qualifiers.append((qualifier, QUALIFIED[int(targets.argmax())]))
        return found

    def _place_roles(self, quantity: Found, probabilities: NDArray[Any]) -> None:
        """The surest role chooses first, and the others keep clear of its span."""
        thresholds = {
            ENTITY: self.settings.entity_threshold,
            PROPERTY: self.settings.property_threshold,
            QUALIFIER: self.settings.qualifier_threshold,
        }
        by_role = dict(zip(ROLES, probabilities, strict=True))
        taken: list[Pieces] = []
        for role in sorted(ROLES, key=lambda role: -likeliest_span(by_role[role], ())[1]):
            pieces, overlap = likeliest_span(by_role[role], taken)
            if overlap > thresholds[role]:
                taken.append(pieces)
                span = span_of(quantity.window, pieces)
                core = role != QUALIFIER and _CORE.fullmatch(quantity.passage.rendering.text, *span)
                quantity.roles[role] = core.span(1) if core else span


def _reconcile(passage: Passage, window: Window, tagged: Sequence[Span]) -> Iterator[tuple[Span, Amount]]:
    """One quantity for each amount that is tagged or has a known unit, with the tagged words around it."""
    text, amounts = passage.rendering.text, passage.amounts_in(window.start, window.end)
    for index, amount in enumerate(amounts):
        spans = [span for span in tagged if span[0] < amount.end and amount.start < span[1]]
        if spans or amount.unit:
            start = min([amount.start - amount.lead, *(start for start, _ in spans)])
            word = _REST_OF_WORD.match(text, amount.end)
            end = max([word.end() if word else amount.end, *(end for _, end in spans)])
            if index and start < amounts[index - 1].end:
                start = max(amount.start - amount.lead, amounts[index - 1].end)
            if index + 1 < len(amounts) and end > amounts[index + 1].start:
                end = amount.end
            start = amount.start - len(text[start : amount.start].lstrip(_STRAY))
            yield (start, amount.end + len(text[amount.end : end].rstrip(_STRAY))), amount
