"""Scores for measurements as tables and as JSON."""

from __future__ import annotations

from collections.abc import Mapping

from symlink_cli.formats.json_text import dump_json, fields_of
from symlink_cli.formats.tables import text_table
from symlink_cli.scoring.measeval import MeasurementScores, RowScores

SCHEMA_VERSION = 1
_COLUMNS = ("Overlap F1", "Exact match", "Precision", "Recall", "F", "Matched", "Predicted only", "Gold only")


def scores_json(scores: MeasurementScores) -> str:
    return dump_json({"schema_version": SCHEMA_VERSION, **fields_of(scores)}, depth=2)


def scores_table(scores: MeasurementScores) -> str:
    by_class = _table("Class", {"Overall": scores.overall, **scores.by_class})
    return f"{by_class}\n{_table('Article', scores.by_article)}"


def _table(title: str, scores: Mapping[str, RowScores]) -> str:
    rows = (
        [name, *(f"{v:.4f}" if isinstance(v, float) else str(v) for v in fields_of(score).values())]
        for name, score in scores.items()
    )
    return text_table([title, *_COLUMNS], rows, right=range(1, len(_COLUMNS) + 1))
