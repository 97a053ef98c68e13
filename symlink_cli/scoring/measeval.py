"""Score measurements as SemEval-2021 Task 8 does: a row for each match, and for each item without one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from symlink_cli.formats.measeval import RELATIONS, Labelled, Row, rows_of
from symlink_cli.measurements.records import QUANTITY, ROLES, Phrase
from symlink_cli.scoring.links import Score

if TYPE_CHECKING:
    from symlink_cli.measurements.measurer import Measurer

CLASSES = (QUANTITY, "Unit", "Modifier", *ROLES, *RELATIONS)


@dataclass(frozen=True, slots=True)
class RowScores:
    """`overlap_f1` and `exact_match` are means over all rows. Precision, recall and `f1` count rows."""

    overlap_f1: float
    exact_match: float
    precision: float
    recall: float
    f1: float
    n_matched: int
    n_predicted_only: int
    n_gold_only: int


@dataclass(frozen=True, slots=True)
class MeasurementScores:
    overall: RowScores
    by_class: dict[str, RowScores]
    by_article: dict[str, RowScores]
    warnings: tuple[str, ...] = ()


class _Outcome(NamedTuple):
    kind: str
    side: str
    overlap: float = 0.0
    exact: bool = False


_Match = tuple[Row, Row]


def score_measurements(
    gold: Mapping[str, Sequence[Row]], predicted: Mapping[str, Sequence[Row]]
) -> MeasurementScores:
    """Both map a paragraph's id to its rows. An article is what precedes the last hyphen of an id."""
    articles: dict[str, list[_Outcome]] = {}
    for name in sorted({*gold, *predicted}):
        outcomes = _outcomes(gold.get(name, ()), predicted.get(name, ()))
        articles.setdefault(name.rpartition("-")[0] or name, []).extend(outcomes)
    every = [outcome for outcomes in articles.values() for outcome in outcomes]
    return MeasurementScores(
        _summary(every),
        {kind: _summary([outcome for outcome in every if outcome.kind == kind]) for kind in CLASSES},
        {name: _summary(outcomes) for name, outcomes in articles.items() if outcomes},
    )


def score_measurer(measurer: Measurer, gold: Sequence[Labelled]) -> MeasurementScores:
    paragraphs = [one.paragraph for one in gold]
    predicted = {
        paragraph.id: [
            replace(row, phrase=row.phrase._replace(text=paragraph.text[row.phrase.start : row.phrase.end]))
            for row in rows_of(measurements)
        ]
        for paragraph, measurements in zip(paragraphs, measurer.measure(paragraphs), strict=True)
    }
    return score_measurements({one.paragraph.id: one.rows for one in gold}, predicted)


def _summary(outcomes: Sequence[_Outcome]) -> RowScores:
    sides = Counter(outcome.side for outcome in outcomes)
    n_rows = len(outcomes) or 1
    counts = Score.from_counts(
        sides["both"], sides["both"] + sides["predicted"], sides["both"] + sides["gold"]
    )
    return RowScores(
        sum(outcome.overlap for outcome in outcomes) / n_rows,
        sum(outcome.exact for outcome in outcomes) / n_rows,
        counts.precision,
        counts.recall,
        counts.f1,
        sides["both"],
        sides["predicted"],
        sides["gold"],
    )


def _outcomes(gold: Sequence[Row], predicted: Sequence[Row]) -> Iterator[_Outcome]:
    touching = [(p, g) for p in predicted for g in gold if p.kind == g.kind and _touch(p.phrase, g.phrase)]
    aligned = {p.group: g.group for p, g in touching if p.kind == QUANTITY}
    matches = [(p, g) for p, g in touching if p.kind == QUANTITY or aligned.get(p.group) == g.group]
    for kind in (QUANTITY, *ROLES):
        yield from _spans(kind, gold, predicted, [(p, g) for p, g in matches if p.kind == kind])
    pairs = [(p, g) for p, g in matches if aligned[p.group] == g.group]
    ends = {(p.id, g.id) for p, g in matches}
    yield from _items(
        "Unit",
        [row.id for row in gold if row.unit],
        [row.id for row in predicted if row.unit],
        [(p.id, g.id) for p, g in pairs if p.unit and p.unit == g.unit],
    )
    yield from _items(
        "Modifier",
        [(row.id, name) for row in gold for name in row.modifiers],
        [(row.id, name) for row in predicted for name in row.modifiers],
        [((p.id, name), (g.id, name)) for p, g in pairs for name in p.modifiers if name in g.modifiers],
    )
    for name in RELATIONS:
        yield from _items(
            name,
            [row.id for row in gold if name in row.relations],
            [row.id for row in predicted if name in row.relations],
            [(p.id, g.id) for p, g in pairs if (p.relations.get(name), g.relations.get(name)) in ends],
        )


def _spans(
    kind: str, gold: Sequence[Row], predicted: Sequence[Row], matches: Sequence[_Match]
) -> Iterator[_Outcome]:
    best: dict[str, float] = {}
    for p, g in matches:
        best[p.id] = max(best.get(p.id, 0.0), _overlap_f1(p.phrase, g.phrase))
    yield from (_Outcome(kind, "both", best[p.id], p.phrase[:2] == g.phrase[:2]) for p, g in matches)
    wanted, found = ([row.id for row in rows if row.kind == kind] for rows in (gold, predicted))
    yield from _unmatched(kind, wanted, found, [(p.id, g.id) for p, g in matches])


def _items(
    kind: str, gold: Iterable[object], predicted: Iterable[object], matches: Sequence[tuple[object, object]]
) -> list[_Outcome]:
    return [_Outcome(kind, "both", 1.0, True)] * len(matches) + _unmatched(kind, gold, predicted, matches)


def _unmatched(
    kind: str, gold: Iterable[object], predicted: Iterable[object], matches: Sequence[tuple[object, object]]
) -> list[_Outcome]:
    found, wanted = {p for p, _ in matches}, {g for _, g in matches}
    extra = [_Outcome(kind, "predicted") for item in predicted if item not in found]
    return extra + [_Outcome(kind, "gold") for item in gold if item not in wanted]


def _touch(a: Phrase, b: Phrase) -> bool:
    return a.start <= b.end and b.start <= a.end


def _overlap_f1(a: Phrase, b: Phrase) -> float:
    """Counted in pieces between single spaces."""
    shared = a.text[max(0, b.start - a.start) : min(a.end, b.end) - a.start]
    return 2 * len(shared.split(" ")) / (len(a.text.split(" ")) + len(b.text.split(" ")))
