"""Gather what the windows of a paragraph found into its entities and relations."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from symlink_cli.document import Entity, Paragraph, Relation


class Mention(NamedTuple):
    start: int
    end: int
    label: str


class Annotations:
    """Mentions and links with their confidences. One that is found twice keeps the higher."""

    def __init__(self) -> None:
        self.mentions: dict[Mention, float] = {}
        self.links: dict[tuple[Mention, Mention, str], float] = {}

    def add_mention(self, mention: Mention, confidence: float) -> None:
        self.mentions[mention] = max(confidence, self.mentions.get(mention, 0.0))

    def add_link(self, source: Mention, target: Mention, label: str, confidence: float) -> None:
        """A mention is at least as sure as any link that it is in."""
        self.add_mention(source, confidence)
        self.add_mention(target, confidence)
        self.links[source, target, label] = max(confidence, self.links.get((source, target, label), 0.0))

    def applied_to(self, paragraph: Paragraph) -> Paragraph:
        """Ids follow the order of the text. Confidences are rounded, to be the same on every processor."""
        ids = {mention: f"T{number}" for number, mention in enumerate(sorted(self.mentions), start=1)}
        entities = tuple(
            Entity(name, mention.label, mention.start, mention.end, round(self.mentions[mention], 3))
            for mention, name in ids.items()
        )
        relations = tuple(
            Relation(f"R{number}", label, ids[source], ids[target], round(confidence, 3))
            for number, ((source, target, label), confidence) in enumerate(
                sorted(self.links.items()), start=1
            )
        )
        return replace(paragraph, entities=entities, relations=relations)
