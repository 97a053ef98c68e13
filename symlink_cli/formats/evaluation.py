"""Scores for symbols as tables, as JSON, and as a plot by vote threshold."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from symlink_cli.formats.files import replacing
from symlink_cli.formats.json_text import dump_json, fields_of
from symlink_cli.formats.tables import text_table
from symlink_cli.scoring.links import LinkScores, Score
from symlink_cli.scoring.symbols import SymbolEvaluation

SCHEMA_VERSION = 1
# Each picture format, with the metadata that keeps a date out of it.
PLOT_FORMATS: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}


def evaluation_json(evaluation: SymbolEvaluation) -> str:
    record = fields_of(evaluation)
    record["relations"] = fields_of(evaluation.relations) | {"by_domain": record.pop("by_domain")}
    if evaluation.by_votes:
        record["by_votes"] = [{"votes": k, **fields_of(score)} for k, score in evaluation.by_votes.items()]
    return dump_json({"schema_version": SCHEMA_VERSION, **record}, depth=3)


def evaluation_table(evaluation: SymbolEvaluation) -> str:
    confusion = evaluation.confusion
    tables = [
        _link_table("Relations", evaluation.relations),
        _score_table("Domain (overlap)", {name: s.overlap for name, s in evaluation.by_domain.items()}),
        _score_table("Entities", evaluation.entities),
        _score_table("Entities, unlinked dropped", evaluation.linked_entities),
        text_table(
            ["Gold \\ predicted", *confusion],
            ([label, *map(str, row.values())] for label, row in confusion.items()),
            right=range(1, len(confusion) + 1),
        ),
    ]
    if evaluation.on_gold_entities:
        tables.append(_link_table("Relations on gold entities", evaluation.on_gold_entities))
    if evaluation.by_votes:
        tables.append(_score_table("Votes (overlap)", {str(k): s for k, s in evaluation.by_votes.items()}))
    return "\n".join(tables)


def _link_table(title: str, scores: LinkScores) -> str:
    by_label = {f"{label} (overlap)": score for label, score in scores.by_label.items()}
    return _score_table(title, {"overlap": scores.overlap, "exact": scores.exact, **by_label})


def _score_table(title: str, scores: Mapping[str, Score]) -> str:
    rows = (
        [
            name,
            *(f"{100 * share:.2f}" for share in (s.precision, s.recall, s.f1)),
            str(s.n_gold),
            str(s.n_predicted),
        ]
        for name, s in scores.items()
    )
    return text_table([title, "Precision", "Recall", "F1", "Gold", "Predicted"], rows, right=range(1, 6))


def plot_votes(by_votes: Mapping[int, Score], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.5), layout="constrained")
    axes = figure.subplots()
    for name, marker in (("precision", "^"), ("recall", "v"), ("f1", "o")):
        shares = [100 * getattr(score, name) for score in by_votes.values()]
        axes.plot(list(by_votes), shares, marker=marker, label=name.title())
    axes.set(xlabel="Votes that a relation needs", ylabel="Relations by overlap (%)", xticks=list(by_votes))
    axes.grid(alpha=0.3)
    axes.legend()
    suffix = path.suffix.lower()
    with replacing(path) as temporary, rc_context({"svg.hashsalt": "symlink"}):
        figure.savefig(temporary, format=suffix[1:], dpi=200, metadata=PLOT_FORMATS[suffix])
