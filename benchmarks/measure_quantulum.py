"""Quantity and Unit scores and time on a MeasEval folder, beside quantulum3 (pip install quantulum3).

Usage: python benchmarks/measure_quantulum.py MEASEVAL_FOLDER [--model DIR]

Both run on one thread, after a warm-up. The bundled model has seen the trial set: for a fair score, give
a model that has not.
"""

import argparse
import time
import warnings
from pathlib import Path

from symlink_cli import api
from symlink_cli.formats.measeval import read_measeval, rows_of
from symlink_cli.measurements.records import Measurement, Phrase
from symlink_cli.scoring.measeval import score_measurements, score_measurer


def quantulum_measurements(text: str) -> list[Measurement]:
    """MeasEval wants a unit as written, so it is what follows the last number of the span."""
    from quantulum3 import parser

    from symlink_cli.measurements.numbers import NUMBER

    found = []
    for quantity in parser.parse(text):
        start, end = quantity.span
        written = text[start:end]
        numbers = [
            m for m in NUMBER.finditer(written) if not written[: m.start()].rstrip("-−–^")[-1:].isalpha()
        ]
        has_unit = numbers and quantity.unit.name != "dimensionless"
        unit = written[numbers[-1].end() :].strip(" -") if has_unit else None
        found.append(Measurement(quantity=Phrase(start, end, written), unit=unit or None))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    gold = read_measeval(arguments.gold)
    measurer = api.load_measure_model(arguments.model, device="cpu", threads=1)

    def score_quantulum(labelled):
        predicted = {
            one.paragraph.id: rows_of(quantulum_measurements(one.paragraph.text)) for one in labelled
        }
        return score_measurements({one.paragraph.id: one.rows for one in labelled}, predicted)

    print(f"{'':12}{'Quantity':>10}{'Unit':>8}{'CPU s':>8}")
    for name, score in (
        ("symlink", lambda some: score_measurer(measurer, some)),
        ("quantulum3", score_quantulum),
    ):
        score(gold[:2])
        start = time.process_time()
        scores = score(gold).by_class
        seconds = time.process_time() - start
        print(f"{name:12}{scores['Quantity'].overlap_f1:10.3f}{scores['Unit'].overlap_f1:8.3f}{seconds:8.2f}")


if __name__ == "__main__":
    main()
