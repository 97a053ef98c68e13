"""Everything that `symlink eval` reports for symbols and their descriptions."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.scoring.entities import score_entities
from symlink_cli.scoring.links import LinkScores, Score, confuse_links, score_links

# A corpus file is named for its domain and its annotator, as in `math.co-ann7_dev`.
_ANNOTATOR = re.compile(r"-ann\d+.*")
_SPACE = re.compile(r"\s")


@dataclass(frozen=True, slots=True, kw_only=True)
class SymbolEvaluation:
    """`confusion` counts relations by gold label, then by predicted label.

    `linked_entities` scores entities after those without a relation are dropped from the predictions.
    `on_gold_entities` and `by_votes` need further runs of a model, and are None without them.
    """

    n_paragraphs: int
    relations: LinkScores
    by_domain: dict[str, LinkScores]
    entities: dict[str, Score]
    linked_entities: dict[str, Score]
    confusion: dict[str, dict[str, int]]
    on_gold_entities: LinkScores | None = None
    by_votes: dict[int, Score] | None = None
    warnings: tuple[str, ...] = ()


def score_symbols(
    files: Mapping[str, Sequence[Paragraph]], predicted: Sequence[Paragraph]
) -> SymbolEvaluation:
    """Score predictions that are in the order of the gold paragraphs, file after file."""
    gold = [paragraph for paragraphs in files.values() for paragraph in paragraphs]
    domains = [_ANNOTATOR.sub("", name) for name, paragraphs in files.items() for _ in paragraphs]
    members: dict[str, list[int]] = defaultdict(list)
    for index, domain in enumerate(domains):
        members[domain].append(index)
    return SymbolEvaluation(
        n_paragraphs=len(gold),
        relations=score_links(gold, predicted),
        by_domain={
            domain: score_links([gold[i] for i in indices], [predicted[i] for i in indices])
            for domain, indices in sorted(members.items())
        },
        entities=score_entities(gold, predicted),
        linked_entities=score_entities(gold, [_without_unlinked(paragraph) for paragraph in predicted]),
        confusion=confuse_links(gold, predicted),
    )


def _without_unlinked(paragraph: Paragraph) -> Paragraph:
    linked = {name for relation in paragraph.relations for name in (relation.arg0, relation.arg1)}
    return replace(paragraph, entities=tuple(entity for entity in paragraph.entities if entity.id in linked))


def align(gold: Sequence[Paragraph], predicted: Sequence[Paragraph]) -> tuple[list[Paragraph], list[str]]:
    """A prediction for each gold paragraph, and warnings about those that have none or are left over.

    Offsets compare only within equal text, so the text decides, and the id where a text is repeated.
    """
    waiting = dict(enumerate(predicted))
    chosen: dict[int, Paragraph] = {}
    for with_id in (True, False):
        queues: dict[tuple[str, str], deque[int]] = defaultdict(deque)
        for index, paragraph in waiting.items():
            queues[_key(paragraph, with_id)].append(index)
        for index, paragraph in enumerate(gold):
            if index not in chosen and (queue := queues.get(_key(paragraph, with_id))):
                chosen[index] = waiting.pop(queue.popleft())
    if not chosen:
        raise SymlinkError("no paragraph of --pred has the text of a gold paragraph")
    warnings = []
    if missing := [paragraph.id for index, paragraph in enumerate(gold) if index not in chosen]:
        warnings.append(
            f"{len(missing)} gold paragraphs have no prediction with the same text and count as missed, "
            f"first {missing[0]}"
        )
    if waiting:
        warnings.append(f"{len(waiting)} predicted paragraphs are not in the gold set and are not scored")
    return [chosen.get(index) or Paragraph(p.id, p.text) for index, p in enumerate(gold)], warnings


def _key(paragraph: Paragraph, with_id: bool) -> tuple[str, str]:
    return paragraph.id if with_id else "", _SPACE.sub(" ", paragraph.text).rstrip()
