"""The share of gold symbols whose edges are token edges, for each way of reading a paragraph.

python benchmarks/symbol_spans.py data/train data/dev
"""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click

from symlink_cli.document import SYMBOL, Paragraph
from symlink_cli.formats.labels import read_labelled
from symlink_cli.linking.pipeline_text import Reading, text_span, whole_window
from symlink_cli.runtime.folders import BUNDLED, open_model
from symlink_cli.runtime.vocabulary import Vocabulary


def expressible(paragraph: Paragraph, vocabulary: Vocabulary, reading: Reading) -> Iterator[bool]:
    """For each gold symbol, whether a model could give its span, white space at the edges aside."""
    window = whole_window(paragraph, vocabulary, reading)
    for entity in paragraph.entities:
        if entity.label == SYMBOL:
            words = paragraph.text[entity.start : entity.end]
            gold = entity.end - len(words.lstrip()), entity.start + len(words.rstrip())
            cover = window.cover(*gold) if window else None
            yield bool(window and cover and text_span(paragraph, window, *cover, reading) == gold)


@click.command(help=__doc__)
@click.argument("labels", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(labels: tuple[Path, ...]) -> None:
    vocabulary = open_model(BUNDLED / "paper" / "ner").vocabulary()
    for path in labels:
        paragraphs = read_labelled(path)
        for reading in get_args(Reading):
            hits = [hit for paragraph in paragraphs for hit in expressible(paragraph, vocabulary, reading)]
            print(f"{path.name:8} {reading:8} {sum(hits) / len(hits):7.2%} of {len(hits)} symbols")


if __name__ == "__main__":
    main()
