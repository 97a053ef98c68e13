"""Score entities by the four rules of SemEval-2013 Task 9.1."""

from __future__ import annotations

from collections.abc import Sequence

from nervaluate import Evaluator

from symlink_cli.document import ENTITY_LABELS, Paragraph
from symlink_cli.scoring.links import Score

# Our name for each rule, and nervaluate's.
_RULES = {"strict": "strict", "exact": "exact", "partial": "partial", "type": "ent_type"}


def score_entities(gold: Sequence[Paragraph], predicted: Sequence[Paragraph]) -> dict[str, Score]:
    """`strict` needs span and label, `exact` the span, `type` the label and an overlap.

    `partial` is `exact` with half a point for an overlap.
    """
    results = Evaluator(_spans(gold), _spans(predicted), list(ENTITY_LABELS), loader="dict").evaluate()
    counts = {name: results["overall"][rule] for name, rule in _RULES.items()}
    return {
        name: Score.from_counts(count.correct + count.partial / 2, count.actual, count.possible)
        for name, count in counts.items()
    }


def _spans(paragraphs: Sequence[Paragraph]) -> list[list[dict[str, object]]]:
    """nervaluate includes the end of a span, and matches greedily, so order must not vary."""
    return [
        [
            {"label": entity.label, "start": entity.start, "end": entity.end - 1}
            for entity in sorted(paragraph.entities, key=lambda e: (e.start, e.end, e.label))
        ]
        for paragraph in paragraphs
    ]
