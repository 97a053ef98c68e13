"""Join the standoff labels to their texts, and lay out the folders that train and score the bundled model.

    python labels/restore.py DATA OUTPUT

DATA holds `data/symlink`, `papers` and `unlabelled`. OUTPUT gets `train/`, `raw-dev.json` and
`raw-test.json`.
"""

import argparse
import hashlib
import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from symlink_cli.document import COUNT, DIRECT, PRIMARY, SYMBOL, Document, Paragraph
from symlink_cli.formats.annotations import annotations_json
from symlink_cli.formats.files import read_text, write_text
from symlink_cli.formats.labels import read_labelled_files
from symlink_cli.latex.delimiters import find_formulas
from symlink_cli.linking.annotations import Annotations, Mention
from symlink_cli.sourcemap import SourceMap
from symlink_cli.sources import read_paper

HERE = Path(__file__).parent
MARK = re.compile(r"⟦(?P<description>[\d,]+)(?P<count>#?)\||⟪(?P<symbol>[\d,]+)\||[⟧⟫]")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_source(data: Path, source: str) -> list[Paragraph]:
    path = data / source
    if path.suffix == ".jsonl":
        records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        return [Paragraph(f"{r['arxiv_id']}/", r["text"], formulas=find_formulas(r["text"])) for r in records]
    if path.suffix == ".json":
        return read_labelled_files(path)[path.stem]
    return [replace(p, id=f"{source}/", source_map=SourceMap()) for p in read_paper(path).paragraphs]


def restore(data: Path, split: str) -> list[Paragraph]:
    """The paragraphs of one label file whose text is found unchanged."""
    rows = [json.loads(line) for line in (HERE / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()]
    names = sorted({row["source"] for row in rows})
    texts = {digest(paragraph.text): paragraph for name in names for paragraph in read_source(data, name)}
    restored = []
    for row in rows:
        if paragraph := texts.get(row["hash"]):
            found = Annotations()
            for symbol_start, symbol_end, start, end, label in row["links"]:
                found.add_link(
                    Mention(start, end, PRIMARY), Mention(symbol_start, symbol_end, SYMBOL), label, 1.0
                )
            paper = paragraph.id.rpartition("/")[0]
            restored.append(found.applied_to(replace(paragraph, id=f"{paper}/{row['hash']}")))
    print(f"{split}: {len(restored)} of {len(rows)} paragraphs", file=sys.stderr)
    return restored


def read_written(line: str, name: str) -> Paragraph:
    """A passage in which `⟦1|mass⟧` describes `⟪1|m⟫`. A `#` after the numbers makes the link a `Count`."""
    opened, descriptions, symbols, removed = [], [], [], 0
    for mark in MARK.finditer(line):
        at = mark.start() - removed
        removed += len(mark[0])
        if mark[0] not in "⟧⟫":
            opened.append((at, mark))
            continue
        start, opening = opened.pop()
        if opening["symbol"]:
            symbols.append((Mention(start, at, SYMBOL), set(opening["symbol"].split(","))))
        else:
            label = COUNT if opening["count"] else DIRECT
            descriptions.append((Mention(start, at, PRIMARY), set(opening["description"].split(",")), label))
    found = Annotations()
    for description, numbers, label in descriptions:
        for symbol, symbol_numbers in symbols:
            if numbers & symbol_numbers:
                found.add_link(description, symbol, label, 1.0)
    text = MARK.sub("", line)
    return found.applied_to(Paragraph(f"{name}/{digest(text)}", text, formulas=find_formulas(text)))


def write(path: Path, paragraphs: list[Paragraph]) -> None:
    write_text(path, annotations_json(Document(path.stem, tuple(paragraphs), annotated=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    labelled = restore(arguments.data, "train")
    write(arguments.output / "train" / "guideline.json", labelled)
    lines = [
        (file.stem, line)
        for file in sorted(HERE.glob("written/*.txt"))
        for line in read_text(file).splitlines()
    ]
    written = {line: read_written(line, name) for name, line in lines if line}
    write(arguments.output / "train" / "written.json", list(written.values()))
    for split in ("raw-dev", "raw-test"):
        write(arguments.output / f"{split}.json", restore(arguments.data, split))

    # A file of the corpus that was labelled again is left out whole.
    relabelled = {paragraph.text for paragraph in labelled}
    corpus = arguments.data / "data/symlink/train"
    for name, paragraphs in read_labelled_files(corpus).items():
        if not any(paragraph.text in relabelled for paragraph in paragraphs):
            shutil.copyfile(corpus / f"{name}.json", arguments.output / "train" / f"{name}.json")


if __name__ == "__main__":
    main()
