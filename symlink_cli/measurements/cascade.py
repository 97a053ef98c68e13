"""Find quantities with the published cascade, which encodes a sentence again for each question."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symlink_cli.measurements.decoding import tagged_spans
from symlink_cli.measurements.finding import Found, Span, modifiers_of, span_of
from symlink_cli.measurements.marks import with_markers
from symlink_cli.measurements.passages import Passage
from symlink_cli.measurements.records import ENTITY, PROPERTY, QUALIFIER, QUANTITY
from symlink_cli.runtime.backends import Backend, Inputs
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

# With the four markers, a sentence has the published 255 pieces at most.
MAX_PIECES = 251
# Each tagger's name, the class that it finds, and the spans that are marked for it. It needs the first.
STAGES = (
    ("entity", ENTITY, (QUANTITY,)),
    ("property", PROPERTY, (QUANTITY, ENTITY)),
    ("quantity_qualifier", QUALIFIER, (QUANTITY,)),
    ("property_qualifier", QUALIFIER, (PROPERTY,)),
)


@dataclass(frozen=True)
class CascadeFinder:
    vocabulary: Vocabulary

    def find(self, backend: Backend, passages: Sequence[Passage]) -> list[Found]:
        windows = [(p, w) for p in passages for w in p.sentence_windows(self.vocabulary, MAX_PIECES)]
        found = []
        for (passage, window), spans in zip(
            windows, _tag(backend, "quantity", [w for _, w in windows]), strict=True
        ):
            for span in spans:
                amounts = passage.amounts_in(*span)
                if pieces := window.cover(*span):
                    found.append(
                        Found(passage, window, span, pieces, amounts[0] if len(amounts) == 1 else None)
                    )
        marked = [marked_window(q.window, [q.span], self.vocabulary) for q in found]
        for quantity, output in zip(found, backend.run("modifiers", list(map(inputs, marked))), strict=True):
            quantity.modifiers = modifiers_of(output[0], 0.5)
        for stage in STAGES:
            self._ask(backend, found, *stage)
        return found

    def _ask(
        self, backend: Backend, found: Sequence[Found], name: str, role: str, marked: Sequence[str]
    ) -> None:
        known = [(q, {QUANTITY: q.span, **q.roles}) for q in found if marked[0] in (QUANTITY, *q.roles)]
        windows = [
            marked_window(q.window, [spans[kind] for kind in marked if kind in spans], self.vocabulary)
            for q, spans in known
        ]
        for (quantity, _), spans in zip(known, _tag(backend, name, windows), strict=True):
            if spans:
                start, end = quantity.span
                nearest = min(spans, key=lambda span: max(span[0] - end, start - span[1]))
                if role == QUALIFIER:
                    quantity.qualifiers.append((nearest, marked[0]))
                else:
                    quantity.roles[role] = nearest


def marked_window(window: Window, spans: Sequence[Span], vocabulary: Vocabulary) -> Window:
    return with_markers(window, [pieces for span in spans if (pieces := window.cover(*span))], vocabulary)


def inputs(window: Window) -> Inputs:
    return {"ids": window.ids, "features": window.features()}


def _tag(backend: Backend, name: str, windows: Sequence[Window]) -> list[list[Span]]:
    tagged = []
    for window, (emissions, transitions) in zip(
        windows, backend.run(name, list(map(inputs, windows))), strict=True
    ):
        spans = [span_of(window, pieces) for pieces in tagged_spans(emissions[: len(window)], transitions)]
        tagged.append([(start, end) for start, end in spans if start < end])
    return tagged
