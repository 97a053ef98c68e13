"""Draw quantities from papers that the measurement model never saw, and score verdicts on them.

Usage: python benchmarks/measure_sample.py draw PAPERS --seed N > sample.jsonl
       python benchmarks/measure_sample.py score sample.jsonl

Between the two, set each record's `right` to true if the span between « and » is a quantity and the record
has its value and its unit, and to false otherwise.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from symlink_cli import api
from symlink_cli.formats.json_text import fields_of

PAPERS = {
    "euler-inversion": "preprint.tex",
    "bicycle-falls": "main.tex",
    "h2-network": "spatial-sector.tex",
    "moltres": "main.tex",
}
PER_PAPER = 25
REACH = 140


def draw(folder: Path, seed: int, model: str | None) -> None:
    measurer, rng = api.load_measure_model(model), random.Random(seed)
    for name, main_file in PAPERS.items():
        paper = api.measure(folder / name / main_file, model=measurer)
        for paragraph, measurement in rng.sample(paper.pairs(), PER_PAPER):
            text, (start, end, _) = paragraph.text, measurement.quantity
            source = paragraph.locate(start, end)
            record = {
                "right": None,
                "paper": name,
                "place": f"{source.file}:{source.line}",
                "latex": f"{text[max(0, start - REACH) : start]}«{text[start:end]}»{text[end : end + REACH]}",
                **({"table_head": text[: 2 * REACH]} if paragraph.kind == "table" else {}),
                **{
                    key: value
                    for key, value in fields_of(measurement.magnitude).items()
                    if value not in (None, ())
                },
                "unit": measurement.unit,
            }
            print(json.dumps(record, ensure_ascii=False))


def score(path: Path) -> None:
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    if unjudged := [number for number, r in enumerate(records, 1) if not isinstance(r["right"], bool)]:
        raise SystemExit(f"{path}:{unjudged[0]}: `right` must be true or false")
    right = Counter(record["paper"] for record in records if record["right"])
    for name, total in Counter(record["paper"] for record in records).items():
        print(f"{name:16} {right[name]:3} of {total}")
    print(f"{'all':16} {right.total():3} of {len(records)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["draw", "score"])
    parser.add_argument("path", type=Path, help="the folder of papers, or the judged sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    if arguments.action == "draw":
        draw(arguments.path, arguments.seed, arguments.model)
    else:
        score(arguments.path)


if __name__ == "__main__":
    main()
