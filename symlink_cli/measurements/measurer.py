"""Measure paragraphs with a stored model of either recipe."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.measurements.amounts import HAS_NUMBER
from symlink_cli.measurements.cascade import CascadeFinder
from symlink_cli.measurements.decoding import likeliest_run
from symlink_cli.measurements.finding import SMALL_WORD, Finder, Found
from symlink_cli.measurements.marks import MAX_CHARACTERS, character_ids
from symlink_cli.measurements.passages import Passage
from symlink_cli.measurements.records import ENTITY, PROPERTY, Magnitude, Measurement, Qualifier
from symlink_cli.measurements.shared import SharedFinder, SharedSettings
from symlink_cli.measurements.tables import table_measurements
from symlink_cli.runtime.backends import Backend, Backends
from symlink_cli.runtime.folders import CONFIG, open_model

if TYPE_CHECKING:
    from torch import nn

KIND = "measure"
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Measurer:
    backend_for: Callable[[int], Backend]
    finder: Finder

    def measure(self, paragraphs: Sequence[Paragraph]) -> list[tuple[Measurement, ...]]:
        """The measurements of each paragraph, not yet converted to SI."""
        passages = {
            index: Passage.of(paragraph)
            for index, paragraph in enumerate(paragraphs)
            if paragraph.kind not in ("table", "heading") and HAS_NUMBER.search(paragraph.text)
        }
        backend = self.backend_for(sum(len(passage.rendering.text) for passage in passages.values()))
        found = self.finder.find(backend, list(passages.values()))
        _tag_units(backend, [quantity for quantity in found if quantity.unit is None])
        measured: dict[Passage | None, list[Measurement]] = {}
        for quantity in found:
            measured.setdefault(quantity.passage, []).append(_measurement(quantity))
        return [
            tuple(table_measurements(p) if p.kind == "table" else measured.get(passages.get(index), ()))
            for index, p in enumerate(paragraphs)
        ]


def load_measurer(
    model: str | Path | None = None, *, device: str = "auto", threads: int | None = None
) -> Measurer:
    folder = open_model(KIND if model is None else model)
    if folder.kind != KIND:
        raise SymlinkError(f"{model} is a {folder.kind} model, which does not find measurements")

    def build() -> nn.Module:
        from symlink_cli.networks.measure import load_network

        return load_network(folder)

    try:
        finder: Finder = (
            CascadeFinder(folder.vocabulary())
            if folder.config["recipe"] == "paper"
            else SharedFinder(folder.vocabulary(), SharedSettings(**folder.config["settings"]))
        )
        return Measurer(Backends(folder, build, device=device, threads=threads).for_job, finder)
    except (KeyError, TypeError) as error:
        raise SymlinkError(f"{folder.path / CONFIG} is damaged: {error!r}") from error


def _tag_units(backend: Backend, found: Sequence[Found]) -> None:
    """The unit is whole words of the quantity, so the tagger cannot invent one."""
    texts = [quantity.passage.rendering.text[slice(*quantity.span)][-MAX_CHARACTERS:] for quantity in found]
    outputs = backend.run("unit", [{"ids": character_ids(text)} for text in texts])
    for quantity, text, (logits,) in zip(found, texts, outputs, strict=True):
        start, end = likeliest_run(logits[: len(text)])
        for word in _WORD.finditer(text):
            if start < end and word.start() < end and start < word.end():
                start, end = min(start, word.start()), max(end, word.end())
        if quantity.amount:
            start = max(start, len(text) - (quantity.span[1] - quantity.amount.numbers_end))
        unit = text[start:end].strip(" -,;:()")
        quantity.unit = "" if re.match(rf"{SMALL_WORD}\b", unit) else unit


def _measurement(found: Found) -> Measurement:
    phrase = found.passage.rendering.phrase
    roles = {role: phrase(*span) for role, span in found.roles.items()}
    return Measurement(
        quantity=phrase(*found.span),
        unit=found.unit or None,
        modifiers=found.modifiers,
        entity=roles.get(ENTITY),
        property=roles.get(PROPERTY),
        qualifiers=tuple(Qualifier(phrase(*span), target) for span, target in found.qualifiers),
        magnitude=found.amount.magnitude() if found.amount else Magnitude(),
        sentence=found.passage.sentence_at(*found.span),
    )
