"""Write the model-labelled measurements in labels/measurements as a MeasEval folder to train on.

Usage: python benchmarks/measure_labels.py ARXIV_PARAGRAPHS.jsonl OUTPUT
"""

import argparse
import hashlib
import json
from pathlib import Path

from symlink_cli.formats.files import write_text
from symlink_cli.formats.measeval import rows_of, tsv
from symlink_cli.measurements.records import PROPERTY, Measurement, Phrase, Qualifier

LABELS = Path(__file__).parent.parent / "labels" / "measurements"


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def measurement(label: dict, text: str) -> Measurement:
    spans = {
        name: Phrase(*label[name], text[slice(*label[name])])
        for name in label.keys() & {"quantity", "entity", "property", "qualifier"}
    }
    qualifiers = (Qualifier(spans.pop("qualifier"), PROPERTY),) if "qualifier" in spans else ()
    modifiers = tuple(label.get("modifiers", ()))
    return Measurement(**spans, unit=label.get("unit"), modifiers=modifiers, qualifiers=qualifiers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paragraphs", type=Path, help="JSON Lines with the `text` of each arXiv paragraph")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    paragraphs = records(arguments.paragraphs)
    for source in ("written", "arxiv"):
        for number, record in enumerate(records(LABELS / f"{source}.jsonl"), start=1):
            name = f"{source}-{number}"
            if source == "arxiv":
                record["text"] = paragraphs[record["line"] - 1]["text"][slice(*record["span"])]
                if not hashlib.sha256(record["text"].encode()).hexdigest().startswith(record["sha256"]):
                    parser.error(f"line {record['line']} of {arguments.paragraphs} is not the labelled text")
            rows = rows_of(measurement(label, record["text"]) for label in record["measurements"])
            write_text(arguments.output / f"{name}.txt", record["text"])
            write_text(arguments.output / f"{name}.tsv", tsv(name, rows))


if __name__ == "__main__":
    main()
