"""Labelled measurements as examples for each part of a network."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from symlink_cli.document import Paragraph
from symlink_cli.measurements.cascade import MAX_PIECES, STAGES, inputs, marked_window
from symlink_cli.measurements.decoding import span_tags
from symlink_cli.measurements.finding import Span
from symlink_cli.measurements.marks import MAX_CHARACTERS, Pieces, character_ids
from symlink_cli.measurements.passages import Passage
from symlink_cli.measurements.records import MODIFIERS, QUALIFIER, QUANTITY, ROLES, Measurement
from symlink_cli.runtime.backends import Inputs
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

# Where a role's span is none, and where it lies outside the window.
NO_SPAN, UNSEEN = (0, 0), (-1, -1)


@dataclass(frozen=True, slots=True)
class Question:
    """A gold quantity of a window, with a span for each role."""

    quantity: Pieces
    roles: tuple[Pieces, ...]
    modifiers: tuple[str, ...]
    qualifies: str | None


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    window: Window
    questions: tuple[Question, ...]


@dataclass(frozen=True, slots=True)
class Gold:
    """A labelled paragraph. `spans` has each measurement's first span of each class, in the rendering."""

    passage: Passage
    measurements: Sequence[Measurement]
    spans: Sequence[dict[str, Span]]

    @classmethod
    def of(cls, paragraph: Paragraph, measurements: Sequence[Measurement]) -> Gold:
        passage = Passage.of(paragraph)
        spans = [
            {kind: passage.rendering.span(start, end) for kind, (start, end, _) in reversed(m.phrases())}
            for m in measurements
        ]
        return cls(passage, measurements, spans)

    def in_window(self, window: Window) -> Iterator[tuple[Measurement, dict[str, Span], Pieces]]:
        for measurement, spans in zip(self.measurements, self.spans, strict=True):
            if pieces := window.cover(*spans[QUANTITY]):
                yield measurement, spans, pieces


def shared_examples(golds: Sequence[Gold], vocabulary: Vocabulary, max_pieces: int) -> list[Example]:
    return [
        Example(window, tuple(_questions(gold, window)))
        for gold in golds
        for window in gold.passage.windows(vocabulary, max_pieces)
    ]


def _questions(gold: Gold, window: Window) -> Iterator[Question]:
    for measurement, spans, pieces in gold.in_window(window):
        roles = tuple(window.cover(*spans[role]) or UNSEEN if role in spans else NO_SPAN for role in ROLES)
        qualifies = measurement.qualifiers[0].qualifies if measurement.qualifiers else None
        yield Question(pieces, roles, measurement.modifiers, qualifies)


def cascade_examples(golds: Sequence[Gold], vocabulary: Vocabulary) -> dict[str, list[Inputs]]:
    """The examples of each part of the published system that has an encoder, by the part's name."""
    parts: dict[str, list[Inputs]] = {name: [] for name in ("quantity", "modifiers", *(s[0] for s in STAGES))}
    for gold in golds:
        for window in gold.passage.sentence_windows(vocabulary, MAX_PIECES):
            inside = list(gold.in_window(window))
            parts["quantity"].append(_tagged(window, [spans[QUANTITY] for _, spans, _ in inside]))
            for measurement, spans, _ in inside:
                marked = marked_window(window, [spans[QUANTITY]], vocabulary)
                parts["modifiers"].append(
                    {**inputs(marked), "targets": modifier_targets(measurement.modifiers)}
                )
                for name, role, kinds in STAGES:
                    if kinds[0] in spans and window.cover(*spans[kinds[0]]):
                        marked = marked_window(window, [spans[k] for k in kinds if k in spans], vocabulary)
                        parts[name].append(_tagged(marked, _answers(gold, measurement, role, kinds[0])))
    return parts


def modifier_targets(modifiers: Sequence[str]) -> NDArray[np.float32]:
    return np.array([name in modifiers for name in MODIFIERS], dtype=np.float32)


def _answers(gold: Gold, measurement: Measurement, role: str, marked: str) -> list[Span]:
    phrases = [phrase for kind, phrase in measurement.phrases() if kind == role]
    if role == QUALIFIER:
        phrases = [phrase for phrase, target in measurement.qualifiers if target == marked]
    return [gold.passage.rendering.span(phrase.start, phrase.end) for phrase in phrases]


def _tagged(window: Window, spans: Sequence[Span]) -> Inputs:
    covered = [pieces for span in spans if (pieces := window.cover(*span))]
    return {**inputs(window), "targets": span_tags(len(window), covered)}


def unit_examples(golds: Sequence[Gold], swaps: random.Random | None = None) -> list[Inputs]:
    """With `swaps`, each quantity comes once more with the unit of another."""
    quantities = [
        (gold.passage.rendering.text[slice(*spans[QUANTITY])], measurement.unit or "")
        for gold in golds
        for measurement, spans in zip(gold.measurements, gold.spans, strict=True)
    ]
    quantities = [(text, unit) for text, unit in quantities if text and unit in text]
    if swaps and (units := sorted({unit for _, unit in quantities} - {""})):
        for text, unit in list(quantities):
            other = swaps.choice(units) if unit else ""
            quantities.append((text.replace(unit, other), other))
    return [_unit_example(text[-MAX_CHARACTERS:], unit) for text, unit in quantities]


def _unit_example(text: str, unit: str) -> Inputs:
    targets = np.zeros(len(text), dtype=np.float32)
    if (start := text.rfind(unit)) >= 0:
        targets[start : start + len(unit)] = 1
    return {"ids": character_ids(text), "targets": targets}
