"""Check papers for text that the reader loses silently, and for LaTeX that it leaves in the prose.

    python benchmarks/reader_coverage.py PAPERS... [--show N]

Each argument is a paper, or a folder with an INDEX.tsv that lists papers. The source is searched for
prose and inline formulas with patterns of its own; whatever no paragraph maps back to counts as lost.
Bibliographies, drawings, author blocks and skipped branches are lost on purpose, so read what `--show` lists.
"""

from __future__ import annotations

import argparse
import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from symlink_cli.document import Document
from symlink_cli.errors import SymlinkError
from symlink_cli.latex.source_file import SourceFile
from symlink_cli.sources import read_paper
from symlink_cli.sources.text import decode

PROSE = re.compile(r"(?<![\\\w])(?:[A-Za-z]{1,20}[,.]?[ \n]+){6,}")
FORMULA = re.compile(
    r"(?<![\\$])\$[^$\f]{1,200}\$|(?<!\\)\\[(\[]|\\begin\s*\{(?:math|equation|align|gather|multline|\w*eqnarray)\*?\}"
)
COMMAND = re.compile(r"\\[a-zA-Z@]+")
# What prose is meant to keep: references, quantities and characters.
KEPT = re.compile(
    r"\\(?:\w*(?:cite|ref)\w*|url|SI\w*|si|qty\w*|num\w*|unit|ce|text\w+|l?dots|(?:La)?TeX|\w{1,2})$"
)
KEPT_ARGUMENTS = re.compile(r"(\\(?:SI\w*|si|qty\w*|unit))(?:\[[^\]]*\]|\{(?:[^{}]|\{[^{}]*\})*\})+")


def papers(path: Path) -> Iterator[Path]:
    index = path / "INDEX.tsv"
    if not index.exists():
        yield path
        return
    with index.open(encoding="utf-8") as rows:
        yield from (path / row["name"] for row in csv.DictReader(rows, delimiter="\t"))


def covered(document: Document, file: SourceFile) -> bytearray:
    marks = bytearray(len(file.text))
    spans = [run for paragraph in document.paragraphs for run in paragraph.source_map.runs if run.typed != ""]
    declared = [macro.source for macro in document.macros] + [symbol.source for symbol in document.listed]
    for span in (*spans, *declared):
        if span and span.file == file.name:
            marks[span.start : span.end] = b"\1" * (span.end - span.start)
    return marks


def losses(document: Document, root: Path) -> tuple[Counter[str], list[tuple[int, str]]]:
    """Counts of what was sought and lost, and each loss with its length."""
    counts: Counter[str] = Counter()
    lost = []
    for name in document.files:
        if name.endswith((".sty", ".cls")):
            continue
        file = SourceFile(name, decode((root / name).read_bytes(), name))
        marks = covered(document, file)
        body = max(file.text.find(r"\begin{document}"), 0)
        for kind, pattern in (("prose", PROSE), ("formulas", FORMULA)):
            for match in pattern.finditer(file.text, body):
                counts[kind] += 1
                if not any(marks[match.start() : match.end()]):
                    counts[f"lost {kind}"] += 1
                    context = " ".join(file.uncommented(max(match.start() - 30, 0), match.end()).split())
                    lost.append((len(match[0]), f"{file.place(match.start())}: {context[:110]}"))
    return counts, lost


def debris(document: Document) -> Counter[str]:
    commands: Counter[str] = Counter()
    for paragraph in document.paragraphs:
        edges = [0, *(edge for formula in paragraph.formulas for edge in (formula.start, formula.end)), None]
        prose = " ".join(
            paragraph.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)
        )
        commands.update(
            name for name in COMMAND.findall(KEPT_ARGUMENTS.sub(r"\1", prose)) if not KEPT.match(name)
        )
    return commands


def report(path: Path, n_shown: int) -> None:
    try:
        document = read_paper(path)
    except SymlinkError as error:
        print(f"{path.name}: not read: {error}")
        return
    counts, lost = losses(document, path if path.is_dir() else path.parent)
    left = debris(document)
    print(
        f"{path.name}: {len(document.paragraphs)} paragraphs, {len(document.warnings)} warnings;"
        f" lost {counts['lost prose']} of {counts['prose']} stretches of prose"
        f" and {counts['lost formulas']} of {counts['formulas']} formulas;"
        f" {left.total()} commands left in prose"
    )
    for _, line in sorted(lost, reverse=True)[:n_shown]:
        print(f"    lost {line}")
    if n_shown and left:
        print("    left", " ".join(f"{name}:{count}" for name, count in left.most_common(2 * n_shown)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("papers", nargs="+", type=Path)
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="list the N longest losses of each paper"
    )
    options = parser.parse_args()
    for given in options.papers:
        for path in papers(given):
            report(path, options.show)


if __name__ == "__main__":
    main()
