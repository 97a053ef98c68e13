"""Precision and recall of symbol-to-description links, and how often each band of confidence is right.

    python benchmarks/link_confidence.py GOLD [--model DIR]

`Direct` and `Count` are one kind of link here. GOLD may be the `raw-test.json` of `labels/restore.py`.
"""

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from symlink_cli import api
from symlink_cli.document import DESCRIBING_LABELS, DIRECT
from symlink_cli.formats.labels import read_labelled
from symlink_cli.scoring.links import score_links


def describing(paragraphs, floor=0.0):
    return [
        replace(
            paragraph,
            relations=tuple(
                replace(link, label=DIRECT)
                for link in paragraph.relations
                if link.label in DESCRIBING_LABELS and link.confidence >= floor
            ),
        )
        for paragraph in paragraphs
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    gold = describing(read_labelled(arguments.gold))
    found = api.load_model(arguments.model).link(gold)
    floors = (0.0, 0.4, 0.5, 0.6, 0.7, 0.85, 0.95, 1.01)
    scores = {floor: score_links(gold, describing(found, floor)) for floor in floors}
    print(f"{len(gold)} paragraphs, {scores[0.0].overlap.n_gold} links\n")
    print("| Confidence | Precision | Recall | F1 | Exact F1 | Right, up to the next row |")
    print("|---|--:|--:|--:|--:|--:|")
    for floor, ceiling in pairwise(floors):
        score, above = scores[floor].overlap, scores[ceiling].overlap
        band = f"{score.n_correct - above.n_correct} of {score.n_predicted - above.n_predicted}"
        figures = (score.precision, score.recall, score.f1, scores[floor].exact.f1)
        print(f"| from {floor} | {' | '.join(f'{figure:.3f}' for figure in figures)} | {band} |")


if __name__ == "__main__":
    main()
