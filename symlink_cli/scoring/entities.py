"""Score entities by the four rules of SemEval-2013 Task 9.1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from nervaluate import Evaluator

from symlink_cli.document import ENTITY_LABELS, Paragraph
from symlink_cli.scoring.links import Score
from symlink_cli.scoring.overlaps import overlap_groups

# Our name for each rule, and nervaluate's.
_RULES = {"strict": "strict", "exact": "exact", "partial": "partial", "type": "ent_type"}
# nervaluate compares all the entities of a lot with each other, and also has a cost for each lot.
_GROUPS_PER_LOT = 32

_Spans = list[dict[str, object]]


def score_entities(gold: Sequence[Paragraph], predicted: Sequence[Paragraph]) -> dict[str, Score]:
    """`strict` needs span and label, `exact` the span, `type` the label and an overlap.

    `partial` is `exact` with half a point for an overlap.
    """
    lots = [lot for pair in zip(gold, predicted, strict=True) for lot in _lots(*pair)]
    wanted, found = ([lot[side] for lot in lots] for side in (0, 1))
    results = Evaluator(wanted, found, list(ENTITY_LABELS), loader="dict").evaluate()
    counts = {name: results["overall"][rule] for name, rule in _RULES.items()}
    return {
        name: Score.from_counts(count.correct + count.partial / 2, count.actual, count.possible)
        for name, count in counts.items()
    }


def _lots(gold: Paragraph, predicted: Paragraph) -> Iterable[tuple[_Spans, _Spans]]:
    """nervaluate includes the end of a span, and matches greedily, so order must not vary."""
    groups = overlap_groups((entity.start, entity.end) for entity in (*gold.entities, *predicted.entities))
    lots: dict[int, tuple[_Spans, _Spans]] = defaultdict(lambda: ([], []))
    for side, paragraph in enumerate((gold, predicted)):
        for start, end, label in sorted((e.start, e.end, e.label) for e in paragraph.entities):
            lot = groups[start, end] // _GROUPS_PER_LOT
            lots[lot][side].append({"label": label, "start": start, "end": end - 1})
    return lots.values() or [([], [])]
