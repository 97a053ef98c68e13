"""Score a model, or a file of predictions, against gold labels."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from symlink_cli.api.annotating import Model, link, load_model
from symlink_cli.api.rendering import check_format
from symlink_cli.errors import SymlinkError
from symlink_cli.extras import require_extra
from symlink_cli.formats.evaluation import PLOT_FORMATS, evaluation_json, evaluation_table, plot_votes
from symlink_cli.formats.labels import read_labelled, read_labelled_files
from symlink_cli.formats.measeval import is_measeval
from symlink_cli.formats.measurement_scores import scores_json, scores_table
from symlink_cli.formats.names import EVALUATION_FORMATS
from symlink_cli.linking.linker import Linker
from symlink_cli.scoring.links import score_links
from symlink_cli.scoring.measeval import MeasurementScores
from symlink_cli.scoring.symbols import SymbolEvaluation, align, score_symbols


def evaluate(
    gold: str | Path,
    pred: str | Path | None = None,
    *,
    analyses: bool = False,
    plot: str | Path | None = None,
    model: Model = None,
    device: str = "auto",
    votes: int | None = None,
    progress: bool = False,
) -> SymbolEvaluation | MeasurementScores:
    """Score the predictions in `pred`, or else the model's, against the labels in `gold`.

    MeasEval `.tsv` files in `gold` make it a test of measurements, and anything else one of symbols.
    `analyses` runs the model again on the gold entities and at each vote threshold. `plot` names a picture
    of the scores by threshold, and implies `analyses`.
    """
    if pred is not None and (analyses or plot or model is not None or votes is not None):
        raise SymlinkError("--analyses, --plot, --model and --votes run a model: leave out --pred")
    if is_measeval(Path(gold)):
        from symlink_cli.api.measuring import evaluate_measurements

        if analyses or plot or votes is not None or not isinstance(model, str | Path | None):
            raise SymlinkError(f"{gold} holds measurements: --analyses, --plot and --votes are for symbols")
        return evaluate_measurements(Path(gold), Path(pred) if pred else None, model=model, device=device)
    if pred is not None:
        return _score_predictions(Path(gold), Path(pred))
    if plot:
        require_extra("plot", "--plot")
        if Path(plot).suffix.lower() not in PLOT_FORMATS:
            raise SymlinkError(f"--plot must end in one of {', '.join(PLOT_FORMATS)}")
    linker = load_model(model, device=device, votes=votes)
    evaluation = _score_linker(Path(gold), linker, analyses=analyses or bool(plot), progress=progress)
    if plot and evaluation.by_votes:
        plot_votes(evaluation.by_votes, Path(plot))
    return evaluation


def _score_predictions(gold: Path, pred: Path) -> SymbolEvaluation:
    files = read_labelled_files(gold)
    predicted, warnings = align([p for paragraphs in files.values() for p in paragraphs], read_labelled(pred))
    return replace(score_symbols(files, predicted), warnings=tuple(warnings))


def _score_linker(gold: Path, linker: Linker, *, analyses: bool, progress: bool) -> SymbolEvaluation:
    files = read_labelled_files(gold)
    wanted = [paragraph for paragraphs in files.values() for paragraph in paragraphs]
    if not wanted:
        raise SymlinkError(f"{gold}: no paragraph to score")
    bare = [replace(paragraph, entities=(), relations=()) for paragraph in wanted]
    evaluation = score_symbols(files, link(linker, bare, progress=progress))
    if not analyses:
        return evaluation
    on_gold = linker.link_entities([replace(paragraph, relations=()) for paragraph in wanted])
    by_votes = {
        votes: score_links(wanted, link(linker.with_votes(votes), bare, progress=progress)).overlap
        for votes in range(1, linker.n_voters + 1)
    }
    return replace(evaluation, on_gold_entities=score_links(wanted, on_gold), by_votes=by_votes)


def render_evaluation(evaluation: SymbolEvaluation | MeasurementScores, format: str = "table") -> str:
    """`table` or `json`. Scores run from 0 to 1, but for symbols in a table, where they are in percent."""
    check_format(format, EVALUATION_FORMATS)
    if isinstance(evaluation, MeasurementScores):
        return scores_json(evaluation) if format == "json" else scores_table(evaluation)
    return evaluation_json(evaluation) if format == "json" else evaluation_table(evaluation)
