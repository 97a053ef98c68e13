"""Bring the labels of different annotators to one convention."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from symlink_cli.document import COUNT, DESCRIBING_LABELS, DIRECT, SYMBOL, Entity, Paragraph, Relation

_ARTICLE = re.compile(r"\s*(?:(?:the|an?)\s+)?", re.IGNORECASE)
_DEBRIS = " \n\t.,;:~"
_LEFT_SIDE = re.compile(r"([\s$]*\\?[A-Za-z][^=]{0,30}?)\s*(?::?=|\\equiv|\\in\b)")


def normalise(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """One annotator's paragraphs, with no article in a description and no right side in a symbol.

    Counts are rare, so whoever writes `Count` more often than `Direct` means `Direct` by it.
    """
    labels = Counter(relation.label for paragraph in paragraphs for relation in paragraph.relations)
    trust_counts = labels[COUNT] <= labels[DIRECT]
    normalised = []
    for paragraph in paragraphs:
        entities = {entity.id: _trim(entity, paragraph.text) for entity in paragraph.entities}
        relations = [_relabel(link, entities, paragraph.text, trust_counts) for link in paragraph.relations]
        normalised.append(replace(paragraph, entities=tuple(entities.values()), relations=tuple(relations)))
    return normalised


def _trim(entity: Entity, text: str) -> Entity:
    words = text[entity.start : entity.end]
    if entity.label == SYMBOL:
        left = _LEFT_SIDE.match(words)
        whole = left and all(left[1].count(pair[0]) == left[1].count(pair[1]) for pair in ("{}", "()", "[]"))
        kept = left[1] if left and whole else words
        start, end = len(kept) - len(kept.lstrip("$ \n")), len(kept.rstrip("$" + _DEBRIS))
    else:
        article = _ARTICLE.match(words)
        start, end = article.end() if article else 0, len(words.rstrip(_DEBRIS))
    return replace(entity, start=entity.start + start, end=entity.start + end) if start < end else entity


def _relabel(relation: Relation, entities: dict[str, Entity], text: str, trust_counts: bool) -> Relation:
    if relation.label not in DESCRIBING_LABELS:
        return relation
    if entities[relation.arg0].label == SYMBOL:
        relation = replace(relation, arg0=relation.arg1, arg1=relation.arg0)
    description = entities[relation.arg0]
    # Most annotators keep `Count` for "$N$ particles", and call "the number of particles" `Direct`.
    if not trust_counts or re.search(
        r"\bnumbers?\b", text[description.start : description.end], re.IGNORECASE
    ):
        return replace(relation, label=DIRECT)
    return relation
