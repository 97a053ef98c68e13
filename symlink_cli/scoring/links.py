"""Score relations: micro F1 over a one-to-one matching, with no transitive closure."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symlink_cli.document import DESCRIBING_LABELS, RELATION_LABELS, Paragraph
from symlink_cli.scoring.overlaps import Span, overlap_groups

NO_RELATION = "none"


@dataclass(frozen=True, slots=True)
class Score:
    """Precision, recall and F1 from 0 to 1, and the counts behind them."""

    precision: float
    recall: float
    f1: float
    n_correct: float
    n_predicted: int
    n_gold: int

    @classmethod
    def from_counts(cls, n_correct: float, n_predicted: int, n_gold: int) -> Score:
        def share(total: float) -> float:
            return n_correct / total if total else 0.0

        f1 = share((n_predicted + n_gold) / 2)
        return cls(share(n_predicted), share(n_gold), f1, n_correct, n_predicted, n_gold)


@dataclass(frozen=True, slots=True)
class LinkScores:
    """`overlap` needs a shared character in each argument, `exact` equal spans. `by_label` is by overlap."""

    overlap: Score
    exact: Score
    by_label: dict[str, Score]


class _Link(NamedTuple):
    label: str
    first: Span
    second: Span


def score_links(gold: Sequence[Paragraph], predicted: Sequence[Paragraph]) -> LinkScores:
    """Score paragraphs against the gold paragraphs at the same positions."""
    n_gold, n_predicted, n_correct = Counter[str](), Counter[str](), Counter[str]()
    n_exact = 0
    for wanted, found in _paired_links(gold, predicted):
        n_gold.update(link.label for link in wanted)
        n_predicted.update(link.label for link in found)
        n_correct.update(wanted[index].label for index in _match(wanted, found, _overlapping))
        n_exact += len(_match(wanted, found, _identical))
    return LinkScores(
        overlap=Score.from_counts(n_correct.total(), n_predicted.total(), n_gold.total()),
        exact=Score.from_counts(n_exact, n_predicted.total(), n_gold.total()),
        by_label={x: Score.from_counts(n_correct[x], n_predicted[x], n_gold[x]) for x in RELATION_LABELS},
    )


def confuse_links(gold: Sequence[Paragraph], predicted: Sequence[Paragraph]) -> dict[str, dict[str, int]]:
    """Counts by gold label, then by predicted label. The diagonal holds the matches by overlap."""
    labels = (*RELATION_LABELS, NO_RELATION)
    matrix = {row: dict.fromkeys(labels, 0) for row in labels}
    for wanted, found in _paired_links(gold, predicted):
        for agree in (_overlapping, _same_pair):
            matches = _match(wanted, found, agree)
            for wanted_index, found_index in matches.items():
                matrix[wanted[wanted_index].label][found[found_index].label] += 1
            taken = set(matches.values())
            wanted = [link for index, link in enumerate(wanted) if index not in matches]
            found = [link for index, link in enumerate(found) if index not in taken]
        for link in wanted:
            matrix[link.label][NO_RELATION] += 1
        for link in found:
            matrix[NO_RELATION][link.label] += 1
    return matrix


def _paired_links(
    gold: Sequence[Paragraph], predicted: Sequence[Paragraph]
) -> Iterator[tuple[list[_Link], list[_Link]]]:
    """Gold and predicted links in lots, such that no link can match one of another lot."""
    for sides in zip(map(_links, gold), map(_links, predicted), strict=True):
        groups = overlap_groups(
            span for links in sides for link in links for span in (link.first, link.second)
        )
        lots: dict[frozenset[int], tuple[list[_Link], list[_Link]]] = defaultdict(lambda: ([], []))
        for side, links in enumerate(sides):
            for link in links:
                lots[frozenset((groups[link.first], groups[link.second]))][side].append(link)
        yield from lots.values()


def _links(paragraph: Paragraph) -> list[_Link]:
    spans = {entity.id: (entity.start, entity.end) for entity in paragraph.entities}
    return [_Link(link.label, spans[link.arg0], spans[link.arg1]) for link in paragraph.relations]


def _touch(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _agree(a: _Link, b: _Link, same: Callable[[Span, Span], bool], *, directed: bool) -> bool:
    forward = same(a.first, b.first) and same(a.second, b.second)
    return forward or (not directed and same(a.first, b.second) and same(a.second, b.first))


def _overlapping(a: _Link, b: _Link) -> bool:
    return a.label == b.label and _agree(a, b, _touch, directed=a.label in DESCRIBING_LABELS)


def _identical(a: _Link, b: _Link) -> bool:
    return a.label == b.label and _agree(a, b, tuple.__eq__, directed=a.label in DESCRIBING_LABELS)


def _same_pair(a: _Link, b: _Link) -> bool:
    return a.label != b.label and _agree(a, b, _touch, directed=False)


def _match(wanted: list[_Link], found: list[_Link], agree: Callable[[_Link, _Link], bool]) -> dict[int, int]:
    """A largest one-to-one matching, from gold index to predicted, so that order never changes a score."""
    options = [[index for index, link in enumerate(wanted) if agree(link, other)] for other in found]
    matches: dict[int, int] = {}
    for newcomer in range(len(found)):
        # Breadth-first search for a chain of reassignments that ends at a free gold link.
        came_from: dict[int, tuple[int, int | None]] = {}
        queue: list[tuple[int, int | None]] = [(newcomer, None)]
        free = None
        for claimant, held in queue:
            fresh = [index for index in options[claimant] if index not in came_from]
            came_from.update(dict.fromkeys(fresh, (claimant, held)))
            if (free := next((index for index in fresh if index not in matches), None)) is not None:
                break
            queue.extend((matches[index], index) for index in fresh)
        while free is not None:
            matches[free], free = came_from[free]
    return matches
