"""Find what is wrong with labels that a person made or corrected."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from symlink_cli.document import ENTITY_LABELS, RELATION_LABELS, Entity, Paragraph, Relation
from symlink_cli.errors import SymlinkError

_SURROGATE = re.compile("[\ud800-\udfff]")


def label_problems(paragraph: Paragraph) -> Iterator[str]:
    """A line for each fault, starting with the id of the entity or relation that has it."""
    size = len(paragraph.text)
    if half := _SURROGATE.search(paragraph.text):
        yield f"the text has half of a Unicode surrogate pair at {half.start()}"
    ids = Counter(entity.id for entity in paragraph.entities)
    yield from (f"{name}: {count} entities have this id" for name, count in ids.items() if count > 1)
    for entity in paragraph.entities:
        yield from _common_problems(entity, ENTITY_LABELS)
        if not 0 <= entity.start < entity.end <= size:
            yield f"{entity.id}: {entity.start}:{entity.end} is not a span of the text ({size} characters)"
    for relation in paragraph.relations:
        yield from _common_problems(relation, RELATION_LABELS)
        for argument in (relation.arg0, relation.arg1):
            if argument not in ids:
                yield f"{relation.id}: there is no entity {argument}"
        if relation.arg0 == relation.arg1:
            yield f"{relation.id}: links {relation.arg0} to itself"


def _common_problems(item: Entity | Relation, labels: Sequence[str]) -> Iterator[str]:
    if item.label not in labels:
        yield f"{item.id}: unknown label {item.label!r} (use {', '.join(labels)})"
    if not 0 <= item.confidence <= 1:
        yield f"{item.id}: confidence {item.confidence} is not from 0 to 1"


def refuse(problems: Sequence[str]) -> None:
    """Report all problems at once, so that one round of corrections is enough."""
    if problems:
        raise SymlinkError("\n".join(problems))
