"""Find the measurements in a paper, write them, and score them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from symlink_cli.api.reading import Paper, read
from symlink_cli.api.rendering import check_format
from symlink_cli.api.writing import Destination
from symlink_cli.errors import SymlinkError
from symlink_cli.formats.names import MEASUREMENT_FORMATS
from symlink_cli.measurements.measurer import Measurer, load_measurer
from symlink_cli.measurements.records import MeasuredDocument
from symlink_cli.measurements.si import with_si

if TYPE_CHECKING:
    from symlink_cli.scoring.measeval import MeasurementScores

Model: TypeAlias = str | Path | Measurer | None


def load_measure_model(model: Model = None, *, device: str = "auto", threads: int | None = None) -> Measurer:
    """Load a measurement model once, to pass as `model=` any number of times."""
    return model if isinstance(model, Measurer) else load_measurer(model, device=device, threads=threads)


def measure(
    paper: Paper = ".", *, model: Model = None, device: str = "auto", si: bool = True
) -> MeasuredDocument:
    """Every quantity of a paper, with its unit and value and what it measures.

    `si=False` leaves out the conversion to SI, and so the time that pint takes to load.
    """
    document = read(paper)
    found = load_measure_model(model, device=device).measure(document.paragraphs)
    return MeasuredDocument(document, tuple(tuple(map(with_si, some)) if si else some for some in found))


def render_measurements(
    papers: MeasuredDocument | Sequence[MeasuredDocument], format: str = "table", *, width: int | None = None
) -> str:
    """`table`, `json` or `csv`. BRAT and MeasEval are files: see `write_measurements`."""
    from symlink_cli.formats.measurements import measurements_csv, measurements_json, measurements_table

    check_format(format, ("table", "json", "csv"))
    papers = [papers] if isinstance(papers, MeasuredDocument) else papers
    if format == "table":
        return measurements_table(papers, width=width)
    return measurements_json(papers) if format == "json" else measurements_csv(papers)


def write_measurements(
    paper: MeasuredDocument,
    folder: str | Path,
    format: str = "json",
    *,
    destination: Destination | None = None,
) -> list[Path]:
    """Write a paper's measurements into a folder, under its name, in any format of `symlink measure`."""
    from symlink_cli.formats.measurements import BRAT_CONFIGURATION, measurements_brat, measurements_measeval

    check_format(format, MEASUREMENT_FORMATS)
    destination = destination or Destination()
    name = destination.claim(paper.document.name)
    path = Path(folder, name + MEASUREMENT_FORMATS[format])
    files: dict[Path, str] = {}
    text: str | None = None
    if format == "brat":
        text, files[path] = measurements_brat(paper)
        if not (configuration := path.with_name("annotation.conf")).exists():
            files[configuration] = BRAT_CONFIGURATION
    elif format == "measeval":
        text, files[path] = measurements_measeval(paper, name)
    else:
        files[path] = render_measurements(paper, format)
    if text is not None:
        files[path.with_suffix(".txt")] = text
    destination.write(files)
    return list(files)


def evaluate_measurements(
    gold: Path, pred: Path | None = None, *, model: Model = None, device: str = "auto"
) -> MeasurementScores:
    """Score the `.tsv` files in `pred`, or else the model, against a MeasEval folder."""
    from symlink_cli.formats.measeval import read_measeval, read_rows, text_names
    from symlink_cli.scoring.measeval import score_measurements, score_measurer

    if pred is None:
        return score_measurer(load_measure_model(model, device=device), read_measeval(gold))
    wanted, predicted = read_rows(gold), read_rows(pred)
    strangers = sorted(predicted.keys() - wanted.keys() - text_names(gold))
    if len(strangers) == len(predicted):
        raise SymlinkError(f"no file in {pred} is named after a paragraph in {gold}")
    warnings = tuple(f"{name} is not in the gold set, so its predictions are wrong" for name in strangers)
    return replace(score_measurements(wanted, predicted), warnings=warnings)
