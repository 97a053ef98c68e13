"""Link paragraphs with the one-pass model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from symlink_cli.document import COREFER_SYMBOL, SYMBOL, Paragraph
from symlink_cli.latex.delimiters import formulas_touching
from symlink_cli.linking.annotations import Annotations, Mention
from symlink_cli.linking.antecedents import antecedent_options, choose_antecedents
from symlink_cli.linking.decoding import JointSettings, decode_links
from symlink_cli.linking.pairs import candidate_spans, pair_inputs
from symlink_cli.linking.passages import symbol_windows
from symlink_cli.linking.spans import Span
from symlink_cli.linking.tokenizer import mend_edges
from symlink_cli.linking.voting import check_votes
from symlink_cli.runtime.backends import Backend, Backends
from symlink_cli.runtime.folders import ModelFolder
from symlink_cli.runtime.vocabulary import Vocabulary
from symlink_cli.runtime.windows import Window

if TYPE_CHECKING:
    from torch import nn

# Memory holds the encoder's states for this much text, or this many windows, at a time.
_CHUNK_CHARACTERS = 100_000
_CHUNK_WINDOWS = 256
_SURE = 0.5


@dataclass(frozen=True, kw_only=True)
class JointLinker:
    """Without `votes`, a link needs most of the voters."""

    backend_for: Callable[[int], Backend]
    vocabulary: Vocabulary
    settings: JointSettings
    votes: int | None = None

    @classmethod
    def load(cls, folder: ModelFolder, *, device: str, threads: int | None) -> JointLinker:
        def build() -> nn.Module:
            from symlink_cli.networks.joint import JointNetwork

            return JointNetwork.load(folder)

        return cls(
            backend_for=Backends(folder, build, device=device, threads=threads).for_job,
            vocabulary=folder.vocabulary(),
            settings=JointSettings(**folder.config["settings"]),
        )

    @property
    def n_voters(self) -> int:
        return self.settings.n_voters

    def with_votes(self, votes: int) -> JointLinker:
        return replace(self, votes=check_votes(votes, self.n_voters))

    def link(
        self, paragraphs: Sequence[Paragraph], *, advance: Callable[[int], object] | None = None
    ) -> list[Paragraph]:
        return self._link(paragraphs, advance, given=False)

    def link_entities(self, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
        return self._link(paragraphs, None, given=True)

    def _link(
        self, paragraphs: Sequence[Paragraph], advance: Callable[[int], object] | None, *, given: bool
    ) -> list[Paragraph]:
        backend = self.backend_for(sum(len(paragraph.text) for paragraph in paragraphs))
        linked: list[Paragraph] = []
        for chunk in _chunks(paragraphs):
            found = [(paragraph, _known(paragraph) if given else Annotations()) for paragraph in chunk]
            windows = [
                _Reading(paragraph, window, annotations)
                for paragraph, annotations in found
                for window in symbol_windows(paragraph, self.vocabulary, self.settings.max_pieces)
            ]
            for at in range(0, len(windows), _CHUNK_WINDOWS):
                self._describe(backend, windows[at : at + _CHUNK_WINDOWS], given=given)
            self._corefer(backend, found, given=given)
            linked += [annotations.applied_to(paragraph) for paragraph, annotations in found]
            if advance:
                advance(len(chunk))
        return linked

    def _describe(self, backend: Backend, readings: Sequence[_Reading], *, given: bool) -> None:
        encoded = backend.run(
            "spans", [{"ids": r.window.ids, "features": r.window.features()} for r in readings]
        )
        paired, examples = [], []
        for reading, (states, logits) in zip(readings, encoded, strict=True):
            spans = reading.given_spans() if given else candidate_spans(reading.window, logits)
            for span in spans:
                if span.probability > _SURE and span.label == SYMBOL:
                    reading.annotations.add_mention(reading.mention(span), span.probability)
            if spans and len((inputs := pair_inputs(reading.window, spans))["pairs"]):
                paired.append((reading, spans))
                examples.append({"states": states, **inputs})
        votes = self.votes or self.n_voters // 2 + 1
        for (reading, spans), example, output in zip(
            paired, examples, backend.run("pairs", examples), strict=True
        ):
            for source, target, label, confidence in decode_links(
                spans, example["pairs"], output[0], self.settings, votes
            ):
                reading.annotations.add_link(
                    reading.mention(source), reading.mention(target), label, confidence
                )

    def _corefer(
        self, backend: Backend, found: Sequence[tuple[Paragraph, Annotations]], *, given: bool
    ) -> None:
        options = [antecedent_options(paragraph, known, given=given) for paragraph, known in found]
        asked = [(known, option) for (_, known), option in zip(found, options, strict=True) if option.pairs]
        scores = backend.run("antecedents", [{"features": option.features} for _, option in asked])
        for (known, option), (probabilities,) in zip(asked, scores, strict=True):
            for repeat, antecedent, probability in choose_antecedents(option, probabilities):
                if probability >= self.settings.symbol_repeat_threshold:
                    known.add_link(repeat, antecedent, COREFER_SYMBOL, probability)


class _Reading:
    """A window of a paragraph, and the way between its pieces and the paragraph's mentions."""

    def __init__(self, paragraph: Paragraph, window: Window, annotations: Annotations) -> None:
        self.paragraph, self.window, self.annotations = paragraph, window, annotations
        self._mentions: dict[Span, Mention] = {}

    def given_spans(self) -> list[Span]:
        for entity in self.paragraph.entities:
            if cover := self.window.cover(entity.start, entity.end):
                self._mentions[Span(*cover, entity.label)] = Mention(entity.start, entity.end, entity.label)
        return list(self._mentions)

    def mention(self, span: Span) -> Mention:
        if span not in self._mentions:
            start, end = int(self.window.starts[span.first]), int(self.window.ends[span.last])
            touched = formulas_touching(self.paragraph.formulas, start, end)
            self._mentions[span] = Mention(*mend_edges(self.paragraph.text, touched, start, end), span.label)
        return self._mentions[span]


def _known(paragraph: Paragraph) -> Annotations:
    annotations = Annotations()
    for entity in paragraph.entities:
        annotations.add_mention(Mention(entity.start, entity.end, entity.label), entity.confidence)
    return annotations


def _chunks(paragraphs: Sequence[Paragraph]) -> Iterator[Sequence[Paragraph]]:
    start = size = 0
    for end, paragraph in enumerate(paragraphs, start=1):
        size += len(paragraph.text)
        if size >= _CHUNK_CHARACTERS or end == len(paragraphs):
            yield paragraphs[start:end]
            start, size = end, 0
