"""Find entities by reading comprehension: each window is read once for each type's question."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symlink_cli.document import ORDERED, PRIMARY, SYMBOL, Paragraph
from symlink_cli.linking.annotations import Annotations, Mention
from symlink_cli.linking.pipeline_text import Reading, sliding_windows, text_span
from symlink_cli.linking.spans import Span, pool_spans, possible_spans
from symlink_cli.runtime.backends import Backend, Inputs
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

QUESTIONS = {SYMBOL: "symbol", PRIMARY: "description", ORDERED: "ordered"}

# With a threshold, a start or an end is tried from these log-odds up.
_FLOOR = -3.0
_NEGLIGIBLE = 0.01
# Memory holds the encoder's states for this many questions at a time.
_CHUNK_QUESTIONS = 256


@dataclass(frozen=True, kw_only=True)
class EntitySettings:
    """Without a `threshold`, a span needs its start, its end and their match to be likelier than not.

    With one, spans that share an edge pool their probabilities, and the likeliest stands for all.
    """

    reading: Reading = "symbols"
    max_pieces: int = 512
    threshold: float | None = None


class Question(NamedTuple):
    """`window` opens with the question. It answers for the spans whose middle lies in `low:high`."""

    label: str
    window: Window
    low: float
    high: float

    def inputs(self) -> Inputs:
        return {"ids": self.window.ids, "features": self.window.features()}


def ask(paragraph: Paragraph, vocabulary: Vocabulary, settings: EntitySettings) -> Iterator[Question]:
    """Every question about every window: `[CLS] question [SEP] text [SEP]`."""
    asked = {label: (*vocabulary.pieces(word), vocabulary.closing) for label, word in QUESTIONS.items()}
    room = settings.max_pieces - max(map(len, asked.values()))
    windows = sliding_windows(paragraph, vocabulary, settings.reading, room)
    borders = [-math.inf, *((one.end + other.start) / 2 for one, other in pairwise(windows)), math.inf]
    for window, (low, high) in zip(windows, pairwise(borders), strict=False):
        for label, pieces in asked.items():
            blanks = [0] * len(pieces)
            rest = (np.insert(array, 1, blanks) for array in (window.flags, window.starts, window.ends))
            yield Question(label, Window(np.insert(window.ids, 1, pieces), *rest), low, high)


def candidate_edges(window: Window, logits: NDArray[Any], settings: EntitySettings) -> NDArray[np.int64]:
    """The (first, last) pieces worth matching, likeliest first. `logits` are (pieces, 2)."""
    floor = 0.0 if settings.threshold is None else _FLOOR
    starts, ends = logits[: len(window)].T
    firsts, lasts = np.nonzero(possible_spans(window) & (starts > floor)[:, None] & (ends > floor)[None, :])
    order = np.argsort(-starts[firsts] - ends[lasts], kind="stable")
    return np.stack([firsts[order], lasts[order]], axis=1)


def decode_spans(
    label: str, edges: NDArray[np.int64], logits: NDArray[Any], threshold: float | None
) -> list[Span]:
    """`logits` (candidates, 3) are for each candidate's start, end and match."""
    probabilities = np.exp(-np.logaddexp(0, -logits))
    # The match is one estimate of a span's probability, start times end another: take their geometric mean.
    scores = probabilities.min(1) if threshold is None else np.sqrt(probabilities.prod(1))
    spans = [
        Span(first, last, label, score)
        for (first, last), score in zip(edges.tolist(), scores.tolist(), strict=True)
    ]
    if threshold is None:
        return [span for span in spans if span.probability > 0.5]
    pooled = pool_spans((span for span in spans if span.probability > _NEGLIGIBLE), Span.shares_edge)
    return [span for span in pooled if span.probability > threshold]


@dataclass(frozen=True)
class EntityFinder:
    backend: Backend
    vocabulary: Vocabulary
    settings: EntitySettings

    def find(self, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
        """The same paragraphs with the model's entities, and no relations."""
        found = [(paragraph, Annotations()) for paragraph in paragraphs]
        asked = [
            (paragraph, annotations, question)
            for paragraph, annotations in found
            for question in ask(paragraph, self.vocabulary, self.settings)
        ]
        for at in range(0, len(asked), _CHUNK_QUESTIONS):
            chunk = asked[at : at + _CHUNK_QUESTIONS]
            answers = self._answer([question for _, _, question in chunk])
            for (paragraph, known, question), spans in zip(chunk, answers, strict=True):
                for first, last, label, probability in spans:
                    start, end = text_span(paragraph, question.window, first, last, self.settings.reading)
                    if question.low <= (start + end) / 2 < question.high:
                        known.add_mention(Mention(start, end, label), probability)
        return [annotations.applied_to(paragraph) for paragraph, annotations in found]

    def _answer(self, questions: Sequence[Question]) -> Iterator[list[Span]]:
        read = self.backend.run("edges", [question.inputs() for question in questions])
        examples = [
            {"states": states, "edges": candidate_edges(question.window, logits, self.settings)}
            for question, (states, logits) in zip(questions, read, strict=True)
        ]
        matched = self.backend.run("matches", examples)
        for question, (_, logits), example, (match,) in zip(questions, read, examples, matched, strict=True):
            edges = example["edges"]
            parts = np.stack([logits[edges[:, 0], 0], logits[edges[:, 1], 1], match[: len(edges)]], axis=1)
            yield decode_spans(question.label, edges, parts, self.settings.threshold)
